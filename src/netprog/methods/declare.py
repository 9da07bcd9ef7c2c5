"""Declaring an estimator, and the parameters that many estimators have in common."""

import inspect
from dataclasses import MISSING, dataclass, fields
from textwrap import fill
from typing import TypeVar, cast, dataclass_transform

from pydantic.fields import FieldInfo

from netprog.core.outcome import DEFAULT_HORIZON
from netprog.core.parameters import as_setting, explained, parameter, shared_parameter

Class = TypeVar("Class", bound=type)

# A run sets these for all of its methods at once.
NETWORK = shared_parameter(None, "The gene network, such as `study.network`.")
HORIZON = shared_parameter(
    DEFAULT_HORIZON,
    "An event within these years is a poor outcome, and follow-up beyond them a good one.",
    gt=0,
    le=100,
)
SEED = shared_parameter(0, "One seed gives one result, with any number of workers, on one kind of processor.")
DEVICE = shared_parameter("cpu", "Where torch runs GEDFN and G2Vec. Only cpu has been tested.")
THREADS = shared_parameter(-1, "The threads that one fit may use; -1 is all cores.")

# Each method that has these takes them from its own section.
TREES = parameter(200, "The trees in the forest.", gt=0)
FEATURES = parameter(50, "The features in the signature.", gt=0)
DAMPING = parameter(0.7, "PageRank's damping factor.", gt=0, lt=1)
PATIENT_GROUPS = parameter(4, "The most groups that patients are clustered into.", gt=0)
WALKS = parameter(10, "The random walks that start from each gene.", ge=1, le=200)
WALK_LENGTH = parameter(80, "The most genes in a walk.", ge=2, le=1000)


def signature_size(default: int) -> int:
    return parameter(default, "The genes in the signature.", gt=0)


@dataclass_transform(eq_default=False)
def estimator(kind: Class) -> Class:
    """Make the class's fields its parameters, and list them in its docstring."""
    dataclass(eq=False, repr=False)(kind)
    lines = ["Parameters", "----------"]
    for declared in (item for item in fields(kind) if item.metadata):
        lines.append(
            declared.name if declared.default is MISSING else f"{declared.name} : default {declared.default!r}"
        )
        meaning = explained(FieldInfo.from_annotated_attribute(cast(type, declared.type), as_setting(declared)))
        lines.append(fill(meaning, 110, initial_indent="    ", subsequent_indent="    "))
    summary, heading, rest = inspect.cleandoc(kind.__doc__ or "").partition("Examples\n")
    kind.__doc__ = "\n\n".join([summary.strip(), "\n".join(lines), heading + rest]).strip()
    return kind
