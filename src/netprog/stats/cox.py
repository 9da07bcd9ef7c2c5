"""Ridge Cox regression in its kernel form, with Breslow's handling of ties."""

import numpy as np
from scipy.sparse.linalg import LinearOperator, gmres

from netprog.core.errors import NetprogError
from netprog.core.outcome import event_and_time
from netprog.stats.curves import from_then_on

LEAST_EVENTS = 3


def require_events(y: np.ndarray) -> None:
    if (events := event_and_time(y)[0].sum()) < LEAST_EVENTS:
        raise NetprogError(
            f"There are {events} events and a survival model needs {LEAST_EVENTS}: add patients or change "
            "`intake.endpoint`."
        )


class PartialLikelihood:
    """The log partial likelihood at given risks, and its derivatives in them, each in linear time."""

    def __init__(self, y: np.ndarray, risk: np.ndarray) -> None:
        event, time = event_and_time(y)
        self.times, self._at = np.unique(time, return_inverse=True)
        self._deaths, self._relative = np.bincount(self._at, event), np.exp(np.maximum(risk - risk.max(), -200))
        self._at_risk = from_then_on(self._at, self._relative)
        self.value = (risk - risk.max())[event].sum() - self._deaths @ np.log(self._at_risk)
        steps = np.cumsum(self._deaths / self._at_risk)
        self.baseline, self._expected = steps * np.exp(-risk.max()), self._relative * steps[self._at]
        self.gradient = event - self._expected

    def curvature(self, vector: np.ndarray) -> np.ndarray:
        """Minus the Hessian, times a vector."""
        means = from_then_on(self._at, self._relative * vector) / self._at_risk
        return self._expected * vector - self._relative * np.cumsum(self._deaths * means / self._at_risk)[self._at]


def fit_kernel_cox(kernel: np.ndarray, y: np.ndarray, offset: np.ndarray) -> tuple[np.ndarray, float]:
    """The `a` that maximises the likelihood of the risks `kernel @ a + offset` less a'Ka / 2, and that maximum."""

    def times_kernel(vector: np.ndarray) -> np.ndarray:
        return (kernel @ vector.astype(kernel.dtype)).astype(float)

    dual, fitted = np.zeros((2, len(y)))
    likelihood = PartialLikelihood(y, offset)
    objective = likelihood.value
    for _ in range(50):

        def newton_matrix(vector: np.ndarray, at: PartialLikelihood = likelihood) -> np.ndarray:
            return vector + at.curvature(times_kernel(vector))

        system = LinearOperator(kernel.shape, newton_matrix, dtype=float)
        step = gmres(system, likelihood.gradient - dual, rtol=1e-2, restart=60, maxiter=3)[0]
        change = times_kernel(step)
        for size in 0.5 ** np.arange(12):
            likelihood = PartialLikelihood(y, offset + fitted + size * change)
            if (reached := likelihood.value - (dual + size * step) @ (fitted + size * change) / 2) >= objective:
                break
        dual, fitted, gain, objective = dual + size * step, fitted + size * change, reached - objective, reached
        if gain < 1e-3:
            break
    return dual, float(objective)


def log_evidence(kernel: np.ndarray, y: np.ndarray, offset: np.ndarray) -> float:
    """The Laplace approximation to the marginal likelihood of a kernel."""
    dual, objective = fit_kernel_cox(kernel, y, offset)
    likelihood = PartialLikelihood(y, offset + kernel @ dual)
    spread = np.array([likelihood.curvature(row) for row in kernel], np.float32) + np.eye(len(y), dtype=np.float32)
    return objective - float(np.linalg.slogdet(spread)[1]) / 2
