"""What happens around a run: versions are pinned, lineage is checked, and run.json is written."""

import logging
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from secrets import token_hex
from typing import Any

from kedro.framework.context import KedroContext
from kedro.framework.hooks import hook_impl
from kedro.framework.project import pipelines
from kedro.io import CatalogProtocol
from kedro.pipeline import Node, Pipeline

from netprog.core.errors import Failure, NetprogError, showing_user_errors
from netprog.core.parallel import connect
from netprog.core.parameters import flattened
from netprog.core.study import Study
from netprog.pipelines.steps import Done, is_fallible
from netprog.project.config import ConfigLoader
from netprog.project.parameters import complete
from netprog.project.record import MARKING, marking, new_record
from netprog.project.reuse import Reuse
from netprog.reading.summary import summarise_study
from netprog.storage.lineage import NotStoredError, choose_version, known_inputs, lineage_of, parameters_of
from netprog.storage.runs import RUN_RECORD
from netprog.storage.versioned import Lineage, RunDataset

logger = logging.getLogger(__name__)


class RunHooks:
    @hook_impl
    def after_context_created(self, context: KedroContext) -> None:
        """Each step is logged once, by these hooks, and an error once, at the end."""
        logging.getLogger("netprog").setLevel(logging.INFO)
        for name in ("kedro.io", "kedro.runner", "kedro.pipeline.node", "kedro.validation"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        sys.excepthook = showing_user_errors(sys.excepthook)
        assert isinstance(context.config_loader, ConfigLoader)
        self._parameters = context.config_loader.parameters

    @hook_impl
    def before_pipeline_run(self, run_params: dict[str, Any], pipeline: Pipeline, catalog: CatalogProtocol) -> None:
        self._check_compute(run_params["runner"])
        datasets = {name: catalog.get(name) for name in sorted(pipeline.datasets())}
        stored = {name: dataset for name, dataset in datasets.items() if isinstance(dataset, RunDataset)}
        if not stored:
            raise NetprogError("This run would store nothing: choose other nodes.")
        inputs = {name: dataset for name, dataset in stored.items() if name in pipeline.inputs()}
        outputs = {name: dataset for name, dataset in stored.items() if name not in inputs}
        self._runs = next(iter(stored.values())).runs
        self._runs.require_writable()
        self._reuse = Reuse(self._runs)

        # Where two pipelines make one dataset, the running one's node counts, and then the default one's.
        ranked = [*reversed(list(pipelines.values())), pipeline]
        everything = Pipeline({tuple(node.outputs): node for named in ranked for node in named.nodes}.values())
        known = known_inputs(everything.to_outputs(*stored), pipeline, catalog, flattened(self._parameters))
        # A parameter that an older run did not have was then at its default.
        defaults = flattened(complete({}))
        assumed = {name: parameters_of(everything.to_outputs(name), defaults) for name in inputs}
        read, known = self._pin_inputs(inputs, assumed, known, run_params["load_versions"] or {}, catalog)
        # The suffix keeps apart two runs that start in the same millisecond.
        version = f"{run_params['run_id']}-{token_hex(2)}"
        for name, dataset in outputs.items():
            dataset.pin(version, lineage_of(everything.to_outputs(name), known, catalog))

        made = {name: dataset.file for name, dataset in outputs.items()}
        self._record = new_record(version, run_params, self._parameters, known, read, made)
        self._record["other_versions"] = self._other_versions(read)
        self._started: dict[str, float] = {}
        catalog["run_record"] = self._record
        self._write_record("started")
        self._runs.write_text(
            marking(dataset.file for dataset in outputs.values() if dataset.patient_level), version, MARKING
        )

    def _other_versions(self, read: Mapping[str, str]) -> dict[str, str]:
        """For each run whose intermediates other code made: which netprog that was."""
        others = {}
        for run in sorted(set(read.values())):
            software = self._runs.read(run, RUN_RECORD).get("software", {})
            if software.get("code") != self._record["software"]["code"]:
                others[run] = (
                    f"netprog {software['netprog']}, code {software['code']}" if software else "an unknown netprog"
                )
                logger.warning("The intermediates of run %s were made by another version: %s.", run, others[run])
        return others

    def _check_compute(self, runner: str) -> None:
        """Fail now, not after the first stages."""
        if "ParallelRunner" in runner or "ThreadRunner" in runner:
            raise NetprogError(
                "netprog runs its fits in parallel itself: drop --runner, and set `compute.workers` instead."
            )
        if scheduler := self._parameters["compute"]["scheduler"]:
            connect(scheduler).close()

    def _pin_inputs(
        self,
        inputs: dict[str, RunDataset],
        assumed: dict[str, Lineage],
        known: Lineage,
        asked: Mapping[str, str],
        catalog: CatalogProtocol,
    ) -> tuple[dict[str, str], Lineage]:
        """The version that each stored input is read from, and what is known once their lineage is added."""
        read = {}
        for name, dataset in inputs.items():
            try:
                version, lineage = choose_version(
                    name, dataset, assumed[name], known, asked.get(name, self._parameters["from_run"])
                )
            except NotStoredError as error:
                if not dataset.optional:
                    raise
                logger.warning("%s", error)
                catalog[name] = Failure(f"No earlier run has stored `{name}`: run the stage with --pipeline.")
                continue
            dataset.pin(version)
            read[name] = version
            known = lineage | known
            logger.info("Reading %s of run %s (study: %s)", name, version, lineage.get("study name", "not named"))
        return read, known

    @hook_impl
    def before_node_run(self, node: Node, inputs: dict[str, object], is_async: bool) -> dict[str, Done]:
        if is_async:
            raise NetprogError("netprog stores each fit as it finishes, which Kedro cannot do under --async: drop it.")
        self._started[node.name] = time.perf_counter()
        if done := self._reuse.replaced_inputs(node, inputs):
            self._record["from_cache"].append(node.name)
        if self._record["made"].keys() & set(node.outputs):  # the others only prepare, or log their own progress
            logger.info("%s%s", node.name.replace(".", ": ").replace("_", " "), ", done before" if done else "")
        return done

    @hook_impl
    def after_node_run(self, node: Node, outputs: dict[str, object]) -> None:
        self._reuse.store(node, outputs)

    @hook_impl
    def after_dataset_saved(self, dataset_name: str, data: object, node: Node) -> None:
        """A node that yields is still at work after Kedro calls it run, so its time is taken here."""
        self._record["seconds"][node.name] = round(time.perf_counter() - self._started[node.name], 2)
        if isinstance(data, Study):  # before anything is fitted, as `netprog check` prints it
            print(f"\n{summarise_study(data, self._parameters['horizon_years'])}\n", flush=True)
        if isinstance(data, Failure):
            self._record["made"].pop(dataset_name, None)
            self._record["failed"][dataset_name] = data.reason

    @hook_impl
    def on_pipeline_error(self, error: Exception) -> None:
        with suppress(OSError):  # the disk may be full, which the error itself tells
            self._write_record(f"failed: {error}")

    @hook_impl
    def after_pipeline_run(self, pipeline: Pipeline, catalog: CatalogProtocol) -> None:
        reason = _why_every_method_failed(pipeline, self._record["failed"])
        if "validation" in self._record["made"] and "report" not in self._record["made"]:
            reason = reason or "Nothing could be judged." * (not catalog.load("validation_cohorts")["patients"].any())
        self._write_record(f"failed: {reason}" if reason else "finished")
        made, folder = self._record["made"], self._runs.url(self._record["version"])
        for name in (name for name in ("headline", "prediction_summary", "validation_summary") if name in made):
            print(f"\n{catalog.load(name)}")
        print(f"\nReport: {folder}/report.html" if "report.html" in made.values() else f"\nResults: {folder}")
        if reason:
            raise NetprogError(reason)

    def _write_record(self, status: str) -> None:
        self._record["status"] = status
        self._runs.write(self._record, self._record["version"], RUN_RECORD)


def _why_every_method_failed(pipeline: Pipeline, failed: Mapping[str, str]) -> str | None:
    """The first one's reason, if no method's last step in this run gave a result."""
    steps = Pipeline(node for node in pipeline.nodes if is_fallible(node))
    needed_by_others = set().union(*steps.node_dependencies.values())
    results = [node.outputs[0] for node in steps.nodes if node not in needed_by_others]
    if results and all(name in failed for name in results):
        return failed[results[0]]
    return None
