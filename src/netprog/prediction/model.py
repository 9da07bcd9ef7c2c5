"""A fitted method with what it must know to be applied elsewhere."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from netprog.methods.features import DERIVED, aligned, column_blocks, moments
from netprog.methods.fingerprints import fingerprints
from netprog.methods.predictor import Predictor
from netprog.study.genes import GeneNames
from netprog.study.study import CLINICAL, Study


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    method: str
    predictor: Predictor
    signature: pd.DataFrame
    endpoint: str | None
    horizon_years: float
    study: str
    simulated: bool
    mrna_scale: str | None
    reference: pd.DataFrame  # each gene's mean and sd in the training study, by (layer, feature)
    gene_names: GeneNames  # so that a new study's genes are named as the training study's were
    trained_on: np.ndarray  # fingerprints, to keep training patients out of a validation

    @classmethod
    def of(cls, method: str, predictor: Predictor, signature: pd.DataFrame, study: Study, horizon_years: float) -> Self:
        inputs = predictor.inputs
        columns = inputs.columns if inputs.context is None else inputs.context
        columns = columns[~columns.get_level_values(0).isin([CLINICAL, "mutation"]) & ~columns.isin(DERIVED)]
        blocks = [moments(aligned(study.X, columns[block]))[1:] for block in column_blocks(len(study.X), len(columns))]
        reference = pd.DataFrame(np.concatenate(blocks, axis=1).T, columns, ["mean", "sd"])
        return cls(
            method, predictor, signature, study.endpoint, horizon_years, study.name, study.simulated, study.mrna_scale,
            reference, study.gene_names, np.setdiff1d(fingerprints(study.X), 0),
        )  # fmt: skip

    @classmethod
    def from_estimator(cls, estimator: Any, study: Study, horizon_years: float = 2) -> Self:
        """`study` is what it was fitted on. `horizon_years` is for the AUC of a model without a horizon of its own."""
        predictor = estimator.predictor_
        horizon = predictor.horizon_years or horizon_years
        return cls.of(type(estimator).__name__, predictor, estimator.signature_, study, horizon)

    @property
    def covariates(self) -> list[str]:
        """The clinical columns to read from a new study."""
        names = [
            column[1] for column in self.predictor.inputs.columns if column[0] == CLINICAL and column not in DERIVED
        ]
        return list(dict.fromkeys("sex" if name == "sex_code" else name.partition("=")[0] for name in names))

    def apply(self, study: Study, **options: Any) -> Any:
        """Score a study's patients; see `netprog.prediction.apply.apply_model`."""
        from netprog.prediction.apply import apply_model

        return apply_model(self, study, **options)

    def __repr__(self) -> str:
        return f"Model({self.method} for {self.endpoint}, trained on {self.study})"
