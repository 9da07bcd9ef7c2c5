"""Turning published z-scores, which are of one gene at a time, into weights like a ridge's.

Genes that move together repeat one z-score many times over, where a ridge would share one weight among them. Which
genes do is learnt from the atlas's other cohorts, without their outcomes.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.utils.extmath import randomized_svd

from netprog.models.damping import Damping
from netprog.models.terms import Term

_AXES = 50
_HALVING_VARIANCE = 20  # an axis with the variance of this many genes keeps half of its weight
_MOST_PATIENTS_HEEDED, _PATIENTS_IN_DOUBT = 300, 400


class Loadings(NamedTuple):
    """Of one cohort."""

    places: np.ndarray  # of its genes in the atlas
    correlations: np.ndarray  # of each gene with each of its damped components
    weight: float

    @classmethod
    def of(cls, genes: Term, damping: Damping, places: np.ndarray) -> Self:
        patients = len(genes.values)
        leading = slice(patients // 3)
        correlations = genes.against(damping.components[:, leading] * np.sqrt(damping.kept[leading] / patients))
        return cls(places, correlations.astype(np.float32), float(np.sqrt(min(patients, _MOST_PATIENTS_HEEDED))))


class CoExpression(NamedTuple):
    """The leading axes of the cohorts' mean correlation between genes."""

    axes: np.ndarray
    variances: np.ndarray

    @classmethod
    def of(cls, cohorts: Sequence[Loadings], genes: int) -> Self:
        blocks, evidence = [], np.full(genes, np.sqrt(_PATIENTS_IN_DOUBT), np.float32)
        for places, correlations, weight in cohorts:
            block = np.zeros((genes, correlations.shape[1]), np.float32)
            block[places] = np.sqrt(weight) * correlations
            blocks.append(block)
            evidence[places] += weight
        axes, strengths, _ = randomized_svd(np.hstack(blocks) / np.sqrt(evidence)[:, None], _AXES, random_state=0)
        return cls(axes, strengths**2)

    def damped(self, scores: pd.Series, places: np.ndarray) -> pd.Series:
        centred, axes = scores - scores.mean(), self.axes[places]
        removed = self.variances / (self.variances + _HALVING_VARIANCE)
        return centred - axes @ (removed * (centred.to_numpy() @ axes))
