"""Recognising a cohort's patients by whether each of its variable genes is above the cohort's median.

No change of names, rounding or scale alters that, and no value need be stored.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from netprog.core.storable import storable

PROBES = 2048  # stored, so that a gene panel still has enough of them
LEAST_PROBES = 100
_MOST_PROBES = 512  # compared
_PATIENTS_FOR_MEDIANS = 200
_CANDIDATE = 0.5


def signs_of(values: np.ndarray) -> np.ndarray:
    """Patients x genes: 1 above the median, -1 below it, and 0 at it or where missing."""
    ordered = np.sort(values[:: 1 + len(values) // _PATIENTS_FOR_MEDIANS].T, axis=1)
    counts, genes = (~np.isnan(ordered)).sum(axis=1), np.arange(len(ordered))
    medians = (ordered[genes, (counts - 1) // 2] + ordered[genes, counts // 2]) / 2
    return (values > medians).astype(np.float32) - (values < medians)


@storable
@dataclass(frozen=True, eq=False)
class Signs:
    probes: np.ndarray  # places among the atlas's genes, the most variable first
    bits: np.ndarray  # a row for each patient, in no order

    @classmethod
    def of(cls, values: np.ndarray, probes: np.ndarray) -> Self:
        bits = np.packbits(signs_of(values) > 0, axis=1)
        return cls(probes.astype(np.int32), bits[np.lexsort(bits.T)])

    def compared(self, is_measured: np.ndarray) -> np.ndarray:
        """Which probes to compare with a study that measures these of the atlas's genes."""
        return np.flatnonzero(is_measured[self.probes])[:_MOST_PROBES]

    def count(self, signs: np.ndarray, compared: np.ndarray) -> int:
        """How many of these patients are in the cohort. `signs` has a column for each of the `compared` probes."""
        stored = 2 * np.unpackbits(self.bits, axis=1).take(compared, axis=1).astype(np.float32) - 1
        agreement = signs @ stored.T
        nearest = agreement.argmax(axis=1)
        candidates = agreement.max(axis=1) > _CANDIDATE * np.abs(signs).sum(axis=1)
        if not candidates.any():
            return 0
        # Strangers of one subtype agree in up to 90% of the signs, but not beyond what the cohort's others explain.
        likeness = _partial_correlation(signs[candidates], stored, nearest[candidates])
        return int((likeness > 0.4 + 3.8 / np.sqrt(len(compared))).sum())


def _partial_correlation(signs: np.ndarray, stored: np.ndarray, matches: np.ndarray) -> np.ndarray:
    """Of each row with its match, once a ridge regression on the other stored rows is taken from both."""
    patients, probes = stored.shape
    ridge = max(2 * patients, probes / 2) * np.eye(probes, dtype=np.float32)
    factor = cholesky(stored.T @ stored + ridge, lower=True, check_finite=False)
    new, old = (solve_triangular(factor, rows.T, lower=True, check_finite=False) for rows in (signs, stored[matches]))
    own, leverage, shared = (new * new).sum(axis=0), (old * old).sum(axis=0), (new * old).sum(axis=0)
    # Sherman and Morrison's formula takes the match back out of the regression.
    return np.asarray(shared / np.sqrt(leverage * ((1 - leverage) * own + shared**2)))
