PYTHON ?= python3
BIN := .venv/bin
export KEDRO_DISABLE_TELEMETRY := 1

.PHONY: run test lint viz parameters api

run: .venv/installed
	$(BIN)/kedro run

test: .venv/installed
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

viz: .venv/installed
	$(BIN)/kedro viz run

# The list is for reading: it is all comments, so that the defaults stay where they are declared.
parameters: .venv/installed
	{ echo "Written by \`make parameters\`. Copy what you want to change into conf/local/parameters.yml."; echo; \
	  $(BIN)/netprog parameters; } | sed -e 's/^/# /' -e 's/ $$//' > conf/base/parameters.yml

api: .venv/installed
	$(BIN)/python docs/make_api.py > docs/api.md

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
