"""The values that each parameter may take, for the estimators and the run's parameters alike."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, NonNegativeInt, PositiveFloat, PositiveInt, create_model

from netprog.validation import Listed, validated

Share = Annotated[float, Field(gt=0, le=1)]
Horizon = Annotated[float, Field(gt=0, le=100)]
LIMITS: dict[str, Any] = {
    "horizon_years": Horizon,
    "variant": Literal["published", "signed"],
    "engine": Literal["numba", "gensim"],
    "ratio": Share,
    "dimensions": Annotated[int, Field(ge=1, le=256)],
    "negatives": Annotated[int, Field(ge=1, le=31)],
    "walks_per_gene": Annotated[int, Field(ge=1, le=200)],
    "max_length": Annotated[int, Field(ge=2, le=1000)],
    "epochs": NonNegativeInt,
    "damping": Annotated[float, Field(gt=0, lt=1)],
    "hidden_units": Annotated[list[PositiveInt], Listed, Field(min_length=1)],
    "alphas": Annotated[list[PositiveFloat], Listed, Field(min_length=1)],
    "inflation": Annotated[float, Field(gt=1)],
    "device": str,
    **dict.fromkeys(["hub_share", "min_correlation"], Share),
    **dict.fromkeys(["n_genes", "n_trees", "n_seed_genes", "repeats", "min_hits", "max_genes"], PositiveInt),
    **dict.fromkeys(["n_features", "max_groups", "min_size", "n_modules"], PositiveInt),
    **dict.fromkeys(["learning_rate", "tolerance", "power", "fold_change", "penalty"], PositiveFloat),
}


@cache
def _model() -> type[BaseModel]:
    fields: dict[str, Any] = {name: (kind, None) for name, kind in LIMITS.items()}
    return create_model("Limits", **fields)


def check_limits(parameters: Mapping[str, Any]) -> None:
    validated(_model(), {name: value for name, value in parameters.items() if name in LIMITS})
