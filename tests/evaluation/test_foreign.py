"""Other libraries' estimators under `compare`, and the key under which a fit is cached."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import LinearSVC
from sksurv.ensemble import RandomSurvivalForest
from sksurv.linear_model import CoxnetSurvivalAnalysis, CoxPHSurvivalAnalysis, IPCRidge
from sksurv.svm import FastSurvivalSVM

from netprog import DiffGene, NetprogError, compare
from netprog.core.digest import digest


def on_mrna(last):
    return make_pipeline(FunctionTransformer(lambda X: X["mrna"]), StandardScaler(), last)


@pytest.mark.parametrize(
    ("estimator", "has_brier"),
    [
        (RandomForestClassifier(60), True),
        (make_pipeline(StandardScaler(), SelectKBest(k=40), LogisticRegression(C=0.01)), True),
        (on_mrna(LinearSVC(C=0.001)), False),
        (on_mrna(Ridge(1000)), False),
        (on_mrna(CoxPHSurvivalAnalysis(300)), True),
        (on_mrna(CoxnetSurvivalAnalysis(alphas=[0.2], l1_ratio=0.3)), False),
        (RandomSurvivalForest(30), True),
        (on_mrna(IPCRidge(1000)), False),  # these two predict a time, not a risk
        (on_mrna(FastSurvivalSVM(1e-4, rank_ratio=0.5, fit_intercept=True)), False),
        (GridSearchCV(DiffGene(n_trees=30), {"n_genes": [10, 30]}, cv=2), False),
    ],
)
def test_any_estimator_finds_the_planted_signal(other_study, estimator, has_brier):
    metrics = compare(other_study, [estimator], 2, folds=3, workers=1).metrics.set_index("metric")
    assert set(metrics["status"]) == {"ok"} and metrics["value"]["auc"] > 0.58
    assert ("brier" in metrics.index) == has_brier


def test_its_risks_are_the_estimators_own(study):
    study = replace(study, X=study.X[["mrna"]])
    found = compare(study, {"cox": CoxPHSurvivalAnalysis(50)}, 2, folds=2, workers=1).predictions
    test = study.X.index.isin(found["patient"][found["fold"] == 1])
    expected = CoxPHSurvivalAnalysis(50).fit(study.X[~test], study.y[~test]).predict(study.X[test])
    np.testing.assert_allclose(found["risk"][found["fold"] == 1], expected, rtol=1e-4)


def test_two_estimators_of_one_class_need_names(study):
    with pytest.raises(NetprogError, match="give `methods` as a dict"):
        compare(study, [Ridge(1), Ridge(2)], 2)


class Widened(DiffGene):
    def __init__(self, width=1):
        super().__init__()
        self.width = width


def times(factor):
    return FunctionTransformer(lambda X: X * factor)


@pytest.mark.parametrize(
    "make",
    [
        Widened,
        times,
        lambda n: make_pipeline(*[StandardScaler() for _ in range(40)], Ridge(n), *[times(1) for _ in range(40)]),
        lambda n: CoxnetSurvivalAnalysis(penalty_factor=np.r_[np.ones(2000), n, np.ones(2000)]),
        lambda n: GridSearchCV(Ridge(), {"alpha": np.array([None, n], object)}),
    ],
)
def test_the_cache_key_sees_every_parameter(make):
    assert digest(make(1)) == digest(make(1)) != digest(make(2))
