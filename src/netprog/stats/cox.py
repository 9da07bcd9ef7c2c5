"""Ridge Cox regression in its kernel form, with Breslow's handling of ties."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.linalg import cholesky, lapack
from scipy.sparse.linalg import LinearOperator, gmres

from netprog.core.errors import NetprogError
from netprog.core.outcome import event_and_time, make_outcome, plain_outcome, strata_of

LEAST_EVENTS = 3


def require_events(y: np.ndarray) -> None:
    if (events := event_and_time(y)[0].sum()) < LEAST_EVENTS:
        raise NetprogError(
            f"There are {events} events and a survival model needs {LEAST_EVENTS}: add patients or change "
            "`intake.endpoint`."
        )


class RiskSets:
    """Who is at risk when, as a table of cohorts x distinct times. Each cohort has a baseline hazard of its own."""

    def __init__(self, y: np.ndarray, groups: np.ndarray | None = None) -> None:
        """`groups` divides the cohorts further."""
        self.event, time = event_and_time(y)
        cohort, place = np.zeros((2, len(y)), int)
        strata = list(strata_of(y).values())
        if groups is not None:
            strata = [rows[groups[rows] == group] for rows in strata for group in np.unique(groups[rows])]
        for number, rows in enumerate(strata):
            cohort[rows], place[rows] = number, np.unique(time[rows], return_inverse=True)[1]
        self._shape = len(strata), place.max() + 1
        self._cell = cohort * self._shape[1] + place
        self.deaths = self._sums(self.event)

    def _sums(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self._cell, values, self._shape[0] * self._shape[1]).reshape(self._shape)

    def from_then_on(self, values: np.ndarray) -> np.ndarray:
        """The table of the sums over those still at risk."""
        return self._sums(values)[:, ::-1].cumsum(axis=1)[:, ::-1]

    def so_far(self, table: np.ndarray) -> np.ndarray:
        """For each patient, the sum of their cohort's row up to their time."""
        return table.cumsum(axis=1).take(self._cell)


class PartialLikelihood:
    """The log partial likelihood at given risks, and its derivatives in them, each in linear time."""

    def __init__(self, y: np.ndarray | RiskSets, risk: np.ndarray) -> None:
        self._sets = sets = y if isinstance(y, RiskSets) else RiskSets(y)
        shifted = risk - risk.max()
        self._relative = np.exp(np.maximum(shifted, -200))
        self._at_risk = np.maximum(sets.from_then_on(self._relative), 1e-100)  # a shorter cohort's row ends in zeros
        self._steps = sets.deaths / self._at_risk
        self.value = shifted[sets.event].sum() - np.vdot(sets.deaths, np.log(self._at_risk))
        self.expected = self._relative * sets.so_far(self._steps)  # each patient's events, by their time
        self.gradient = sets.event - self.expected

    def curvature(self, vector: np.ndarray) -> np.ndarray:
        """Minus the Hessian, times a vector."""
        means = self._sets.from_then_on(self._relative * vector) / self._at_risk
        return np.asarray(self.expected * vector - self._relative * self._sets.so_far(self._steps * means))


def on_one_clock(y: np.ndarray) -> np.ndarray:
    """For a library that knows no strata: a pool's times as each cohort's own cumulative hazard, which evens them."""
    if len(strata_of(y)) == 1:
        return plain_outcome(y)
    # Whoever was censored has outlived those who died at the same cumulative hazard.
    return make_outcome(y["event"], PartialLikelihood(y, np.zeros(len(y))).expected + np.where(y["event"], 1e-6, 2e-6))


def fit_kernel_cox(kernel: np.ndarray, y: np.ndarray, offset: np.ndarray) -> tuple[np.ndarray, float]:
    """The `a` that maximises the likelihood of the risks `kernel @ a + offset` less a'Ka / 2, and that maximum."""

    def times_kernel(vector: np.ndarray) -> np.ndarray:
        return (kernel @ vector.astype(kernel.dtype)).astype(float)

    return _maximise(times_kernel, RiskSets(y), offset, np.zeros(len(y)))


def refit_kernel_cox(
    kernel: np.ndarray, y: np.ndarray, offset: np.ndarray, subsets: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """Fits x patients: the `a` of each row of `subsets`, and 0 for the patients that it leaves out.

    They are solved as the strata of one problem, so that they share each pass over the kernel.
    """
    fits, patients = np.nonzero(subsets)
    table = np.zeros(subsets.shape, kernel.dtype)

    def times_kernel(vector: np.ndarray) -> np.ndarray:
        table[subsets] = vector
        return np.asarray((table @ kernel)[subsets], float)

    duals = np.zeros(subsets.shape)
    duals[subsets], _ = _maximise(times_kernel, RiskSets(y[patients], fits), offset[patients], start[patients])
    return duals


def _maximise(
    times_kernel: Callable[[np.ndarray], np.ndarray], sets: RiskSets, offset: np.ndarray, dual: np.ndarray
) -> tuple[np.ndarray, float]:
    """By Newton's method, from this `dual`."""
    fitted = times_kernel(dual)
    likelihood = PartialLikelihood(sets, offset + fitted)
    objective = likelihood.value - dual @ fitted / 2
    for _ in range(50):

        def newton_matrix(vector: np.ndarray, at: PartialLikelihood = likelihood) -> np.ndarray:
            return vector + at.curvature(times_kernel(vector))

        system = LinearOperator((len(dual), len(dual)), newton_matrix, dtype=float)
        step = gmres(system, likelihood.gradient - dual, rtol=1e-2, restart=60, maxiter=3)[0]
        change = times_kernel(step)
        for size in 0.5 ** np.arange(12):
            likelihood = PartialLikelihood(sets, offset + fitted + size * change)
            if (reached := likelihood.value - (dual + size * step) @ (fitted + size * change) / 2) >= objective:
                break
        dual, fitted, gain, objective = dual + size * step, fitted + size * change, reached - objective, reached
        if gain < 1e-3:
            break
    return dual, float(objective)


class Evidence:
    """The Laplace approximation to a kernel's log marginal likelihood, with the curvature taken as diagonal."""

    def __init__(self, kernel: np.ndarray, y: np.ndarray, offset: np.ndarray) -> None:
        self._dual, objective = fit_kernel_cox(kernel, y, offset)
        risk = offset + kernel @ self._dual.astype(kernel.dtype)
        self._root = np.sqrt(PartialLikelihood(y, risk).expected).astype(np.float32)
        spread = kernel * self._root
        spread *= self._root[:, None]
        spread[np.diag_indices(len(y))] += 1
        self._factor = cholesky(spread.T, lower=True, overwrite_a=True, check_finite=False)
        self.value = objective - float(np.log(self._factor.diagonal()).sum())

    @cached_property
    def _sensitivity(self) -> np.ndarray:
        lower = lapack.get_lapack_funcs("potri", [self._factor])(self._factor, lower=True)[0]
        lower[np.diag_indices(len(lower))] /= 2  # a kernel is symmetric, so the lower half stands for both
        return np.asarray(lower.T * self._root * self._root[:, None])

    def slope(self, addition: np.ndarray) -> float:
        """Its derivative as this kernel is added."""
        dual = self._dual.astype(addition.dtype)
        return float(dual @ addition @ dual / 2 - np.vdot(self._sensitivity, addition))
