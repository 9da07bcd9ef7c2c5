"""Telling what scale expression is on, and putting it on a log scale."""

from typing import Literal

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError
from netprog.core.features import look_standardised

Scale = Literal["counts", "linear", "log", "zscore"]
_LARGEST_LOG = 30  # no log2 of a count comes near
_GENOME_WIDE = 5000


def detect_scale(matrix: pd.DataFrame) -> Scale:
    """`matrix` is genes x patients."""
    values = matrix.to_numpy()
    values = values[:: max(1, values.size // 2_000_000)]
    seen = values[~np.isnan(values)]
    if seen.min() >= 0:
        return "counts" if not (seen % 1).any() else "linear" if seen.max() > _LARGEST_LOG else "log"
    if np.quantile(seen, 0.9) > _LARGEST_LOG:  # batch correction leaves a few negatives among linear values
        return "linear"
    return "zscore" if look_standardised(values.T) else "log"


def to_log(matrix: pd.DataFrame, scale: Scale, coding: pd.Index, source: str) -> tuple[pd.DataFrame, str]:
    """The matrix on a log scale, and what was done. Each patient's values depend on that patient alone."""
    if scale in ("log", "zscore"):
        return matrix, "used as they are"
    if scale == "counts" and (matrix.to_numpy() < 0).any():
        raise NetprogError(f"{source} has negative values, so it cannot hold counts: change `intake.mrna_scale`.")
    values, done = np.maximum(matrix.to_numpy(), 0), "log2(value + 1)"
    if scale == "counts" or len(matrix) >= _GENOME_WIDE:
        # Summing coding genes alone makes files with and without non-coding genes comparable.
        counted = coding.unique().get_indexer(matrix.index) >= 0
        counted |= counted.sum() < _GENOME_WIDE
        depth = np.array([np.nansum(patient[counted], dtype=float) for patient in values.T])
        values *= (1e6 / np.where(depth > 0, depth, np.nan)).astype(np.float32)
        done = "log2(value per million + 1)"
    values += 1
    return pd.DataFrame(np.log2(values, out=values), matrix.index, matrix.columns, copy=False), done
