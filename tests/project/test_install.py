"""The wheel, the console script and the notebooks."""

import re
import shutil
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from support import PROJECT, QUICK, command, read

from netprog.reading.simulate import write_simulation

PYTHON = Path(sys.executable).name


def test_the_wheel_runs_read_only_outside_the_checkout_and_holds_no_credentials(tmp_path):
    source = tmp_path / "source"
    for name in ("src", "conf"):
        shutil.copytree(PROJECT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(PROJECT / name, source)
    (source / "conf/local/credentials.yml").write_text("storage: {secret: hush}")
    assert command(PYTHON, "-m", "build", "--no-isolation", cwd=source).returncode == 0
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if "local" in name or "credentials" in name]
        wheel.extractall(site := tmp_path / "site")

    # Files in the place of folders: even root can then write no cache, beside the code or at home.
    for blocked in [tmp_path / "home", *(module.with_name("__pycache__") for module in site.rglob("__init__.py"))]:
        blocked.touch()
    files = set(site.rglob("*"))
    homeless = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"], str(tmp_path / "home"))
    installed = {"cwd": tmp_path, "env": {"PYTHONPATH": str(site)} | homeless}
    assert command(PYTHON, "-c", "import netprog; print(netprog.__file__)", **installed).stdout.startswith(str(site))
    run = command("netprog", "run", "--params", f"{QUICK},evaluation.methods=network_cox+gan_pagerank", **installed)
    assert run.returncode == 0 and "SIMULATED" in run.stdout, run.stderr
    assert not re.search("deprecat|Could not find a Kedro project", run.stdout + run.stderr)
    report = Path(run.stdout.splitlines()[-1].removeprefix("Report: "))
    assert read(report.parent, "failures").empty and set(site.rglob("*")) == files
    assert report.is_file() and report.is_relative_to(tmp_path / "netprog-results")

    new = write_simulation(tmp_path / "new", patients=40, seed=3)[0]
    predict = command(
        "netprog",
        "predict",
        "--model",
        report.with_name("model_network_cox.npz"),
        "--study",
        new,
        "--out",
        "p",
        **installed,
    )
    assert "External validation on 40 patients" in predict.stdout, predict.stderr
    assert len(read(next(tmp_path.glob("p/simulated/2*")), "predictions")) == 40


def test_help_imports_nothing_heavy():
    imports = command("netprog", "--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "predict" in imports.stdout
    assert not {"numpy", "pandas", "kedro", "torch"} & set(imports.stderr.split())


def test_the_benchmark_reports_time_and_memory():
    rows = command("netprog", "benchmark", "--patients", 60, "--genes", 200, "--methods", "cpr", "--interfaces", "api")
    _, what, seconds, gigabytes = rows.stdout.splitlines()[-1].split("\t")
    assert what == "fit cpr" and float(seconds) > 0 and float(gigabytes) > 0


@pytest.mark.parametrize("name", ["exploring_a_run", "python_api"])
def test_notebooks(name):
    notebook = nbformat.read(PROJECT / f"notebooks/{name}.ipynb", 4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": PROJECT / "notebooks"}}).execute()
    assert notebook.cells[-1].outputs


def test_the_api_reference_is_current():
    assert command(PYTHON, "docs/make_api.py").stdout == (PROJECT / "docs/api.md").read_text(), "run `make api`"
