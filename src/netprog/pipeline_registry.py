"""The pipelines, by name. A session replaces them with those for its own `evaluation.methods`."""

from kedro.pipeline import Pipeline

from netprog.methods.registry import DEFAULT_METHODS
from netprog.pipelines.assembly import create_pipelines


def register_pipelines() -> dict[str, Pipeline]:
    return create_pipelines(DEFAULT_METHODS)
