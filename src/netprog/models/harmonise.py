"""Telling whether new values are on the model's scale, and moving a cohort onto it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from netprog.core.arrays import column_blocks, moments
from netprog.core.errors import NetprogError
from netprog.core.features import DERIVED, aligned, layers_of
from netprog.core.study import CLINICAL, Study
from netprog.models.predictor import levelled

LEAST_PATIENTS = 20
_SAME_AS = {"log_counts": "counts", "fractions": "linear"}
_MOST_SHIFT, _MOST_RATIO = 0.6, 2.0


class OtherScaleError(NetprogError):
    """Values that harmonising would make usable."""


def _layer_mismatch(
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


def moments_of(X: pd.DataFrame, columns: pd.MultiIndex) -> pd.DataFrame:
    """The mean and sd of those of the columns whose scale depends on the platform."""
    columns = columns[~columns.get_level_values(0).isin([CLINICAL, "mutation"])]
    blocks = [moments(aligned(X, columns[block]))[1:] for block in column_blocks(len(X), len(columns))]
    return pd.DataFrame(np.concatenate(blocks, axis=1).T, columns, ["mean", "sd"])


def require_scale(study: Study, expected: pd.DataFrame, mrna_scale: str | None) -> None:
    """Refuse values on another scale. `expected` has each gene's mean and sd, and its mRNA came on `mrna_scale`."""
    for layer, reference in expected[~expected.index.isin(DERIVED)].groupby(level=0, sort=False):
        if layer in layers_of(study.X) and (
            mismatch := _layer_mismatch(mrna_scale, study, layer, aligned(study.X, reference.index), reference)
        ):
            raise OtherScaleError(
                f"The {layer} of {study.name} is not on the model's scale ({mismatch}): set `prediction.harmonise` "
                f"(--harmonise) for a cohort of at least {LEAST_PATIENTS} patients, or process it as the training data."
            )


def learn_platform(study: Study, training: pd.DataFrame) -> pd.DataFrame:
    """The study's own mean and sd of each of the training genes that most of its patients have."""
    tables = []
    for layer, reference in training.groupby(level=0, sort=False):
        count, mean, spread = moments(aligned(study.X, reference.index))
        if 0 < count.max() < LEAST_PATIENTS:
            raise NetprogError(
                f"Harmonising {layer} needs {LEAST_PATIENTS} patients and {study.name} has {count.max():.0f}: "
                "add patients from the same platform, or process the values as the training data were."
            )
        table = pd.DataFrame({"mean": mean, "sd": spread}, reference.index)
        tables.append(table[(count >= count.max() / 2) & (spread > 0)])
    return pd.concat(tables) if tables else training


def moved(X: pd.DataFrame, platform: pd.DataFrame, training: pd.DataFrame) -> pd.DataFrame:
    """X with each gene taken from the platform's mean and sd to the training study's, which assumes similar patients.

    Other genes are dropped, so a summary of a whole layer is worked out first and moved like a gene.
    """
    target = training.reindex(platform.index)
    factor = (target["sd"] / platform["sd"]).to_numpy()
    values = (aligned(X, platform.index) - platform["mean"].to_numpy()) * factor + target["mean"].to_numpy()
    others = X.loc[:, ~X.columns.get_level_values(0).isin(training.index.unique(0))]
    return pd.concat([others, pd.DataFrame(values.astype(np.float32), X.index, platform.index)], axis=1)


def levelled_study(study: Study, expected: pd.DataFrame) -> Study:
    """A panel's genes alone, with each patient's depth taken off, so that it no longer matters how they were scaled."""
    values = levelled(aligned(study.X, expected.index), expected["mean"].to_numpy())
    return replace(study, X=pd.DataFrame(values, study.X.index, expected.index), preparation=None)


def in_one_unit(platform: pd.DataFrame, training: pd.DataFrame) -> pd.DataFrame:
    """With one factor for all genes, so that a panel's weights still sum to zero on the platform's own values."""
    usual = training["sd"].reindex(platform.index)
    return platform.assign(sd=usual * (platform["sd"] / usual).median())
