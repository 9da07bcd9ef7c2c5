"""What every estimator promises."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sksurv.ensemble import RandomSurvivalForest
from support import factor_cohort, fits_of, random_network, small_method

import netprog
from netprog import Model, NetprogError, Tuned
from netprog.core.digest import digest
from netprog.evaluation.fits import Plan, Task, Trial
from netprog.methods.registry import METHODS
from netprog.methods.steps.classifiers import fit_forest

TRAIN, TEST = np.arange(70), np.arange(70, 90)


@pytest.fixture(scope="module", params=[*METHODS, "tuned"])
def fitted(request, study):
    if request.param == "tuned":
        method = Tuned(small_method("diff_gene", study), {"n_genes": [5, 10]})
    else:
        method = small_method(request.param, study)
    return method.fit(study.X.iloc[TRAIN], study.y[TRAIN])


def test_a_clone_is_unfitted_and_refits_alike_whatever_came_before(fitted, study, other_study):
    again = clone(fitted)
    with pytest.raises(NotFittedError):
        again.predict(study.X)
    again.fit(other_study.X.iloc[:70], other_study.y[:70])
    again.set_params(**{name: 1 for name in again.get_params() if name == "n_jobs"})
    again.fit(study.X.iloc[TRAIN].sample(frac=1, axis=1, random_state=0), study.y[TRAIN])
    pd.testing.assert_frame_equal(again.signature_, fitted.signature_)
    assert digest(again.predictor_) == digest(fitted.predictor_)


def test_the_signature_has_the_standard_columns(fitted):
    assert fitted.signature_.columns[:4].tolist() == ["gene", "layer", "score", "direction"]
    assert len(fitted.signature_) and fitted.signature_["direction"].isin(["up", "down"]).all()


def test_a_risk_depends_on_that_patient_alone(fitted, study):
    risk = fitted.predict(study.X)
    assert np.isfinite(risk).all() and np.ptp(risk) > 0
    np.testing.assert_array_equal(fitted.predict(study.X.sample(frac=1, axis=1, random_state=1)), risk)
    np.testing.assert_allclose(fitted.predict(study.X.iloc[[80]]), risk[[80]], rtol=1e-6)


def test_a_few_missing_columns_are_imputed_and_many_refused(fitted, study):
    used = fitted.predictor_.inputs.columns
    last = [column for column in used if column in study.X][-1]
    blank = study.X.copy()
    blank[last] = 0 if last[0] == "mutation" else np.nan
    np.testing.assert_allclose(fitted.predict(study.X.drop(columns=last)), fitted.predict(blank), atol=0.02)
    with pytest.raises(NetprogError, match="lacks"):
        fitted.predict(study.X.drop(columns=used, errors="ignore"))


def test_held_out_patients_change_nothing_that_was_fitted(fitted, study):
    X, y = study.X.copy(), study.y.copy()
    X.iloc[TEST[1:]] *= 3
    y[TEST] = (True, 1)
    (fit,) = fits_of(Plan("", Trial(X, y, 2, {"it": fitted}), [Task("it", TRAIN, TEST)])).values()
    assert fit.risk[0] == pytest.approx(fitted.predict(study.X.iloc[TEST])[0], abs=1e-4)
    assert set(fit.genes) <= set(fitted.signature_["gene"])


def test_save_and_load(fitted, study, tmp_path):
    netprog.save(Model.from_estimator(fitted, study), tmp_path / "model.npz")
    loaded = netprog.load_model(tmp_path / "model.npz")
    np.testing.assert_array_equal(loaded.predictor.risk(study.X), fitted.predict(study.X))
    pd.testing.assert_frame_equal(loaded.signature, fitted.signature_)


@pytest.mark.parametrize("name", ["gves", "gan_pagerank", "random_genes", "gedfn", "survival_forest"])
def test_the_seed_matters(study, name):
    a, b = (small_method(name, study, random_state=seed).fit(study.X, study.y).predict(study.X) for seed in (0, 1))
    assert (a != b).any()


def test_grid_search(study):
    search = GridSearchCV(small_method("gves_signed", study), {"n_genes": [2, 25]}, cv=2).fit(
        study.X[["mrna"]], study.y
    )
    assert search.best_score_ > 0.55


def test_stored_forests_predict_as_their_libraries_do(study):
    values, poor = study.X["mrna"].to_numpy()[:, :9], study.y["event"]
    forest, out_of_bag = fit_forest(values, poor, 40, 0)
    expected = RandomForestClassifier(40, oob_score=True, random_state=0).fit(values, poor)
    np.testing.assert_allclose(forest.risk(values), expected.predict_proba(values)[:, 1])
    np.testing.assert_allclose(out_of_bag, expected.oob_decision_function_[:, 1], atol=1e-6)


def test_the_survival_forest_is_scikit_survivals_where_its_grids_hold_every_value_and_time(study):
    X = (study.X[["mrna"]].rank(pct=True) > 0.4).astype(np.float32) + 2
    ours = small_method("survival_forest", study, time_points=len(X)).fit(X, study.y)
    inputs = ours.predictor_.inputs(X)
    theirs = RandomSurvivalForest(20, min_samples_leaf=5, random_state=0).fit(inputs, study.y)
    np.testing.assert_allclose(ours.predict(X), theirs.predict(inputs))


def test_the_survival_forests_coarse_grids_cost_little():
    train, test = factor_cohort(0, 300, 30, effect=2), factor_cohort(1, 500, 30, effect=2)
    ours = netprog.make_method("survival_forest").fit(train.X, train.y)
    theirs, again = (
        RandomSurvivalForest(100, min_samples_leaf=5, random_state=seed).fit(train.X.to_numpy(), train.y)
        for seed in (1, 2)
    )
    likeness = np.corrcoef([theirs.predict(test.X.to_numpy()), again.predict(test.X.to_numpy()), ours.predict(test.X)])
    assert likeness[0, 2] > likeness[0, 1] - 0.03  # as like theirs as theirs is like itself
    assert ours.score(test.X, test.y) > theirs.score(test.X.to_numpy(), test.y) - 0.015


def test_tuning_ranks_once_for_all_cheap_points(study, monkeypatch):
    calls, embed = [], netprog.GVES.embed
    monkeypatch.setattr(netprog.GVES, "embed", lambda self, *given: calls.append(self.ratio) or embed(self, *given))
    grid = {"ratio": [0.2, 0.3], "n_genes": [5, 10, 20], "n_trees": [5, 10]}
    tuned = Tuned(small_method("gves", study), grid, folds=2).fit(study.X, study.y)
    assert len(tuned.results_) == 12 and len(calls) == 2 * 2 + 1
    assert len(tuned.signature_) == tuned.best_params_["n_genes"]


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("gves", {"horizon_years": 0.001}, "0 poor patients.*change `horizon_years`"),
        ("gves", {"network": random_network(9, 20)}, "is in the network.*`reference` folder"),
        ("gves", {"network": None}, "needs a network"),
        ("gves", {"variant": "sined"}, "`variant` cannot be 'sined'"),
        ("gves", {"ratio": 0.001}, "raise `gves.ratio`"),
        ("gan_pagerank", {"min_hits": 3}, "lower `gan_pagerank.min_hits`"),
    ],
)
def test_dead_ends_name_what_to_change(study, name, changes, message):
    with pytest.raises(NetprogError, match=message):
        small_method(name, study, **changes).fit(study.X, study.y)


@pytest.mark.parametrize("name", ["gves", "gan_pagerank"])
def test_a_methods_own_tuning_grid_can_be_given_to_the_tuner(study, name):
    method = small_method(name, study)
    grid = {parameter: values[:1] for parameter, values in method.tuning_grid.items()}
    assert Tuned(method, grid, folds=2).fit(study.X, study.y).results_["auc"].notna().all()
