"""Confidence intervals."""

import numpy as np
import pandas as pd
from scipy import stats

from netprog.stats.metrics import scorer

CONFIDENCE = 0.95


def across_folds(values: np.ndarray, folds: int, least_error: float = 0) -> dict[str, float]:
    """The mean of per-fold values, its interval, and the p-value of its differing from zero.

    Folds share most of their training patients, so their values are not independent: the variance has
    Nadeau and Bengio's correction, under which more repeats cannot shrink the interval to nothing.
    """
    values = values[~np.isnan(values)]
    if len(values) < 2:
        return dict.fromkeys(["value", "ci_low", "ci_high", "p_value"], np.nan)
    mean, spread = values.mean(), stats.t(len(values) - 1)
    error = max(np.sqrt(values.var(ddof=1) * (1 / len(values) + 1 / (folds - 1))), least_error, 1e-12)
    reach = spread.ppf((1 + CONFIDENCE) / 2) * error
    return {"value": mean, "ci_low": mean - reach, "ci_high": mean + reach, "p_value": 2 * spread.sf(abs(mean) / error)}


def by_bootstrap(
    y: np.ndarray, risk: np.ndarray, probability: np.ndarray | None, horizon_years: float, seed: int
) -> pd.DataFrame:
    """One model's metrics on patients that it never saw, with percentile intervals."""
    score, rng = scorer(y, horizon_years), np.random.default_rng(seed)
    draws = [np.arange(len(y)), *(rng.integers(len(y), size=len(y)) for _ in range(1000 if len(y) < 2000 else 200))]
    scores = pd.DataFrame(score(rows, risk[rows], None if probability is None else probability[rows]) for rows in draws)
    low, high = (scores[1:].quantile((1 + sign * CONFIDENCE) / 2) for sign in (-1, 1))
    table = pd.DataFrame({"value": scores.iloc[0], "ci_low": low, "ci_high": high})
    return table.dropna(subset="value").rename_axis("metric").reset_index()
