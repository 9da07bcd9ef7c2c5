from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sksurv.metrics import concordance_index_censored
from statsmodels.duration.hazard_regression import PHReg
from support import PAPERS, QUICK, disguised, factor_cohort, read, run_here, small_method, write_study

import netprog
from netprog import Model, NetprogError, NetworkCox
from netprog.core.cohorts import cohorts_of, stratified
from netprog.core.outcome import make_outcome
from netprog.evaluation.diagnostics import risk_group_curves
from netprog.methods.registry import METHODS
from netprog.stats.cox import Evidence, fit_kernel_cox, refit_kernel_cox
from netprog.stats.metrics import c_index
from netprog.stats.regression import fit_cox


def sooner(study, factor):
    return replace(study, y=make_outcome(study.y["event"], study.y["time"] / factor))


@pytest.fixture(scope="module")
def both():
    return netprog.pool([factor_cohort(1), sooner(factor_cohort(2), 4)])


def test_the_likelihood_and_the_concordance_are_within_cohorts(both):
    values, cohorts = both.X.to_numpy(float)[:, :24:6], cohorts_of(both.X.index)
    y = stratified(both.y, both.X.index)
    expected = PHReg(y["time"], values, y["event"] * 1, strata=cohorts).fit()
    np.testing.assert_allclose(fit_cox(values, y).coefficients, expected.params, atol=1e-5)
    np.testing.assert_allclose(fit_cox(values, y).errors, expected.bse, atol=1e-5)
    pairs = [
        concordance_index_censored(y["event"][own], y["time"][own], values[own, 0])[1:3]
        for own in (cohorts == "cohort1", cohorts == "cohort2")
    ]
    assert c_index(y, values[:, 0]) == pytest.approx(np.sum(pairs, axis=0)[0] / np.sum(pairs))
    assert c_index(y, (cohorts == "cohort2") * 1.0) == pytest.approx(0.5)


def test_refits_solved_together_equal_those_solved_alone(both):
    rng, y = np.random.default_rng(0), stratified(both.y, both.X.index)
    values, offset, subsets = rng.normal(size=(240, 30)), rng.normal(size=240) / 4, rng.random((3, 240)) < 0.8
    kernel = values @ values.T / 60
    for rows, duals in zip(subsets, refit_kernel_cox(kernel, y, offset, subsets, np.zeros(240))):
        np.testing.assert_allclose(
            duals[rows], fit_kernel_cox(kernel[rows][:, rows], y[rows], offset[rows])[0], atol=0.01
        )
        assert not duals[~rows].any()


def test_the_evidences_slope_is_near_its_finite_difference(both):
    values = np.random.default_rng(0).normal(size=(2, 240, 30))
    (kernel, more), zero = values @ values.transpose(0, 2, 1) / 100, np.zeros(240)
    before, after = Evidence(kernel, both.y, zero), Evidence(kernel + 0.01 * more, both.y, zero)
    assert before.slope(more) == pytest.approx((after.value - before.value) / 0.01, abs=0.5)


def test_a_cohorts_scale_and_clock_change_no_risk():
    first, second = factor_cohort(1), factor_cohort(2)
    moved = replace(sooner(second, 10), X=second.X * np.linspace(0.5, 3, 600, dtype=np.float32) + 4)
    plain, other = (netprog.pool([first, own]) for own in (second, moved))
    risks = [NetworkCox().fit(own.X, own.y).predict(own.X) for own in (plain, other)]
    np.testing.assert_allclose(*risks, atol=5e-3)


def test_scales_come_from_the_training_patients_alone(both):
    method = NetworkCox().fit(both.X[::2], both.y[::2])
    held_out = both.X[1::2]
    np.testing.assert_allclose(method.predict(held_out[-1:]), method.predict(held_out)[-1:], atol=1e-5)
    # A patient of the first cohort's platform needs no cohort.
    np.testing.assert_allclose(method.predict(held_out[:1].set_axis(["new"])), method.predict(held_out)[:1], atol=1e-4)


def test_each_cohort_has_its_own_baseline_hazard(both):
    survival = (
        NetworkCox().fit(both.X, both.y).predict_survival(both.X, [1])[1].groupby(cohorts_of(both.X.index)).mean()
    )
    observed = pd.Series(~both.y["event"] | (both.y["time"] > 365)).groupby(cohorts_of(both.X.index)).mean()
    np.testing.assert_allclose(survival, observed, atol=0.08)
    assert survival["cohort1"] > survival["cohort2"] + 0.25


def test_a_gene_that_only_a_small_cohort_has_is_kept():
    large, small = factor_cohort(1, patients=200), factor_cohort(2, patients=40)
    pool = netprog.pool([replace(large, X=large.X.iloc[:, :300]), replace(small, X=small.X.iloc[:, 200:])])
    assert len(NetworkCox().fit(pool.X, pool.y).predictor_.inputs.columns) == 600


