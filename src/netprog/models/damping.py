"""Damping a cohort's leading principal components.

They are mostly purity, subtype and batch. Left as they are, they take nearly all that a ridge may explain.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import eigh
from sklearn.utils.extmath import randomized_svd

from netprog.core.arrays import column_blocks
from netprog.core.parallel import one_blas_thread

_COMPONENTS = 40
_MOST_FOR_EXACT = 600  # patients
_HALVING_SHARE = 0.03  # a component with this share of the variance keeps half of it


def leading_components(kernel: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Patients x components, and their variances, largest first."""
    with one_blas_thread():
        if len(kernel) > _MOST_FOR_EXACT:
            components, variances, _ = randomized_svd(kernel, count, n_iter=3, random_state=0)
            return components, variances
        variances, components = eigh(kernel, subset_by_index=[max(len(kernel) - count, 0), len(kernel) - 1])
    return components[:, ::-1], variances[::-1]


@dataclass(frozen=True, eq=False)
class Damping:
    components: np.ndarray  # patients x components
    variances: np.ndarray
    kept: np.ndarray  # of each one's variance
    gain: float  # restores the total

    @classmethod
    def of(cls, kernel: np.ndarray) -> Self:
        components, variances = leading_components(kernel, _COMPONENTS)
        total = float(kernel.trace())
        kept = 1 / (1 + variances / total / _HALVING_SHARE)
        kept /= kept[-1]  # so that there is no step down to the components that are left alone
        return cls(components, np.maximum(variances, 1e-6 * total), kept, total / (total - variances @ (1 - kept)))

    def apply_to(self, kernel: np.ndarray) -> np.ndarray:
        """In place."""
        removed = self.components * (self.variances * (1 - self.kept))
        for rows in column_blocks(*kernel.shape):
            kernel[rows] -= removed[rows] @ self.components.T
        kernel *= np.float32(self.gain)
        return kernel

    def undamped(self, duals: np.ndarray) -> np.ndarray:
        """Weights on patients that give with the plain kernel what `duals` give with the damped one."""
        return np.asarray(self.gain * (duals - self.components * (1 - self.kept) @ (self.components.T @ duals)))

    def excess_of(self, scores: np.ndarray) -> np.ndarray:
        """Weights on patients that give with the plain kernel what damping takes from these scores."""
        return np.asarray(self.components * ((1 - np.sqrt(self.kept)) / self.variances) @ (self.components.T @ scores))
