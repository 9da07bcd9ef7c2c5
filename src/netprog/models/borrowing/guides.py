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
    effects: np.ndarray  # what is expected of each, before the study's outcomes are seen

    @classmethod
    def of(cls, borrowed: Mapping[str, np.ndarray], genes: Term, damping: Damping) -> Self:
        """A gene counts as far as it varies in this study, and the study's leading components are damped."""
        weights = np.reshape(list(borrowed.values()), (len(borrowed), len(genes.shares))).T * genes.shares[:, None]
        scores = genes.times(weights)
        # If its genes do not move together here, a score is a sum of noise, and nothing is expected of it.
        coherence = np.maximum(1 - (weights**2).sum(axis=0) / scores.var(axis=0), 0)
        weights -= genes.weights_of(damping.excess_of(scores))
        scores = genes.times(weights)
        effects = coherence * np.array([EFFECTS[name] for name in borrowed])
        return cls(list(borrowed), weights / scores.std(axis=0), scores / scores.std(axis=0), effects)

    @classmethod
    def none(cls, patients: int) -> Self:
        return cls([], np.zeros((0, 0)), np.zeros((patients, 0)), np.zeros(0))
