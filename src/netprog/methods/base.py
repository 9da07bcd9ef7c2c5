"""What all estimators share."""

from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from netprog.errors import NetprogError
from netprog.evaluation.metrics import auc, c_index
from netprog.methods.classifiers import fit_forest
from netprog.methods.cohort import Cohort
from netprog.methods.features import columns_of
from netprog.methods.limits import check_limits
from netprog.methods.predictor import Inputs, Predictor, thirds
from netprog.network import Network
from netprog.outcome import event_and_time, labels_at


class Method(BaseEstimator):
    """After `fit`, `signature_` lists the chosen features and `predictor_` scores patients.

    Subclasses are dataclasses, whose fields are their parameters.
    """

    predictor_: Predictor
    signature_: pd.DataFrame

    def fit(self, X: pd.DataFrame, y: np.ndarray) -> Self:
        check_limits(self.get_params(deep=False))
        if len(X) != len(event_and_time(y)[0]):
            raise NetprogError(f"X has {len(X)} patients and y has {len(y)}: give one outcome for each patient.")
        self.signature_, self.predictor_ = self._learn(X, y)
        return self

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> tuple[pd.DataFrame, Predictor]:
        raise NotImplementedError

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        """One risk a patient; higher is worse."""
        check_is_fitted(self)
        return self.predictor_.risk(X)

    def score(self, X: pd.DataFrame, y: np.ndarray) -> float:
        """Harrell's C."""
        return c_index(y, self.predict(X))

    def _seed(self) -> int:
        state: Any = self.get_params(deep=False).get("random_state", 0)
        return int(state) if isinstance(state, Integral) else int(check_random_state(state).randint(2**31))


class TwoClassMethod(Method):
    """Learns from good and poor labels in three steps, which the pipelines also call one by one.

    `rank` is the costly one. It must not read the `cheap_parameters`, so tuning can change them without it.
    """

    cheap_parameters: ClassVar[tuple[str, ...]] = ("n_genes", "n_trees")
    uses_all_layers: ClassVar[bool] = False
    horizon_years: float
    n_genes: int
    n_trees: int

    def cohort(self, X: pd.DataFrame, labels: np.ndarray) -> Cohort:
        network = self.get_params(deep=False).get("network", False)
        if network is not False and not isinstance(network, Network):
            raise NetprogError(f"{type(self).__name__} needs a network: pass network=study.network.")
        return Cohort.build(X, labels, self.horizon_years, network or None, self.uses_all_layers)

    def rank(self, cohort: Cohort) -> pd.DataFrame:
        """Genes as the index, best first, with a `score` and whatever else the method adds."""
        raise NotImplementedError

    def select(self, cohort: Cohort, ranking: pd.DataFrame) -> pd.DataFrame:
        return cohort.signature(ranking.head(self.n_genes))

    def train(self, cohort: Cohort, signature: pd.DataFrame) -> Predictor:
        values = cohort.take(columns_of(signature))
        inputs = self._inputs(columns_of(signature), values)
        forest, risks = fit_forest(inputs.transform(values), cohort.poor, self.n_trees, self._seed())
        return Predictor(inputs, forest, thirds(risks), self.horizon_years)

    def _inputs(self, columns: pd.MultiIndex, values: np.ndarray) -> Inputs:
        return Inputs.learn(columns, values)

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> tuple[pd.DataFrame, Predictor]:
        cohort = self.cohort(X, labels_at(y, self.horizon_years))
        signature = self.select(cohort, self.rank(cohort))
        return signature, self.train(cohort, signature)

    def score(self, X: pd.DataFrame, y: np.ndarray) -> float:
        """The AUC at the horizon, on labelled patients."""
        return auc(y, self.predict(X), self.horizon_years)


def by_score(scores: Any, genes: pd.Index, **more: Any) -> pd.DataFrame:
    """A ranking, best first. The further columns break ties."""
    table = pd.DataFrame({"score": scores, **more}, index=genes)
    return table.sort_values(list(table), ascending=False, kind="stable")
