"""The stages, put together for the methods that a run lists."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from kedro.pipeline import Pipeline

from netprog.core.errors import NetprogError, examples
from netprog.pipelines.enrichment import pipeline as enrichment
from netprog.pipelines.evaluation import pipeline as evaluation
from netprog.pipelines.gan_pagerank import pipeline as gan_pagerank
from netprog.pipelines.gves import pipeline as gves
from netprog.pipelines.ingestion import pipeline as ingestion
from netprog.pipelines.modelling import pipeline as modelling
from netprog.pipelines.network_reconstruction import pipeline as network_reconstruction
from netprog.pipelines.prediction import pipeline as prediction
from netprog.pipelines.preprocessing import pipeline as preprocessing
from netprog.pipelines.reporting import pipeline as reporting
from netprog.pipelines.validation import pipeline as validation


def create_pipelines(methods: Sequence[str], validates: bool = False, has_stored: bool = False) -> dict[str, Pipeline]:
    """A named pipeline includes what it needs from earlier stages; `--tags` runs a stage alone.

    `validates` says that other cohorts are named, and `has_stored` that models or signatures are.
    """
    return dict(_assembled(tuple(methods), validates, has_stored))


@cache  # Kedro asks for the default ones before a session asks for its own
def _assembled(methods: tuple[str, ...], validates: bool, has_stored: bool) -> dict[str, Pipeline]:
    intake = _stages(ingestion=ingestion.create_pipeline(), preprocessing=preprocessing.create_pipeline())
    # These hold the papers' steps. They run as far as a listed method needs them, or when asked for by name.
    papers = _stages(
        network_reconstruction=network_reconstruction.create_pipeline(),
        gan_pagerank=gan_pagerank.create_pipeline(),
        gves=gves.create_pipeline(),
    )
    results = _stages(
        modelling=modelling.create_pipeline(methods, Pipeline(papers.values()).all_outputs()),
        evaluation=evaluation.create_pipeline(methods),
        enrichment=enrichment.create_pipeline(methods),
    )
    judging = _stages(validation=validation.create_pipeline(methods))
    wanted = Pipeline((intake | results | (judging if validates else {})).values()).all_outputs()
    analysis = Pipeline((intake | papers | results | judging).values()).to_outputs(*wanted)
    report = _stages(reporting=reporting.create_pipeline(methods, analysis.all_outputs()))

    stages = intake | papers | results | judging | report
    everything = Pipeline(stages.values())
    named = {name: everything.to_outputs(*stage.all_outputs()) for name, stage in stages.items()}
    if has_stored:
        named |= _stages(validation=validation.create_pipeline(None))
    named["validation"] += _stages(validation=validation.create_page())["validation"]
    default = _Default([analysis, *report.values()], everything)
    return {"__default__": default, **named, **_stages(prediction=prediction.create_pipeline())}


def _stages(**stages: Pipeline) -> dict[str, Pipeline]:
    return {
        name: Pipeline(stage, namespace=name, tags=name, prefix_datasets_with_namespace=False)
        for name, stage in stages.items()
    }


class _Default(Pipeline):
    """The listed methods' nodes. Under `--tags`, a stage that none of them needs can still be run."""

    def __init__(self, listed: Iterable[Pipeline], everything: Pipeline) -> None:
        super().__init__(listed)
        self._everything = everything

    def __radd__(self, other: Pipeline) -> Pipeline:
        # A session adds the pipelines that it was asked for to an empty one, which would lose `filter`.
        return self if isinstance(other, Pipeline) and not other.nodes else super().__radd__(other)

    def filter(self, tags: Iterable[str] | None = None, *args: Any, **kwargs: Any) -> Pipeline:
        known = sorted({tag for node in self._everything.nodes for tag in node.tags})
        if tags and not set(tags) & set(known):
            raise NetprogError(f"There is no stage {examples(tags)}: choose from {', '.join(known)}.")
        if tags and not self.only_nodes_with_tags(*tags).nodes:
            return self._everything.filter(tags, *args, **kwargs)
        return super().filter(tags, *args, **kwargs)
