"""The papers' two classifiers."""

import warnings
from collections.abc import Sequence
from itertools import product

import numpy as np
import sklearn
from sklearn.exceptions import ConvergenceWarning

from netprog.models.heads import Layers, Trees


def fit_forest(values: np.ndarray, poor: np.ndarray, n_trees: int, seed: int) -> tuple[Trees, np.ndarray]:
    """The forest, and the patients' out-of-bag risks."""
    model = sklearn.ensemble.RandomForestClassifier(n_trees, random_state=seed).fit(values, poor)
    trees = [tree.tree_ for tree in model.estimators_]
    forest = Trees.from_fitted(trees, [tree.value[:, 0, 1] for tree in trees])
    return forest, forest.out_of_bag(values, model.estimators_samples_)


def fit_mlp(
    values: np.ndarray, poor: np.ndarray, hidden_units: Sequence[int], alphas: Sequence[float], seed: int
) -> Layers:
    """The size and penalty are chosen by 3-fold validation on these patients."""
    candidates = list(product(hidden_units, alphas))
    folds = list(sklearn.model_selection.StratifiedKFold(3, shuffle=True, random_state=seed).split(values, poor))

    def merit(candidate: tuple[int, float]) -> float:
        risks = [_mlp(values[train], poor[train], *candidate, seed).risk(values[test]) for train, test in folds]
        return sum(sklearn.metrics.roc_auc_score(poor[test], risk) for (_, test), risk in zip(folds, risks))

    return _mlp(values, poor, *(max(candidates, key=merit) if len(candidates) > 1 else candidates[0]), seed)


def _mlp(values: np.ndarray, poor: np.ndarray, hidden: int, alpha: float, seed: int) -> Layers:
    # From this penalty on, all-zero weights are the optimum and every patient would get the same risk.
    collapse = float(np.linalg.norm(values.T @ (poor - poor.mean())))
    model = sklearn.neural_network.MLPClassifier(
        [hidden], solver="lbfgs", alpha=min(alpha, collapse / 2), max_iter=60, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(values, poor)
    return Layers(model.coefs_, model.intercepts_)
