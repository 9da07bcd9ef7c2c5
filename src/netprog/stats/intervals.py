"""Standard errors and confidence intervals, from each patient's influence on a metric."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtri, stdtr, stdtrit

from netprog.core.outcome import GOOD, POOR, event_and_time, labels_at
from netprog.stats.metrics import Tally

CONFIDENCE = 0.95
NORMAL_REACH = float(ndtri((1 + CONFIDENCE) / 2))
# Each patient both tests one fold's model and trains the others', which a patient's influence does not count. These
# are the least factors on the error that keep the coverage in benchmarks/interval_coverage.py: alone, and paired.
_INFLATION_OF_RANKS, _INFLATION_OF_BRIER = (1.5, 1.4), (1.1, 1.5)


class Estimate(NamedTuple):
    value: float
    influence: np.ndarray  # by patient

    @property
    def error(self) -> float:
        return float(np.sqrt(self.influence @ self.influence))

    def minus(self, other: "Estimate") -> "Estimate":
        """Paired: both are on the same patients."""
        return Estimate(self.value - other.value, self.influence - other.influence)


def estimate_of(tally: Tally) -> Estimate:
    return Estimate(tally.value, tally.influence(tally.value))


def across_folds(folds: Sequence[tuple[np.ndarray, Tally]], patients: int) -> Estimate:
    """The mean of the folds' values; each fold is its rows and their tally.

    Influence is taken from that mean, since a fold may have only one event. A patient's influences in several
    repeats add up, so more repeats cannot shrink the error to nothing.
    """
    defined = [(rows, tally) for rows, tally in folds if not np.isnan(tally.value)]
    mean = float(np.mean([tally.value for _, tally in defined])) if len(defined) > 1 else np.nan
    influence = np.zeros(patients)
    for rows, tally in defined:
        influence[rows] += tally.influence(mean) / len(defined)
    return Estimate(mean, influence)


def share_interval(estimate: Estimate, cases: int, inflation: float = 1) -> tuple[float, float]:
    """For a metric between 0 and 1, on the logit scale. `cases` is the size of the smaller class."""
    reach = inflation * stdtrit(max(cases - 1, 1), (1 + CONFIDENCE) / 2)
    centre, error = on_logit_scale(estimate.value, estimate.error, cases)
    low, high = expit(centre + reach * error * np.array([-1, 1]))
    return float(np.minimum(low, estimate.value)), float(np.maximum(high, estimate.value))


def on_logit_scale(value: float, error: float, cases: int) -> tuple[float, float]:
    """A perfect ranking has no variance, but must still admit one misplaced patient."""
    margin = 0.5 / (cases + 1)
    if 0 < value < 1 and error > 0:
        return float(logit(value)), error / (value * (1 - value))
    value = float(np.clip(value, margin, 1 - margin))
    return float(logit(value)), margin / (value * (1 - value))


def difference_interval(
    estimate: Estimate, metric: str, cases: int, inflation: float = 1
) -> tuple[float, float, float]:
    """Both ends, and the p-value of its differing from zero."""
    # Two rankings can agree by luck in a few small folds, and must still admit one misplaced patient.
    least_error = 1e-12 if metric == "brier" else 0.5 / (cases + 1)
    freedom, error = max(cases - 1, 1), np.maximum(inflation * estimate.error, least_error)
    reach = stdtrit(freedom, (1 + CONFIDENCE) / 2) * error
    return estimate.value - reach, estimate.value + reach, float(2 * stdtr(freedom, -abs(estimate.value) / error))


def inflation_of(metric: str, paired: bool = False) -> float:
    """For a cross-validated metric."""
    return (_INFLATION_OF_BRIER if metric == "brier" else _INFLATION_OF_RANKS)[paired]


def cases_behind(y: np.ndarray, metric: str, horizon_years: float) -> int:
    """The patients on whom a metric's precision hangs: the events, or the smaller class at the horizon."""
    labels = labels_at(y, horizon_years)
    at_horizon = min((labels == GOOD).sum(), (labels == POOR).sum())
    return int(event_and_time(y)[0].sum() if metric.startswith("c_") else at_horizon)
