"""What a model stores, which is all that checking and scoring new patients need."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from netprog.core.gene_names import GeneNames
from netprog.core.study import Preparation, Study
from netprog.models.borrowing.columns import Columns
from netprog.models.coverage import Covariation
from netprog.models.predictor import Predictor
from netprog.models.submodels import Submodel
from netprog.models.training_patients import Sketches


@dataclass(frozen=True, eq=False, repr=False)
class Trained:
    """`Model` explains the fields."""

    method: str
    predictor: Predictor
    signature: pd.DataFrame
    endpoint: str | None
    horizon_years: float
    study: str
    simulated: bool
    mrna_scale: str | None
    reference: pd.DataFrame
    gene_names: GeneNames
    trained_on: np.ndarray
    preparation: Preparation | None
    # Format 1 has none of these.
    covariation: dict[str, Covariation] | None = None
    submodels: dict[str, Submodel] = field(default_factory=dict)
    features: pd.MultiIndex | None = None
    sketches: list[Sketches] = field(default_factory=list)
    pathways: pd.DataFrame | None = None
    platform: pd.DataFrame | None = None
    borrowed: Columns | None = None
    cancer: str | None = None
    id_stems: list[str] = field(default_factory=list)

    def lenders(self, study: Study) -> list[str]:
        """The borrowed cohorts that have any of the study's patients."""
        return [] if self.borrowed is None else list(self.borrowed.lenders(study, surely=True))

    def __repr__(self) -> str:
        return f"Model({self.method} for {self.endpoint}, trained on {self.study})"
