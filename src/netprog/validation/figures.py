"""One figure of a validation, and the scale on which it is pooled."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from netprog.stats.intervals import NORMAL_REACH

OK = "ok"
CROSS_VALIDATED = "cross-validated within the cohort"


class Figure(NamedTuple):
    """Without a value, `status` says why. `centre` and `error` are on the scale for pooling."""

    metric: str
    value: float = np.nan
    ci_low: float = np.nan
    ci_high: float = np.nan
    status: str = OK
    centre: float = np.nan
    error: float = np.nan


def from_scale(metric: str) -> Callable[[np.ndarray], np.ndarray]:
    """Back from the scale on which the metric is about normal."""
    if metric.startswith(("c_", "auc", "brier")):
        return expit
    return np.exp if metric.endswith(("hazard_ratio", "over_expected")) else np.asarray


def normal_figure(metric: str, centre: float, error: float) -> Figure:
    if not 0 < error < 20:  # the likelihood has no peak
        return Figure(metric, status="cannot be estimated")
    value, low, high = from_scale(metric)(centre + NORMAL_REACH * error * np.array([0, -1, 1]))
    return Figure(metric, value, low, high, OK, centre, error)
