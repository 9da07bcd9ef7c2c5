"""Nodes that run one step of a two-class method on the whole cohort. `fit` runs the same steps."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
from kedro.pipeline import Node

from netprog.methods.registry import METHODS, make_method
from netprog.study.study import Study

_SHARED = {"horizon_years": "params:horizon_years", "random_state": "params:seed"}
_COMPUTE = {"n_jobs": "params:compute.workers", "device": "params:compute.device"}


def step(
    method: str, work: Callable[..., Any], inputs: Sequence[str], outputs: Any, parameters: Sequence[str], name: str
) -> Node:
    """A node that calls `work(estimator, cohort, *inputs)`.

    It takes only the method's `parameters` that the step reads, so that changing a later step's parameters
    leaves its stored result valid.
    """

    def run(study: Study, labels: pd.DataFrame, **given: Any) -> Any:
        context = {key: given[key] for key in _SHARED | _COMPUTE} | {"network": study.network}
        estimator: Any = make_method(method, context, **{key: given[key] for key in parameters})
        cohort = estimator.cohort(study.X, labels["label"].to_numpy())
        return work(estimator, cohort, *(study if key == "study" else given[key] for key in inputs))

    own = {key: f"params:{METHODS[method].section}.{key}" for key in parameters}
    datasets = {key: key for key in ("study", "labels", *inputs)}
    return Node(run, datasets | _SHARED | _COMPUTE | own, outputs, name=name)
