"""What each dataset was made from, and choosing stored intermediates that fit this run, or refusing."""

import json
from collections.abc import Mapping

from kedro.io import CatalogProtocol
from kedro.pipeline import Pipeline

from netprog.core.errors import NetprogError
from netprog.core.parameters import flattened
from netprog.storage.runs import RUN_RECORD, Runs
from netprog.storage.sources import Source
from netprog.storage.versioned import Lineage, RunDataset

_PARAMETER = "params:"
# How a run is computed, and what a node is called, change no result.
_WITHOUT_EFFECT = ("params:compute", "params:method_name", "params:section_name")


class NotStoredError(NetprogError):
    """No run has stored the dataset at all."""


def known_inputs(
    upstream: Pipeline, running: Pipeline, catalog: CatalogProtocol, settings: Mapping[str, object]
) -> Lineage:
    """The parameters behind `upstream`, and what can be told of its input files. `settings` is flattened."""
    known = parameters_of(upstream, settings)
    for name in sorted(upstream.inputs()):
        if isinstance(source := catalog.get(name), Source) and source.traced:
            known |= source.identity(needed=name in running.inputs())
    return dict(json.loads(json.dumps(known)))  # as a record would hold it


def lineage_of(upstream: Pipeline, known: Lineage, catalog: CatalogProtocol) -> Lineage:
    """The part of what is known that the nodes `upstream` of one dataset read."""
    datasets = [catalog.get(name) for name in upstream.inputs()]
    sources = [source.parameter for source in datasets if isinstance(source, Source) and source.traced]
    files = {key: value for key, value in known.items() if key.removesuffix(" name") in sources}
    return parameters_of(upstream, known) | files


def parameters_of(pipeline: Pipeline, settings: Mapping[str, object]) -> Lineage:
    read = [name for name in pipeline.inputs() if name.startswith(_PARAMETER) and not name.startswith(_WITHOUT_EFFECT)]
    prefixes = tuple(f"{name.removeprefix(_PARAMETER)}." for name in read)
    return {key: value for key, value in settings.items() if f"{key}.".startswith(prefixes)}


def _conflict(lineage: Lineage, known: Lineage) -> str | None:
    for key in sorted(lineage.keys() & known.keys()):
        if key.endswith(" name") and key.removesuffix(" name") in known:
            continue  # equal content counts, wherever it lies
        if lineage[key] != known[key]:
            if isinstance(known[key], dict) or key.endswith(" name"):
                return f"other `{key.removesuffix(' name')}` files"
            return f"`{key}` = {lineage[key]}, not {known[key]}"
    return None


def _as_set_in(runs: Runs, version: str, defaults: Lineage) -> Lineage:
    """A default may have changed since that run."""
    then = flattened(runs.read(version, RUN_RECORD).get("parameters", {}))
    return {name: then.get(name, default) for name, default in defaults.items()}


def choose_version(
    name: str, dataset: RunDataset, assumed: Lineage, known: Lineage, wanted: str | None
) -> tuple[str, Lineage]:
    """The newest complete version whose lineage agrees with what is known of this run.

    `assumed` has the defaults of the parameters behind it, which an older lineage may not mention.
    """
    stored = {
        version: dataset.record(version)["lineage"] for version in dataset.versions() if wanted in (None, version)
    }
    traced = {
        version: _as_set_in(dataset.runs, version, assumed) | lineage
        for version, lineage in stored.items()
        if lineage is not None
    }
    if not traced:
        raise NotStoredError(
            f"{dataset.runs.url()} has no stored `{name}`{f' from run {wanted}' if wanted else ''}: "
            "run the stage with --pipeline, which includes the stages before it, or correct `storage` and `cohort`."
        )
    fitting = {version: lineage for version, lineage in traced.items() if not _conflict(lineage, known)}
    if not fitting:
        raise NetprogError(
            f"The stored `{name}` was made with {_conflict(next(iter(traced.values())), known)}: "
            "match that, or run the stage with --pipeline, which includes the stages before it."
        )
    (version, lineage), *older = fitting.items()
    for other, other_lineage in older:
        if difference := _conflict(other_lineage, lineage):
            raise NetprogError(
                f"Runs {version} and {other} both stored `{name}`, the second from {difference}: "
                "choose one with `from_run`, or give the input files."
            )
    return version, lineage
