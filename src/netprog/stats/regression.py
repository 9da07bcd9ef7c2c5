"""Cox regression on a few terms by Newton's method, quick enough for the hundreds of fits in a validation."""

from typing import NamedTuple

import numpy as np

from netprog.stats.cox import PartialLikelihood


class CoxFit(NamedTuple):
    coefficients: np.ndarray
    errors: np.ndarray
    log_likelihood: float


def fit_cox(values: np.ndarray, y: np.ndarray, penalty: float = 0) -> CoxFit:
    """With Breslow's handling of ties, and a ridge `penalty`."""
    values = values - values.mean(axis=0, dtype=float)
    weights, likelihood = np.zeros(values.shape[1]), PartialLikelihood(y, np.zeros(len(y)))
    objective = likelihood.value
    for _ in range(50):
        information = np.array([likelihood.curvature(column) for column in values.T]).reshape(values.T.shape) @ values
        covariance = np.linalg.pinv(information + penalty * np.eye(len(weights)))
        step = covariance @ (likelihood.gradient @ values - penalty * weights)
        for size in 0.5 ** np.arange(20):
            tried = weights + size * step
            likelihood = PartialLikelihood(y, values @ tried)
            if (reached := likelihood.value - penalty * tried @ tried / 2) >= objective:
                break
        weights, gain, objective = tried, reached - objective, reached
        if gain < 1e-10:
            break
    return CoxFit(weights, np.sqrt(np.abs(np.diag(covariance))), float(likelihood.value))
