"""Taking layers and columns out of X."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from netprog.core.arrays import count_by_column, take_columns
from netprog.core.cohorts import cohorts_of
from netprog.core.errors import NetprogError, examples
from netprog.core.study import CLINICAL, OMICS

_PATIENTS_AT_ONCE = 500
LEAST_IN_GROUP = 5  # patients behind anything that is shown of a gene
# Features that are worked out from a patient's own values in one layer.
DERIVED: dict[tuple[str, str], Callable[[pd.DataFrame], ArrayLike]] = {
    (CLINICAL, "(age-60)^2"): lambda block: (block.get("age", np.nan) - 60) ** 2,
    (CLINICAL, "(stage-2)^2"): lambda block: (block.get("stage", np.nan) - 2) ** 2,
    ("cna", "mean(|value|)"): lambda block: _by_patient(block, lambda values: np.nanmean(np.abs(values))),
    ("mutation", "ln(1+count)"): lambda block: _by_patient(block, lambda values: np.log1p(np.nansum(values))),
}


def _by_patient(block: pd.DataFrame, summary: Callable[[np.ndarray], float]) -> list[float]:
    return [summary(values) if seen else np.nan for values, seen in zip(block.to_numpy(), measured(block))]


def layers_of(X: pd.DataFrame) -> list[str]:
    """The layers that X has, in the usual order."""
    if not isinstance(X, pd.DataFrame) or X.columns.nlevels != 2:
        raise NetprogError('X must have (layer, feature) columns, as study.X and study.X[["mrna"]] do.')
    present = X.columns.unique(0)
    if unknown := present.difference([*OMICS, CLINICAL]).tolist():
        raise NetprogError(f"X has the layer {examples(unknown)}: call its layers {', '.join(OMICS)} or {CLINICAL}.")
    return [layer for layer in (*OMICS, CLINICAL) if layer in present]


def layer_of(X: pd.DataFrame, layer: str) -> pd.DataFrame:
    """One layer with sorted features, so that no fit depends on the order of columns. A view where possible."""
    at = np.flatnonzero(X.columns.codes[0] == X.columns.levels[0].get_loc(layer))
    block = X.iloc[:, at[0] : at[-1] + 1] if at[-1] - at[0] + 1 == len(at) else X.iloc[:, at]
    block = block.droplevel(0, axis=1).astype(np.float32)
    return block if block.columns.is_monotonic_increasing else block.sort_index(axis=1)


def measured(block: pd.DataFrame) -> np.ndarray:
    """Which patients have any value."""
    return np.asarray(~np.isnan(np.fmax.reduce(block.to_numpy(), axis=1, initial=np.nan)))


def has_layer(X: pd.DataFrame, layer: str) -> np.ndarray:
    """Which patients have any value in it; none where X lacks it."""
    return measured(layer_of(X, layer)) if layer in layers_of(X) else np.zeros(len(X), bool)


def patient_blocks(X: pd.DataFrame) -> list[pd.DataFrame]:
    """X a few rows at a time, for the same reason."""
    return [X.iloc[first : first + _PATIENTS_AT_ONCE] for first in range(0, len(X), _PATIENTS_AT_ONCE)]


def usable(block: pd.DataFrame, layer: str) -> np.ndarray:
    """Which features vary, were measured in half of the layer's patients and are expressed, or mutated in a few."""
    values = block.to_numpy()
    lowest, highest = np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
    if layer == "mutation":  # fewer carriers teach nothing, and a curve or a mean of theirs would show single patients
        highest = np.where(count_by_column(values, lambda tile: tile > 0) >= LEAST_IN_GROUP, highest, lowest)
    if cohorts_of(block.index) is not None:  # each cohort's own were chosen when it was standardised
        return np.asarray(highest > lowest)
    count = len(values) - count_by_column(values, np.isnan)
    kept = (highest > lowest) & (count >= (0 if layer == CLINICAL else measured(block).sum() / 2))
    if layer == "mrna" and not (lowest < 0).any():  # ratios and z-scores say nothing of abundance
        expressed = kept & (count_by_column(values, lambda tile: tile > 1) > 0.1 * count)
        return np.asarray(expressed if expressed.any() else kept)
    return np.asarray(kept)


def aligned(X: pd.DataFrame, columns: pd.MultiIndex) -> np.ndarray:
    """X's values under these columns, derived ones included; NaN where X lacks one.

    A file of variants names only mutated genes, and a clinical table only the categories that occur in it:
    there, an absent column is 0 for patients who have the layer or the covariate.
    """
    layers, at = layers_of(X), X.columns.get_indexer(columns)
    values = take_columns(X.to_numpy(np.float32), at)
    absent = np.flatnonzero(at < 0)
    values[:, absent] = np.nan
    lacking = columns[absent].get_level_values(0)
    if "mutation" in layers and "mutation" in lacking:
        values[np.ix_(measured(layer_of(X, "mutation")), absent[lacking == "mutation"])] = 0
    for position in absent[lacking.isin(layers) & ((lacking == CLINICAL) | columns[absent].isin(DERIVED))]:
        layer, name = columns[position]
        block = layer_of(X, layer)
        if (layer, name) in DERIVED:
            values[:, position] = DERIVED[layer, name](block)
        elif "=" in name:
            values[measured(block.loc[:, block.columns.str.startswith(name.partition("=")[0] + "=")]), position] = 0
    return np.asarray(values)


def columns_of(signature: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_arrays([signature["layer"], signature["gene"]], names=["layer", "feature"])


def is_gene(signature: pd.DataFrame) -> np.ndarray:
    """Which rows are genes, as opposed to covariates and derived features."""
    return np.asarray((signature["layer"] != CLINICAL) & ~columns_of(signature).isin(DERIVED))


def look_standardised(values: np.ndarray) -> bool:
    """Whether the genes, here in columns, have means near 0 and standard deviations near 1."""
    genes = pd.DataFrame(values)
    return bool(genes.mean().abs().median() < 0.25 and 0.7 < genes.std().median() < 1.3)


def covariate_behind(feature: str) -> str:
    """Such as age for its square, and site for site=colon."""
    if (CLINICAL, feature) in DERIVED:
        return feature[1:].partition("-")[0]
    return "sex" if feature == "sex_code" else feature.partition("=")[0]
