"""What the nodes that fit a method, or one step of it, on the whole cohort have in common."""

import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import ParamSpec, TypeVar, cast

import pandas as pd
from kedro.pipeline import Node

from netprog.core.errors import Failure
from netprog.core.study import Study
from netprog.methods.base import TwoClassMethod
from netprog.methods.registry import METHODS, make_method
from netprog.methods.steps.cohort import Cohort
from netprog.models.cohort_scales import on_one_scale

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Stepwise = TypeVar("Stepwise", bound=TwoClassMethod)
_RUN_SETTINGS = {
    "horizon_years": "params:horizon_years",
    "random_state": "params:seed",
    "n_jobs": "params:compute.workers",
    "device": "params:compute.device",
}
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Done:
    """Takes the place of the method's name when the node's outputs, in their order, are in the cache."""

    outputs: list[object]


def fallible(outputs: int) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """For one method's node: if it fails, or an input is a `Failure`, so is each output, and the run goes on."""

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            if isinstance(done := kwargs.get("name"), Done):
                return cast(Result, done.outputs[0] if outputs == 1 else tuple(done.outputs))
            failure = next((value for value in (*args, *kwargs.values()) if isinstance(value, Failure)), None)
            if failure is None:
                try:
                    return function(*args, **kwargs)
                except Exception as error:
                    failure = Failure.of(error)
                    logger.warning("%s failed on the whole cohort: %s", kwargs.get("name"), failure.reason)
            return cast(Result, failure if outputs == 1 else (failure,) * outputs)

        return guarded

    return decorate


def is_fallible(node: Node) -> bool:
    return naming_input(node) is not None


def naming_input(node: Node) -> str | None:
    """The input that tells one method's node which method it is for."""
    return next((name for name in node.inputs if name.startswith("params:method_name.")), None)


def lists_signatures(methods: Iterable[str]) -> bool:
    return any(method not in METHODS for method in methods)


def method_inputs(method: str, own: Iterable[str], **datasets: str) -> dict[str, str]:
    """A node's inputs: the study, the method's name, the run's settings, `own` parameters and further datasets.

    A step takes only those of the method's own parameters that it reads, so that changing a later step's leaves its
    stored result valid.
    """
    parameters = {name: f"params:{METHODS[method].section}.{name}" for name in own}
    return {"study": "study", "name": f"params:method_name.{method}", **datasets, **_RUN_SETTINGS, **parameters}


def set_up(
    kind: type[Stepwise], name: str, study: Study, labels: pd.DataFrame, settings: Mapping[str, object]
) -> tuple[Stepwise, Cohort]:
    """The named estimator, and the patients and genes that its steps work on."""
    method = make_method(name, {"network": study.network, **settings})
    assert isinstance(method, kind)
    return method, method.cohort(on_one_scale(study).X, labels["label"].to_numpy())
