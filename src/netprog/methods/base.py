"""What all estimators share."""

import inspect
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from netprog.core.cohorts import cohorts_of, stratified
from netprog.core.errors import NetprogError
from netprog.core.features import columns_of
from netprog.core.network import Network
from netprog.core.outcome import event_and_time, labels_at
from netprog.core.parameters import check_limits
from netprog.methods.steps.classifiers import fit_forest
from netprog.methods.steps.cohort import Cohort
from netprog.models.cohort_scales import CohortScales
from netprog.models.predictor import Inputs, Predictor, thirds
from netprog.stats.metrics import auc, c_index


class Method(BaseEstimator):
    """After `fit`, `signature_` lists the chosen features and `predictor_` scores patients.

    Subclasses are marked `@estimator`, and their fields are their parameters.
    """

    paper: ClassVar[str] = ""  # for the report to cite
    about_signature: ClassVar[str] = ""  # for the report, where the signature is not the whole model
    predictor_: Predictor
    signature_: pd.DataFrame
    columns_: pd.MultiIndex
    scales_: CohortScales | None  # where it was fitted on a pool

    @classmethod
    def needs_network(cls) -> bool:
        """Whether it chooses among the network's genes only."""
        return False

    @classmethod
    def check_together(cls, section: Mapping[str, Any]) -> None:
        """Refuse, before a run starts, parameters that are each within their limits but cannot go together."""

    def fit(self, X: pd.DataFrame, y: np.ndarray) -> Self:
        """Learn from X, with (layer, feature) columns as in `study.X`, and from y, with an event and a time in days."""
        check_limits(type(self), self.get_params(deep=False))
        if len(X) != len(event_and_time(y)[0]):
            raise NetprogError(f"X has {len(X)} patients and y has {len(y)}: give one outcome for each patient.")
        self.scales_ = None if cohorts_of(X.index) is None else CohortScales.learn(X)
        self.signature_, predictor = self._learn(self.scales_(X) if self.scales_ else X, stratified(y, X.index))
        self.predictor_, self.columns_ = predictor.for_cohort(y), X.columns
        return self

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> tuple[pd.DataFrame, Predictor]:
        raise NotImplementedError

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        """One risk a patient; higher is worse."""
        check_is_fitted(self)
        if self.scales_ and cohorts_of(X.index) is not None:  # a pool's cohorts are known to lack each other's genes
            return self.predictor_.risk(self.scales_(X))
        self.predictor_.check(X)
        return self.predictor_.risk(X)

    def score(self, X: pd.DataFrame, y: np.ndarray) -> float:
        """Harrell's C."""
        return c_index(stratified(y, X.index), self.predict(X))

    def _seed(self) -> int:
        state = self.get_params(deep=False).get("random_state", 0)
        return int(state) if isinstance(state, Integral) else int(check_random_state(state).randint(2**31))


class TwoClassMethod(Method):
    """Learns from good and poor labels in three steps, which the pipelines also call one by one.

    `rank` is the costly one. It must not read the `cheap_parameters`, so tuning can change them without it.
    """

    cheap_parameters: ClassVar[tuple[str, ...]] = ("n_genes", "n_trees")
    tuning_grid: ClassVar[Mapping[str, Sequence[float]]] = {}  # what `evaluation.tune` searches by default
    uses_all_layers: ClassVar[bool] = False
    horizon_years: float
    n_genes: int
    n_trees: int

    @classmethod
    def needs_network(cls) -> bool:
        return "network" in inspect.signature(cls).parameters

    def cohort(self, X: pd.DataFrame, labels: np.ndarray) -> Cohort:
        network = self._network if self.needs_network() else None
        return Cohort.build(X, labels, self.horizon_years, network, self.uses_all_layers)

    @property
    def _network(self) -> Network:
        network = self.get_params(deep=False).get("network")
        if not isinstance(network, Network):
            raise NetprogError(f"{type(self).__name__} needs a network: pass network=study.network.")
        return network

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
        return auc(stratified(y, X.index), self.predict(X), self.horizon_years)


def by_score(scores: ArrayLike, genes: pd.Index, **more: ArrayLike) -> pd.DataFrame:
    """A ranking, best first. The further columns break ties."""
    table = pd.DataFrame({"score": scores, **more}, index=genes)
    return table.sort_values(list(table), ascending=False, kind="stable")
