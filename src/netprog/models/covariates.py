"""Checking new patients' covariates against the training patients'."""

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError, examples
from netprog.core.features import DERIVED, aligned, covariate_behind
from netprog.core.study import CLINICAL
from netprog.models.predictor import Inputs

_READ_AS_LEVELS = ("sex", "stage", "grade")  # the reader gives these one coding in every study
_MOST_RATIO = 5


def covariates_of(inputs: Inputs) -> list[str]:
    """The clinical columns behind these inputs."""
    names = inputs.columns.get_level_values(1)[inputs.columns.get_level_values(0) == CLINICAL]
    return list(dict.fromkeys(map(covariate_behind, names)))


def checked_covariates(
    X: pd.DataFrame, inputs: Inputs, trained: pd.MultiIndex | None
) -> tuple[pd.DataFrame, list[str]]:
    """X with unknown values for codes and categories that training never saw, and what to say of that.

    `trained` is all of the training study's columns, where they were recorded. Other units are refused.
    """
    clinical = X.columns.get_level_values(0) == CLINICAL
    table, notes = X.loc[:, clinical].copy(), []
    for column, center, scale in _numeric(inputs):
        values = table[column].dropna() if column in table else pd.Series()
        if values.empty:
            continue
        codes = _two_codes(center, scale)
        if codes and (~values.isin(codes)).mean() > 0.1:
            table[column] = np.float32(np.nan)
            notes.append(
                f"{column[1]} was {codes[0]} or {codes[1]} in training and is coded otherwise here: "
                "it was taken as unknown."
            )
        elif not codes and _in_other_units(values, center, scale):
            raise NetprogError(
                f"The covariate {column[1]} is about {values.median():.3g} here and was {center:.3g} (standard "
                "deviation "
                f"{scale:.2g}) in training: give it in the training study's units, or remove its column."
            )
    for name in covariates_of(inputs):
        levels = table.columns[[feature.startswith(f"{name}=") for _, feature in table.columns]]
        unseen = levels.difference(inputs.columns if trained is None else trained)
        if len(unseen) and (trained is not None or len(unseen) == len(levels)):
            table.loc[(table[unseen] == 1).any(axis=1), levels] = np.nan
            notes.append(f"Training never saw {examples(unseen.get_level_values(1))}: taken as unknown.")
    return (pd.concat([X.loc[:, ~clinical], table], axis=1) if notes else X), notes


def lacking_covariates(X: pd.DataFrame, inputs: Inputs) -> list[str]:
    columns = inputs.columns[inputs.columns.get_level_values(0) == CLINICAL]
    known = {covariate_behind(name) for _, name in columns[~np.isnan(aligned(X, columns)).all(axis=0)]}
    return [name for name in covariates_of(inputs) if name not in known]


def _numeric(inputs: Inputs) -> list[tuple[tuple[str, str], float, float]]:
    at = np.flatnonzero(inputs.columns.get_level_values(0) == CLINICAL)
    return [
        (column, center, scale)
        for column, center, scale in zip(inputs.columns[at], inputs.center[at], inputs.scale[at])
        if column not in DERIVED and "=" not in column[1] and column[1] not in _READ_AS_LEVELS
    ]


def _two_codes(center: float, scale: float) -> tuple[int, int] | None:
    """Two whole numbers in a row have the variance of a coin, which a sample overstates a little."""
    share = center % 1
    is_coin = share > 0 and 0.999 < scale**2 / (share * (1 - share)) < 1.06
    return (int(center // 1), int(center // 1) + 1) if is_coin else None


def _in_other_units(values: pd.Series, center: float, scale: float) -> bool:
    if abs(values.median() - center) > scale * (3 + 5 / np.sqrt(len(values))):
        return True
    ratios = np.array([values.mean() / (center or np.nan), values.std() / scale])
    return len(values) >= 10 and bool((ratios > _MOST_RATIO).all() or ((ratios > 0) & (ratios < 1 / _MOST_RATIO)).all())
