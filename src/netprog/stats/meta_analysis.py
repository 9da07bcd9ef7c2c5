"""One figure from several cohorts'."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, stdtrit

from netprog.stats.intervals import CONFIDENCE


class Pooled(NamedTuple):
    value: float
    low: float
    high: float
    i_squared: float  # the share of the spread that is more than chance


def cochran_q(values: np.ndarray, errors: np.ndarray) -> float:
    return float(errors**-2 @ (values - np.average(values, weights=errors**-2)) ** 2)


def heterogeneity_p(values: np.ndarray, errors: np.ndarray) -> float:
    """Wald's test that independent estimates are of one and the same value."""
    return float(chdtrc(len(values) - 1, cochran_q(values, errors)))


def random_effects(values: np.ndarray, errors: np.ndarray) -> Pooled:
    """DerSimonian and Laird's mean, with Hartung and Knapp's interval.

    Cohorts that agree by luck would make that interval narrower than their own errors allow, so it is held there.
    """
    freedom, precision, q = len(values) - 1, errors**-2, cochran_q(values, errors)
    between = max(q - freedom, 0) / (precision.sum() - precision @ precision / precision.sum())
    weights = 1 / (errors**2 + between)
    mean = float(np.average(values, weights=weights))
    spread = max(weights @ (values - mean) ** 2 / freedom, 1)
    reach = float(stdtrit(freedom, (1 + CONFIDENCE) / 2) * np.sqrt(spread / weights.sum()))
    return Pooled(mean, mean - reach, mean + reach, max(q - freedom, 0) / max(q, freedom))
