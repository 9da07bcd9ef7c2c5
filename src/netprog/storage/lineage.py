"""Choosing stored intermediates that were made from this run's inputs and parameters, or refusing."""

from typing import Any

from netprog.errors import NetprogError
from netprog.storage.datasets import RunDataset

Lineage = dict[str, Any]


def flattened(name: str, value: Any) -> Lineage:
    if not isinstance(value, dict):
        return {name: value}
    return {key: leaf for part, inner in value.items() for key, leaf in flattened(f"{name}.{part}", inner).items()}


def _conflict(lineage: Lineage, known: Lineage) -> str | None:
    for key in sorted(lineage.keys() & known.keys()):
        if key.endswith(" name") and key.removesuffix(" name") in known:
            continue  # equal content counts, wherever it lies
        if lineage[key] != known[key]:
            if isinstance(known[key], dict) or key.endswith(" name"):
                return f"other `{key.removesuffix(' name')}` files"
            return f"`{key}` = {lineage[key]}, not {known[key]}"
    return None


def choose_version(name: str, dataset: RunDataset, known: Lineage, wanted: str | None) -> tuple[str, Lineage]:
    """The newest complete version whose lineage agrees with what is known of this run."""
    stored = {version: dataset.lineage(version) for version in dataset.versions() if wanted in (None, version)}
    traced = {version: lineage for version, lineage in stored.items() if lineage is not None}
    if not traced:
        raise NetprogError(
            f"{dataset.root} has no stored `{name}`{f' from run {wanted}' if wanted else ''}: "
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
