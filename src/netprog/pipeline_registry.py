"""The pipelines, by name."""

from importlib import import_module

from kedro.pipeline import Pipeline

STAGES = (
    *("ingestion", "preprocessing", "network_reconstruction", "gan_pagerank", "gves"),
    *("modelling", "evaluation", "enrichment", "reporting"),
)


def _stage(name: str) -> Pipeline:
    nodes = import_module(f"netprog.pipelines.{name}").create_nodes()
    return Pipeline(nodes, namespace=name, tags=name, prefix_datasets_with_namespace=False)


def register_pipelines() -> dict[str, Pipeline]:
    """A named pipeline includes what it needs from earlier stages; `--tags` runs a stage alone."""
    stages = {name: _stage(name) for name in STAGES}
    whole = sum(stages.values(), Pipeline([]))
    named = {name: whole.to_outputs(*stage.all_outputs()) for name, stage in stages.items()}
    return {"__default__": whole, **named, "prediction": _stage("prediction")}