def test_a_repeated_patient_counts_once_and_a_shared_private_id_is_no_repeat():
    first, second = factor_cohort(1), factor_cohort(2)
    assert len(netprog.pool([first, second]).X) == 240
    pool = netprog.pool([first.rows(np.arange(90)), disguised(first), second])
    assert len(pool.X) == 240 and (pool.intake["reason"] == "the same patient is in cohort1").sum() == 90
    assert netprog.pool([first, disguised(first)]).X.index.equals(first.X.index)


def test_unlike_studies_are_refused():
    first = factor_cohort(1)
    with pytest.raises(NetprogError, match="cohort1 has OS, cohort2 has RFS"):
        netprog.pool([first, replace(factor_cohort(2), endpoint="RFS")])
    with pytest.raises(NetprogError, match="cohort2 has 6 patients"):
        netprog.pool([first, factor_cohort(2, patients=6)])


def test_telling_cohorts_apart_earns_nothing():
    first, second = factor_cohort(1, effect=0), sooner(factor_cohort(2, effect=0), 5)
    pool = netprog.pool([first, replace(second, X=second.X.iloc[:, 100:] + 3)])
    methods = ["network_cox", "ridge_cox", "diff_gene", LogisticRegression(C=0.01, max_iter=500)]
    metrics = netprog.compare(pool, methods, 1, folds=3, workers=1).metrics
    ranks = metrics[metrics["metric"] != "brier"]
    assert ranks["method"].nunique() == 4 and ranks["value"].between(0.38, 0.6).all()


@pytest.mark.parametrize("name", METHODS)
def test_every_method_fits_a_pool_and_gives_a_model(name, study, other_study):
    pool = netprog.pool([study, other_study.rows(np.arange(60))])
    method = small_method(name, study).fit(pool.X, pool.y)
    assert np.isfinite(method.predict(pool.X)).all()
    scored = Model.from_estimator(method, pool).apply(other_study).predictions
    assert scored["risk"].notna().all() and scored["in_training"].tolist() == [True] * 60 + [False] * 90


def test_a_run_of_two_fits_the_papers_steps_as_the_estimator_does(folders, other_folder, study, other_study, tmp_path):
    folder = run_here(study=f"{folders[0]}+{other_folder}", reference=folders[1], storage=tmp_path, settings=PAPERS)
    assert "each compared within their own cohort" in (folder / "headline.txt").read_text()
    pool = netprog.pool([study, other_study])
    expected = netprog.GVES(network=study.network, n_genes=20, n_trees=20).fit(pool.X, pool.y).signature_
    assert read(folder, "signature_gves")["gene"].tolist() == expected["gene"].tolist()


def test_a_run_of_three_leaves_each_cohort_out(folders, tmp_path):
    studies = [str(write_study(tmp_path, factor_cohort(seed, patients=60))) for seed in (1, 2, 3)]
    given = {"study": studies, "reference": folders[1], "storage": tmp_path, "settings": f"{QUICK},evaluation.folds=10"}
    folder = run_here(intake={"exclude": ["cohort2 :: P7"]}, **given)
    splits = read(folder, "splits")
    assert splits.groupby("fold")["patient"].agg(lambda ids: set(cohorts_of(pd.Index(ids)))).tolist() == [
        {"cohort1"}, {"cohort2"}, {"cohort3"},
    ]  # fmt: skip
    mean = read(folder, "cohort_metrics").query("method == 'network_cox' and metric == 'c_index'")["value"].mean()
    assert f"of {mean:.2f} (" in (told := (folder / "headline.txt").read_text())
    assert "leave-one-cohort-out validation, as the mean of 3 cohorts with 179 patients" in told
    with pytest.raises(NetprogError, match="3 of the studies have the patient 'P7'"):
        run_here(intake={"exclude": ["P7"]}, **given)


def test_a_covariate_that_tells_cohorts_apart_does_not_part_the_curves():
    rng, studies = np.random.default_rng(0), []
    for seed, older in ((1, 0), (2, 3)):
        study = factor_cohort(seed, patients=200, genes=10, effect=0)
        X = study.X.copy()
        X["clinical", "size"] = (rng.normal(size=200) + 3 * older).astype(np.float32)
        days = study.y["time"] / np.exp(0.2 * X["clinical", "size"].to_numpy())
        studies.append(replace(study, X=X, y=make_outcome(study.y["event"], days)))
    pool = netprog.pool(studies)
    predictions = netprog.compare(pool, ["clinical_cox"], 0.5, folds=2, workers=1).predictions
    curves = risk_group_curves(predictions, pool).query("days <= 180").groupby("risk_group")["survival"].min()
    assert 0 < curves["low"] - curves["high"] < 0.25
