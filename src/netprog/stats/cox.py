"""Ridge Cox regression in its kernel form, with Breslow's handling of ties."""

import numpy as np
from scipy.linalg import cholesky, solve_triangular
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

    def __init__(self, y: np.ndarray) -> None:
        self.event, time = event_and_time(y)
        self.cohort, self.place = np.zeros((2, len(y)), int)
        strata = strata_of(y)
        for number, rows in enumerate(strata.values()):
            self.cohort[rows], self.place[rows] = number, np.unique(time[rows], return_inverse=True)[1]
        self._shape = len(strata), self.place.max() + 1
        self._cell = self.cohort * self._shape[1] + self.place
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
        self._expected = self._relative * sets.so_far(self._steps)
        self.hazard = sets.so_far(self._steps) * np.exp(-risk.max())  # the baseline's, up to each patient's time
        self.gradient = sets.event - self._expected

    def curvature(self, vector: np.ndarray) -> np.ndarray:
        """Minus the Hessian, times a vector."""
        means = self._sets.from_then_on(self._relative * vector) / self._at_risk
        return np.asarray(self._expected * vector - self._relative * self._sets.so_far(self._steps * means))

    def log_determinant(self, kernel: np.ndarray) -> float:
        """Of I + HK. Minus the Hessian, H, is a diagonal less a part whose rank is the number of event times."""
        sets, root = self._sets, np.sqrt(np.maximum(self._expected, 1e-12))
        cohort, place = np.nonzero(sets.deaths)
        at_risk = (sets.cohort == cohort[:, None]) & (sets.place >= place[:, None])
        weight = np.sqrt(sets.deaths[cohort, place]) / self._at_risk[cohort, place]
        low_rank = at_risk * np.outer(weight, self._relative / root)

        with_diagonal = kernel * root.astype(np.float32) * root.astype(np.float32)[:, None]
        with_diagonal[np.diag_indices(len(kernel))] += 1
        factor = cholesky(with_diagonal.T, lower=True, overwrite_a=True, check_finite=False)
        solved = solve_triangular(factor, low_rank.T.astype(np.float32), lower=True, check_finite=False)
        rest = np.eye(len(low_rank)) - low_rank @ low_rank.T + solved.T @ solved
        return float(2 * np.log(factor.diagonal()).sum() + np.linalg.slogdet(rest)[1])


def on_one_clock(y: np.ndarray) -> np.ndarray:
    """For a library that knows no strata: a pool's times as each cohort's own cumulative hazard, which evens them."""
    if len(strata_of(y)) == 1:
        return plain_outcome(y)
    # Whoever was censored has outlived those who died at the same cumulative hazard.
    return make_outcome(y["event"], PartialLikelihood(y, np.zeros(len(y))).hazard + np.where(y["event"], 1e-6, 2e-6))


def fit_kernel_cox(kernel: np.ndarray, y: np.ndarray, offset: np.ndarray) -> tuple[np.ndarray, float]:
    """The `a` that maximises the likelihood of the risks `kernel @ a + offset` less a'Ka / 2, and that maximum."""

    def times_kernel(vector: np.ndarray) -> np.ndarray:
        return (kernel @ vector.astype(kernel.dtype)).astype(float)

    dual, fitted = np.zeros((2, len(y)))
    sets = RiskSets(y)
    likelihood = PartialLikelihood(sets, offset)
    objective = likelihood.value
    for _ in range(50):

        def newton_matrix(vector: np.ndarray, at: PartialLikelihood = likelihood) -> np.ndarray:
            return vector + at.curvature(times_kernel(vector))

        system = LinearOperator(kernel.shape, newton_matrix, dtype=float)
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


def log_evidence(kernel: np.ndarray, y: np.ndarray, offset: np.ndarray) -> float:
    """The Laplace approximation to the marginal likelihood of a kernel."""
    dual, objective = fit_kernel_cox(kernel, y, offset)
    likelihood = PartialLikelihood(y, offset + kernel @ dual.astype(kernel.dtype))
    return objective - likelihood.log_determinant(kernel) / 2
