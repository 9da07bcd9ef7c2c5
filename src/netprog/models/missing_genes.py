"""Making up for the genes that a patient lacks.

Taken at their mean, they add nothing: a Cox model's risks then crowd together, and everyone's survival looks average.
"""

from dataclasses import dataclass, field, fields, replace

import numpy as np
import pandas as pd

from netprog.core.features import aligned, patient_blocks
from netprog.models.coverage import Covariation
from netprog.models.heads import Linear
from netprog.models.predictor import Inputs, Predictor
from netprog.models.trained import Trained

MADE_UP = "To make up for missing genes"
_LEAST_STRETCH = 1.1  # the training patients had a few gaps too


@dataclass(frozen=True, eq=False)
class Stretched(Inputs):
    """A patient's measured genes also stand for the others, as far as they did in training. It is never stored."""

    covariation: Covariation = field(kw_only=True)

    def factors(self, X: pd.DataFrame) -> np.ndarray:
        """By patient, from that patient's own gaps."""
        slope = self.covariation.slope(~np.isnan(aligned(X, self.columns[self._is_gene])))
        return np.where(slope >= _LEAST_STRETCH, slope, 1)

    def __call__(self, X: pd.DataFrame) -> np.ndarray:
        values = super().__call__(X)
        values[:, self._is_gene] *= self.factors(X)[:, None]
        return values

    @property
    def _is_gene(self) -> np.ndarray:
        return np.asarray(self.columns.get_level_values(0) == "mrna")


def making_up(model: Trained, X: pd.DataFrame) -> tuple[Predictor, list[str]]:
    """The predictor for these patients, and what to say of it.

    A panel has its own rule, and a pool's weights were fitted on cohorts that lack each other's genes.
    """
    predictor, head, inputs = model.predictor, model.predictor.head, model.predictor.inputs
    covariation = (model.covariation or {}).get("mrna")
    has_genes = "mrna" in inputs.columns.unique(0)
    if covariation is None or not has_genes or not isinstance(head, Linear) or head.by_cohort or inputs.relative:
        return predictor, []
    stretched = Stretched(*(getattr(inputs, item.name) for item in fields(Inputs)), covariation=covariation)
    factors = np.concatenate([stretched.factors(block) for block in patient_blocks(X)])
    if (factors == 1).all():
        return predictor, []
    note = f"{MADE_UP}, the others' part in the risk was multiplied by up to {factors.max():.1f}."
    return replace(predictor, inputs=stretched), [note]
