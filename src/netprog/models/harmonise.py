"""Telling whether new values are on the model's scale, and moving a cohort onto it."""

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError
from netprog.core.features import aligned, layers_of, moments
from netprog.core.study import Study

LEAST_PATIENTS = 20
_SAME_AS = {"log_counts": "counts", "fractions": "linear"}
_MOST_SHIFT, _MOST_RATIO = 0.6, 2.0


def _mismatch(
    mrna_scale: str | None, study: Study, layer: str, values: np.ndarray, reference: pd.DataFrame
) -> str | None:
    """How the layer differs from the training study's, if it does."""
    count, mean, spread = moments(values)
    seen = (count > 0) & (reference["sd"] > 0).to_numpy()
    if not seen.any():
        return None
    patients, usual = np.median(count[seen]), reference["sd"].to_numpy()[seen]
    shift = np.median(np.abs(mean[seen] - reference["mean"].to_numpy()[seen]) / usual)
    # Few patients stray further from the mean by chance, the more so as their genes move together.
    if shift > _MOST_SHIFT + 1.5 / np.sqrt(patients):
        return f"a typical gene's mean is {shift:.1f} standard deviations from the training study's"
    ratio = np.mean(spread[seen]) / np.mean(usual)
    if patients >= 10 and not 1 / _MOST_RATIO < ratio < _MOST_RATIO:
        return f"genes vary {ratio:.2g} times as much as in the training study"
    kinds = {_SAME_AS.get(scale, scale) for scale in (mrna_scale, study.mrna_scale) if scale}
    if layer == "mrna" and (
        kinds == {"counts", "linear"} or (len(kinds) == 2 and "zscore" in kinds and patients >= 10)
    ):
        return f"its scale is {study.mrna_scale} and the training study's was {mrna_scale}"
    return None


def on_model_scale(
    study: Study, training: pd.DataFrame, mrna_scale: str | None, harmonise: bool
) -> tuple[pd.DataFrame, list[str]]:
    """The study's X, and what was done to it. Values on another scale are refused unless `harmonise` is set.

    `training` has each gene's mean and sd in the training study, whose mRNA came on `mrna_scale`.
    Harmonising gives each gene the training study's mean and standard deviation. It assumes a similar mix of
    patients, and makes each risk depend on the whole cohort.
    """
    X, notes = study.X, []
    for layer, reference in training.groupby(level=0, sort=False):
        if layer not in layers_of(X):
            continue
        values = aligned(X, reference.index)
        mismatch = _mismatch(mrna_scale, study, layer, values, reference)
        if mismatch and not harmonise:
            raise NetprogError(
                f"The {layer} of {study.name} is not on the model's scale ({mismatch}): set `prediction.harmonise` "
                f"(--harmonise) for a cohort of at least {LEAST_PATIENTS} patients, or process it as the training data."
            )
        if not harmonise:
            continue
        count, mean, spread = moments(values)
        if count.max() < LEAST_PATIENTS:
            raise NetprogError(
                f"Harmonising {layer} needs {LEAST_PATIENTS} patients and {study.name} has {count.max():.0f}: "
                "add patients from the same platform, or unset `prediction.harmonise`."
            )
        kept = (count >= count.max() / 2) & (spread > 0)
        moved = (values[:, kept] - mean[kept]) / spread[kept] * reference["sd"].to_numpy()[kept]
        moved = (moved + reference["mean"].to_numpy()[kept]).astype(np.float32)
        others = X.loc[:, X.columns.get_level_values(0) != layer]
        X = pd.concat([others, pd.DataFrame(moved, X.index, reference.index[kept])], axis=1)
        notes.append(
            f"Harmonised {layer}: {kept.sum()} genes were given the training study's mean and standard deviation"
            + (f" (before, {mismatch})." if mismatch else ".")
        )
    return X, notes
