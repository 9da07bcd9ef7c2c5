"""Other cohorts' gene weights, as scores of one study's patients."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from netprog.models.borrowing.columns import OTHERS, SAME
from netprog.models.damping import Damping
from netprog.models.terms import Term

PRIOR = "prior"
EFFECTS = {SAME: 0.25, OTHERS: 0.12, PRIOR: 0.2}  # the expected log hazard ratio for one standard deviation


@dataclass(frozen=True, eq=False)
class Guides:
    """The arrays have a column for each guide."""

    names: list[str]
    weights: np.ndarray  # on the genes' z-scores
    scores: np.ndarray  # by patient, each of unit variance

    @classmethod
    def of(cls, borrowed: Mapping[str, np.ndarray], genes: Term, damping: Damping) -> Self:
        """A gene counts as far as it varies in this study, and the study's leading components are damped."""
        weights = np.reshape(list(borrowed.values()), (len(borrowed), len(genes.shares))).T * genes.shares[:, None]
        weights -= genes.weights_of(damping.excess_of(genes.times(weights)))
        scores = genes.times(weights)
        return cls(list(borrowed), weights / scores.std(axis=0), scores / scores.std(axis=0))

    @classmethod
    def none(cls, patients: int) -> Self:
        return cls([], np.zeros((0, 0)), np.zeros((patients, 0)))

    @property
    def effects(self) -> np.ndarray:
        return np.array([EFFECTS[name] for name in self.names])
