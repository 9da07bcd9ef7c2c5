"""Estimators from scikit-learn and scikit-survival, made fit to be compared with netprog's."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor

from netprog.core.arrays import moments
from netprog.core.cohorts import cohorts_of
from netprog.core.outcome import (
    DAYS_PER_YEAR,
    UNLABELLED,
    labels_at,
    plain_outcome,
    require_classes,
)
from netprog.methods.base import Method
from netprog.methods.steps.cohort import LEAST_PER_CLASS
from netprog.models.cohort_scales import CohortScales
from netprog.models.predictor import thirds
from netprog.stats.cox import on_one_clock
from netprog.stats.metrics import c_index
from netprog.stats.odds import label_odds, times_odds


@dataclass(eq=False, repr=False)
class Foreign(BaseEstimator):
    """Gives an estimator the features and the outcome that it can take, and turns its answer into a risk.

    It gets the features that vary in training, with the training mean for missing values. A classifier or a plain
    regressor learns poor (1) against good (0) from the labelled patients; any other learns from event and time.
    """

    estimator: BaseEstimator
    horizon_years: float
    random_state: int

    def fit(self, X: pd.DataFrame, y: np.ndarray) -> Self:
        self.scales_ = None if cohorts_of(X.index) is None or self._wraps_a_method() else CohortScales.learn(X)
        _, mean, spread = moments((self.scales_(X) if self.scales_ else X).to_numpy(np.float32))
        self.means_ = pd.Series(mean, X.columns)[spread > 0]
        unseeded = [
            name
            for name, value in self.estimator.get_params().items()
            if name.endswith("random_state") and value is None
        ]
        self.fitted_ = clone(self.estimator).set_params(**dict.fromkeys(unseeded, self.random_state))
        features = self._features(X)
        if self._takes_labels():
            labels = labels_at(y, self.horizon_years)
            require_classes(labels, LEAST_PER_CLASS, self.horizon_years)
            self.fitted_.fit(features[labels != UNLABELLED], labels[labels != UNLABELLED])
            self.odds_ = label_odds(y, self.horizon_years)
        else:
            self.fitted_.fit(features, on_one_clock(y) if self.scales_ else plain_outcome(y))
        own = self._output(features)
        # Some survival models predict a time, where higher is better. The training patients show which.
        self.sign_ = 1 if self._takes_labels() or c_index(y, own) >= 0.5 else -1
        self.cutoffs_ = thirds(self.sign_ * own)
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.sign_ * self._output(self._features(X))

    def probability(self, X: pd.DataFrame) -> np.ndarray | None:
        """The chance of an event by the horizon, where the estimator gives one."""
        if hasattr(self.fitted_, "predict_proba"):
            return times_odds(self.predict(X), self.odds_ if self._takes_labels() else 1)
        if self.scales_:  # its times are no longer days
            return None
        with suppress(AttributeError, ValueError):  # it has no curves, was told to keep none, or they end too early
            curves = self.fitted_.predict_survival_function(self._features(X))
            return 1 - np.array([curve(self.horizon_years * DAYS_PER_YEAR) for curve in curves])
        return None

    def _parts(self) -> list[object]:
        """The estimator and those within it, as in a pipeline or a search."""
        return [self.estimator, *self.estimator.get_params().values()]

    def _wraps_a_method(self) -> bool:
        return any(isinstance(part, Method) for part in self._parts())

    def _takes_labels(self) -> bool:
        from_survival = any(type(part).__module__.startswith("sksurv") for part in self._parts())
        return is_classifier(self.estimator) or (is_regressor(self.estimator) and not from_survival)

    def _features(self, X: pd.DataFrame) -> pd.DataFrame:
        if self._wraps_a_method():  # it must see what is missing
            return X
        values = (self.scales_(X) if self.scales_ else X)[self.means_.index].to_numpy(float)
        return pd.DataFrame(np.where(np.isnan(values), self.means_, values), X.index, self.means_.index)

    def _output(self, features: pd.DataFrame) -> np.ndarray:
        if hasattr(self.fitted_, "predict_proba"):
            return np.asarray(self.fitted_.predict_proba(features)[:, 1])
        if is_classifier(self.fitted_) and hasattr(self.fitted_, "decision_function"):
            return np.asarray(self.fitted_.decision_function(features))
        return np.ravel(self.fitted_.predict(features)).astype(float)
