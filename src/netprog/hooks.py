"""What happens around a run: versions are pinned, lineage is checked, and run.json is written."""

import json
import logging
import platform
import re
import sys
import time
from importlib.metadata import version as installed
from secrets import token_hex
from typing import Any

from kedro.framework.hooks import hook_impl
from kedro.framework.project import pipelines
from kedro.pipeline import Pipeline

import netprog
from netprog.config import cohort_root
from netprog.digest import LIBRARIES, code_version
from netprog.errors import NetprogError, showing_user_errors
from netprog.parallel import connect
from netprog.storage.archive import FORMAT
from netprog.storage.datasets import RunDataset
from netprog.storage.files import whole_or_nothing
from netprog.storage.lineage import Lineage, choose_version, flattened
from netprog.storage.sources import Source

logger = logging.getLogger(__name__)


class RunHooks:
    @hook_impl
    def after_context_created(self) -> None:
        """Each step is logged once, by these hooks, and an error once, at the end."""
        logging.getLogger("netprog").setLevel(logging.INFO)
        for name in ("kedro.io", "kedro.runner", "kedro.pipeline.node", "kedro.validation"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        sys.excepthook = showing_user_errors(sys.excepthook)

    @hook_impl
    def before_pipeline_run(self, run_params: dict[str, Any], pipeline: Pipeline, catalog: Any) -> None:
        parameters = catalog.load("parameters")
        if parameters["compute"]["scheduler"]:
            connect(parameters["compute"]["scheduler"]).close()  # fail now, not after the first stages
        datasets = {name: catalog.get(name) for name in sorted(pipeline.datasets())}
        stored = {name: dataset for name, dataset in datasets.items() if isinstance(dataset, RunDataset)}
        if not stored:
            raise NetprogError("This run would store nothing: choose other nodes.")
        self._store = next(iter(stored.values()))
        self._store.require_storage()

        whole = pipelines["__default__"] + pipelines["prediction"]
        known = _known_inputs(whole.to_outputs(*stored), pipeline, catalog)
        # The suffix keeps apart two runs that start in the same millisecond.
        version, loaded = f"{run_params['run_id']}-{token_hex(2)}", {}
        for name in sorted(stored.keys() & pipeline.inputs()):
            wanted = (run_params["load_versions"] or {}).get(name, parameters["from_run"])
            loaded[name], lineage = choose_version(name, stored[name], known, wanted)
            stored[name].pin(loaded[name])
            known = lineage | known
            logger.info(
                "Reading %s of run %s (study: %s)",
                name,
                loaded[name],
                ", ".join(lineage.get("study name", [])) or "not named",
            )
        made = sorted(stored.keys() - loaded.keys())
        for name in made:
            stored[name].pin(version, _upstream(whole.to_outputs(name), known, catalog))

        self._folder = f"{cohort_root(parameters)}/{version}"
        self._record: dict[str, Any] = {
            "format": FORMAT,
            "version": version,
            "status": "started",
            "command": {key: run_params[key] for key in ("env", "pipeline_names", "tags")},
            "software": {"netprog": netprog.__version__, "code": code_version(), "python": platform.python_version()}
            | {name: installed(name) for name in LIBRARIES},
            "inputs": {key: value for key, value in known.items() if isinstance(value, dict)},
            "parameters": json.loads(re.sub(r"://[^/@\"]*@", "://", json.dumps(parameters))),  # no passwords
            "read": loaded,
            "made": {name: stored[name].file for name in made},
            "seconds": {},
        }
        self._started: dict[str, float] = {}
        catalog["run_record"] = self._record
        self._write_record()

    @hook_impl
    def before_node_run(self, node: Any) -> None:
        logger.info("%s", node.name.replace(".", ": ").replace("_", " "))
        self._started[node.name] = time.perf_counter()

    @hook_impl
    def after_node_run(self, node: Any) -> None:
        self._record["seconds"][node.name] = round(time.perf_counter() - self._started[node.name], 2)

    @hook_impl
    def on_pipeline_error(self, error: Exception) -> None:
        self._record["status"] = f"failed: {error}"
        self._write_record()

    @hook_impl
    def after_pipeline_run(self, catalog: Any) -> None:
        self._record["status"] = "finished"
        self._write_record()
        made = self._record["made"]
        for name in {"headline", "prediction_summary"} & made.keys():
            print(f"\n{catalog.load(name)}")
        print(f"\nReport: {self._folder}/report.html" if "report" in made else f"\nResults: {self._folder}")

    def _write_record(self) -> None:
        with whole_or_nothing(self._store.system, f"{self._store.root}/{self._record['version']}/run.json") as file:
            file.write(json.dumps(self._record, indent=2).encode())


def _known_inputs(upstream: Pipeline, running: Pipeline, catalog: Any) -> Lineage:
    """The parameters behind this run and its inputs, and what can be told of the input files."""
    known: Lineage = {}
    for name in sorted(upstream.inputs()):
        if name.startswith("params:") and not name.startswith("params:compute"):  # how it runs changes no result
            known |= flattened(name.removeprefix("params:"), catalog.load(name))
        elif isinstance(source := catalog.get(name), Source):
            known |= source.identity(needed=name in running.inputs())
    return json.loads(json.dumps(known))


def _upstream(upstream: Pipeline, known: Lineage, catalog: Any) -> Lineage:
    """The part of what is known that one dataset depends on."""
    parameters = [name.removeprefix("params:") for name in upstream.inputs() if name.startswith("params:")]
    sources = [source.parameter for name in upstream.inputs() if isinstance(source := catalog.get(name), Source)]
    return {
        key: value
        for key, value in known.items()
        if key.removesuffix(" name") in sources or any(f"{key}.".startswith(f"{name}.") for name in parameters)
    }
