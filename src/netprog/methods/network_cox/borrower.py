"""What the estimators that learn from other cohorts share: none may be judged on what it borrowed."""

import warnings
from contextlib import nullcontext
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from netprog.core.cohorts import cohorts_of
from netprog.core.errors import NetprogError
from netprog.core.parallel import one_blas_thread
from netprog.core.parameters import shared_parameter
from netprog.methods.base import Method
from netprog.methods.network_cox.borrowing import opened
from netprog.methods.network_cox.full import Full, fit_full
from netprog.methods.network_cox.kernel import is_large
from netprog.models.atlas.atlas import SHIPPED_ATLAS, Atlas
from netprog.models.heads import cox_head
from netprog.models.predictor import Inputs, Predictor, thirds
from netprog.models.prior import Prior
from netprog.models.training_patients import refuse_known

PRIOR_WEIGHTS = shared_parameter(None, "Further gene weights from other cohorts, as `learn_prior` gives them.")
CANCER = shared_parameter(None, 'A TCGA code such as "brca": its cohorts in the atlas count most.')
ATLAS = shared_parameter(
    SHIPPED_ATLAS, "The other cohorts to borrow from: an Atlas or its file, or None to learn from the study alone."
)


class Borrower(Method):
    prior: Prior | None
    cancer: str | None
    atlas: Atlas | str | None
    atlas_: Atlas | None

    def _fit_full(self, X: pd.DataFrame, y: np.ndarray) -> Full:
        full = fit_full(X, y, opened(self.atlas), self.cancer, self.prior, self._seed())
        self.atlas_, self.variances_ = full.atlas, full.variances
        return full

    def fit(self, X: pd.DataFrame, y: np.ndarray) -> Self:
        """Learn from X, with (layer, feature) columns as in `study.X`, and from y, with an event and a time in days."""
        if self.prior:
            refuse_known(X, self.prior.barred, self.prior.sketches)
        with nullcontext() if is_large(len(X)) else one_blas_thread():
            super().fit(X, y)
        self._training = (X, y) if self.atlas_ is not None and self.atlas_.names else None
        return self

    def _predictor(self, inputs: Inputs, weights: np.ndarray, y: np.ndarray, risks: np.ndarray) -> Predictor:
        predictor = Predictor(inputs, cox_head(weights, y, risks), thirds(risks))
        return replace(predictor, barred=self.prior.barred, sketches=self.prior.sketches) if self.prior else predictor

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        """One risk a patient; higher is worse. A pool's cohort is scored without its own column of the atlas."""
        lenders = self._lenders(X, None)
        if lenders and cohorts_of(X.index) is not None:
            return self._refitted_without(lenders).predict(X)
        if lenders:
            warnings.warn(
                f"The model borrowed from these patients ({', '.join(lenders)}), so their risks cannot validate it: "
                "fit it with atlas=netprog.load_atlas().without(their_study).",
                stacklevel=2,
            )
        return super().predict(X)

    def score(self, X: pd.DataFrame, y: np.ndarray) -> float:
        """Harrell's C. If the model borrowed from these patients, it is that of the same fit without them."""
        lenders = self._lenders(X, y)
        return self._refitted_without(lenders).score(X, y) if lenders else super().score(X, y)

    def _lenders(self, X: pd.DataFrame, y: np.ndarray | None) -> dict[str, str]:
        check_is_fitted(self)
        return {} if self.atlas_ is None else self.atlas_.sharing(X, y)

    def _refitted_without(self, lenders: dict[str, str]) -> Self:
        if self._training is None or self.atlas_ is None:
            raise NetprogError(
                f"The model borrowed from these patients ({', '.join(lenders)}), which would flatter it: fit it with "
                "atlas=netprog.load_atlas().without(their_study)."
            )
        refitted: Self = clone(self).set_params(atlas=self.atlas_.less(lenders))
        return refitted.fit(*self._training)

    def __getstate__(self) -> dict[str, object]:
        """A pickle must not take the training patients along."""
        return {name: None if name == "_training" else value for name, value in super().__getstate__().items()}

    def predict_survival(self, X: pd.DataFrame, years: list[float]) -> pd.DataFrame:
        """The chance of no event by each of these years; NaN beyond the training patients' follow-up."""
        return self.predictor_.survival(self.predict(X), years, cohorts_of(X.index)).set_axis(X.index)
