"""Telling what scale expression is on, and putting it on a log scale."""

from typing import Literal

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError
from netprog.core.features import look_standardised
from netprog.core.study import AS_GIVEN, LOGGED, PER_MILLION
from netprog.reading.assemble import LayerView
from netprog.reading.intake import CHECK, Intake

Scale = Literal["counts", "log_counts", "linear", "fractions", "log", "zscore"]
TOO_FEW_FOR_DEPTH = "too few genes to correct for depth: give the whole matrix, and choose genes with features.genes"
_LARGEST_LOG = 30  # no log2 of a count comes near
_GENOME_WIDE = 5000
_ENOUGH_FOR_DEPTH = 1000  # a shorter list's total follows its biology as much as the depth of sequencing
_FEW_GENES = 50
_PATIENTS_JUDGED = 100
_CELLS_JUDGED = 500_000
_LOG_BASES = (2, np.e, 10)


def put_on_log_scale(mrna: LayerView, asked: Scale | None, coding: pd.Index, intake: Intake) -> tuple[Scale, str]:
    """In place. Returns the scale that it came on, and what was done."""
    some_patients = mrna.values[mrna.measured[:: 1 + len(mrna.measured) // _PATIENTS_JUDGED]]
    mrna.drop(_totals(some_patients), "a row of totals", intake)
    # The mean of two rows of counts need not be whole.
    judged = some_patients[:, mrna.kept & (~mrna.merged | mrna.merged.all())][
        :, :: 1 + some_patients.size // _CELLS_JUDGED
    ]
    scale = asked or detect_scale(judged)
    done = _to_log(mrna, scale, _base_of_counts(judged.ravel()) or 2, coding, intake)
    intake.note(mrna.source, "scale", [scale], "as set" if asked else "detected", done)
    return scale, done


def _totals(values: np.ndarray) -> np.ndarray:
    """The gene, if any, that is the sum of the others, or is alone in being far too large for a logarithm."""
    values = np.nan_to_num(values[:15])
    level = np.median(values, axis=0)
    top = np.array([level.argmax()])
    is_sum = (
        len(level) > 2
        and values.size > 10
        and level[top] > 0
        and np.allclose(2 * values[:, top[0]], values.sum(axis=1), rtol=0.005)
    )
    is_alone = len(level) >= _FEW_GENES and level[top] > 10 * _LARGEST_LOG and (level > _LARGEST_LOG).sum() == 1
    return top if is_sum or is_alone else top[:0]


def detect_scale(values: np.ndarray) -> Scale:
    """`values` is patients x genes. Each sign is judged on the bulk of the cells, so that no single one decides."""
    seen = values[~np.isnan(values)]
    strays = max(1, len(seen) // 10_000) if len(seen) > 4 else 0

    def many(cells: np.ndarray) -> bool:
        return bool(cells.sum() > strays)

    if many(seen < 0):
        if np.quantile(seen, 0.9) > _LARGEST_LOG:  # batch correction leaves a few negatives among linear values
            return "linear"
        return "zscore" if look_standardised(values) else "log"
    if not many(seen % 1 != 0):
        is_rounded_log = len(seen) > 1000 and not many(seen > 20)
        return "log" if is_rounded_log else "counts"
    if many(seen > _LARGEST_LOG):
        return "linear"
    if not many(seen > 1) and np.median(seen[seen > 0]) < 0.01:
        return "fractions"
    if _base_of_counts(seen):
        return "log_counts"
    return "linear" if _are_skewed(values) else "log"


def _base_of_counts(seen: np.ndarray) -> float | None:
    """The base b, if the values are log_b(count + 1): the smallest, where rounding matters least, turn back whole."""
    positive = seen[(seen > 0) & (seen <= _LARGEST_LOG)].astype(float)
    for base in _LOG_BASES if len(positive) else ():
        counts = base**positive - 1
        small = counts[counts <= max(15, np.quantile(counts, 0.1))]
        is_whole = (np.abs(small - small.round()) < 0.06) & (small > 0.5)
        # Whole logs, as from rounding, would turn back whole too.
        telling = small[is_whole & ~np.isin(small.round(), 2 ** np.arange(20) - 1)].round()
        if len(np.unique(telling)) >= 3 and len(telling) > len(small) / 4 and is_whole.mean() > 0.7:
            return base
    return None


def _are_skewed(values: np.ndarray) -> bool:
    """Whether well-expressed genes have long upper tails, as they do on a linear scale and never on a log scale."""
    genes = pd.DataFrame(values)
    genes = genes.loc[:, genes.mean() > 3]
    return bool(
        len(genes) >= 20
        and genes.shape[1] >= 2
        and genes.skew().median() > 1
        and (genes.std() / genes.mean()).median() > 0.5
    )


def _to_log(mrna: LayerView, scale: Scale, base: float, coding: pd.Index, intake: Intake) -> str:
    """Each patient's values depend on that patient alone."""
    values, source = mrna.values, mrna.source
    if scale in ("log", "log_counts"):
        too_large = mrna.features[np.fmax.reduce(values, axis=0) > _LARGEST_LOG]
        intake.note(source, "gene", too_large, CHECK, f"has a value above {_LARGEST_LOG} among logarithms")
    if scale in ("log", "zscore"):
        return AS_GIVEN
    if scale == "counts" and len(negative := mrna.features[np.fmin.reduce(values, axis=0) < 0]):
        if len(negative) > max(1, len(mrna.features) / 100):
            raise NetprogError(f"{source} has negative values, so it cannot hold counts: change `intake.mrna_scale`.")
        intake.note(source, "gene", negative, CHECK, "has a negative count, taken as 0")
    is_scaled = mrna.kept.sum() >= (_ENOUGH_FOR_DEPTH if scale.endswith("counts") else _GENOME_WIDE)
    if scale.endswith("counts") and not is_scaled:
        intake.note(source, "scale", [scale], CHECK, TOO_FEW_FOR_DEPTH)
    # Summing coding genes alone makes files with and without non-coding genes comparable.
    counted = coding.unique().get_indexer(mrna.features) >= 0
    counted |= counted.sum() < _GENOME_WIDE

    for patient in mrna.measured:
        linear = values[patient]
        if scale == "log_counts":
            linear = np.float32(base) ** np.where(linear > _LARGEST_LOG, np.nan, linear) - 1
        linear = np.maximum(linear, 0) * np.float32(1e6 if scale == "fractions" else 1)
        if is_scaled:
            linear *= np.float32(1e6 / (np.nansum(linear[counted], dtype=float) or np.nan))
        values[patient] = np.log2(linear + 1)
    return PER_MILLION if is_scaled else LOGGED
