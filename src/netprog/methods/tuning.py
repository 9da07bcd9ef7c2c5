"""Choosing a two-class method's parameters inside the training data."""

from collections.abc import Mapping, Sequence
from dataclasses import field

import numpy as np
import pandas as pd
import sklearn
from sklearn.base import clone

from netprog.core.errors import NetprogError
from netprog.core.outcome import UNLABELLED, labels_at, require_classes
from netprog.core.parameters import check_limits, parameter
from netprog.methods.base import Method, TwoClassMethod
from netprog.methods.declare import SEED, estimator
from netprog.models.predictor import Predictor
from netprog.stats.metrics import auc

INNER_FOLDS = parameter(3, "The folds that tuning makes inside each training set.", ge=2, le=20)


@estimator
class Tuned(Method):
    """Picks the point of `grid` with the best inner AUC, then refits with it.

    Unlike `GridSearchCV`, it ranks the genes once for all points that differ only in the estimator's
    `cheap_parameters`. After `fit`, `results_` has each point's AUC and `best_params_` the winner.

    Examples
    --------
    >>> method = netprog.Tuned(netprog.DiffGene(n_trees=20), {"n_genes": [5, 20]}).fit(study.X, study.y)
    >>> method.results_["n_genes"].tolist()
    [5, 20]
    """

    estimator: TwoClassMethod = field(metadata={"meaning": "The two-class method to tune.", "limits": {}})
    grid: Mapping[str, Sequence[object]] = field(metadata={"meaning": "The values to try, by parameter.", "limits": {}})
    folds: int = INNER_FOLDS
    random_state: int | None = SEED

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> tuple[pd.DataFrame, Predictor]:
        horizon, points = self.estimator.horizon_years, list(sklearn.model_selection.ParameterGrid(self.grid))
        for point in points:
            check_limits(type(self.estimator), point)
        labels = labels_at(y, horizon)
        require_classes(labels, max(self.folds, 5), horizon)
        rows, scores = np.flatnonzero(labels != UNLABELLED), []
        folds = sklearn.model_selection.StratifiedKFold(self.folds, shuffle=True, random_state=self._seed())
        for _, inner in folds.split(rows, labels[rows]):
            test = rows[inner]
            cohort = self.estimator.cohort(X, np.where(np.isin(range(len(y)), test), UNLABELLED, labels))
            rankings: dict[str, pd.DataFrame] = {}
            for point in points:
                model = clone(self.estimator).set_params(**point)
                costly = repr({name: value for name, value in point.items() if name not in model.cheap_parameters})
                try:
                    if costly not in rankings:
                        rankings[costly] = model.rank(cohort)
                    predictor = model.train(cohort, model.select(cohort, rankings[costly]))
                    scores.append(auc(y[test], predictor.risk(X.iloc[test]), horizon))
                except NetprogError:  # such as an empty consensus: that point just cannot win
                    scores.append(np.nan)
        merit = np.reshape(scores, (self.folds, -1)).mean(axis=0)
        self.results_ = pd.DataFrame(points).assign(auc=merit)
        self.best_params_ = points[np.nan_to_num(merit, nan=-1).argmax()]
        best = clone(self.estimator).set_params(**self.best_params_).fit(X, y)
        return best.signature_, best.predictor_
