"""New patients are checked against the training patients."""

from dataclasses import replace
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm, rankdata
from sksurv.nonparametric import kaplan_meier_estimator
from support import noise_cohort, read, run_here, write_files

import netprog
from netprog import Model, NetprogError, NetworkCox, Study
from netprog.core.outcome import make_outcome
from netprog.evaluation import diagnostics
from netprog.evaluation.diagnostics import added_value

COVARIATES = ["size", "smoker", "sex"]


def cohort(seed, patients=60, genes=30):
    mrna, clinical = noise_cohort(patients, genes)
    rng = np.random.default_rng(seed)
    mrna[:] = mrna.mean(axis=1).to_numpy()[:, None] + rng.normal(size=mrna.shape).round(3)
    more = {"size": rng.normal(4, 1, patients).round(1), "smoker": rng.choice(["never", "former"], patients)}
    return mrna, clinical.assign(**more, sex=rng.integers(2, size=patients))


def fitted(study, method=None):
    return Model.from_estimator((method or NetworkCox()).fit(study.X, study.y), study)


@pytest.fixture
def load(tmp_path_factory):
    def load(mrna, clinical, **more):
        folder = write_files(tmp_path_factory.mktemp("new"), {"mrna.tsv": mrna, "clinical.tsv": clinical, **more})
        return netprog.load_study(folder, need_outcomes=False, covariates=COVARIATES)

    return load


@pytest.fixture
def model(load):
    return fitted(load(*cohort(1)))


def test_an_absent_covariate_is_done_without_and_named(model, load):
    mrna, clinical = cohort(2)
    found = model.apply(load(mrna, clinical.drop(columns="size")))
    assert "Scored without size." in found.summary and found.predictions["risk"].notna().all()


@pytest.mark.parametrize(("factor", "patients"), [(10, 1), (10, 60), (0.01, 60)])
def test_other_units_are_refused(model, load, factor, patients):
    mrna, clinical = cohort(2)
    with pytest.raises(NetprogError, match="covariate size"):
        model.apply(load(mrna, clinical.assign(size=clinical["size"] * factor)).rows(np.arange(patients)))


@pytest.mark.parametrize(("column", "change"), [("sex", lambda sex: sex + 1), ("smoker", lambda _: "current")])
def test_other_codes_and_levels_are_unknown(model, load, column, change):
    mrna, clinical = cohort(2)
    found = model.apply(load(mrna, clinical.assign(**{column: change(clinical[column])})))
    without = model.apply(load(mrna, clinical.drop(columns=column)))
    np.testing.assert_allclose(found.predictions["risk"], without.predictions["risk"])
    assert "taken as unknown" in found.summary


@pytest.mark.parametrize("placeholder", [np.nan, 0.0])
def test_empty_and_constant_genes_count_as_missing(model, load, placeholder):
    study = load(*cohort(2))
    study.X.loc[:, study.X.columns[study.X.columns.get_level_values(0) == "mrna"][3:]] = np.float32(placeholder)
    with pytest.raises(NetprogError, match="lacks 27 of the model's 30 mrna"):
        model.apply(study)


def test_mutations_that_match_no_gene_are_refused(study, other_study):
    X = other_study.X.copy()
    X.columns = pd.MultiIndex.from_tuples([(a, f"ENSG{b}" if a == "mutation" else b) for a, b in X.columns])
    with pytest.raises(NetprogError, match="None of the mutated genes"):
        fitted(study).apply(replace(other_study, X=X))


def test_statuses_without_times_are_scored_and_not_validated(model, load):
    mrna, clinical = cohort(2)
    found = model.apply(load(mrna, clinical.drop(columns="time_days")))
    assert found.metrics.empty and found.predictions["risk"].notna().all()


def test_an_endpoint_that_the_user_chose_is_the_one_reported(model, tmp_path):
    mrna, clinical = cohort(2)
    netprog.save(model, tmp_path / "model.npz")
    folder = write_files(tmp_path / "new", {"mrna.tsv": mrna, "clinical.tsv": clinical})
    run = run_here(
        pipeline="prediction",
        study=folder,
        model=tmp_path / "model.npz",
        storage=tmp_path,
        settings="intake.endpoint=PFI",
    )
    assert "judged on PFI, against a model of OS" in (run / "headline.txt").read_text() and len(read(run, "metrics"))


def test_training_patients_are_recognised_renamed_rounded_and_rescaled(model, load):
    mrna, clinical = cohort(1)
    names = {name: f"X{name}" for name in clinical.index}
    again = load((mrna * 1.5 + 2).round(1).rename(columns=names)[2:], clinical.rename(index=names))
    assert model.apply(again, harmonise=True).predictions["in_training"].all()


def test_strangers_with_the_same_ids_and_quantiles_are_not(load):
    def normalised(seed):
        mrna, clinical = cohort(seed)
        mrna[:] = np.linspace(4, 12, len(mrna))[rankdata(mrna, "ordinal", axis=0).astype(int) - 1]
        return load(mrna, clinical)

    model, strangers = fitted(normalised(1)), normalised(2)
    assert not model.apply(strangers).predictions["in_training"].any()
    assert not model.apply(strangers.rows(np.arange(1))).predictions["in_training"].any()


@pytest.mark.parametrize("share", [0.1, 0.3, 0.8])
def test_coverage_is_the_correlation_in_training(study, share):
    model = fitted(replace(study, X=study.X[["mrna"]]))
    values, weights = model.predictor.inputs(study.X), model.predictor.head.weights
    kept = np.random.default_rng(0).random(len(weights)) < share
    true = np.corrcoef(values @ weights, values @ (weights * kept))[0, 1]
    assert model.covariation["mrna"].coverage(kept) == pytest.approx(true, abs=0.06)


def test_half_of_the_genes_are_enough_where_they_carry_the_score(study, other_study):
    model = fitted(replace(study, X=study.X[["mrna"]]))
    half = replace(other_study, X=other_study.X[["mrna"]].iloc[:, ::2])
    assert "correlates 0." in model.apply(half).summary
    with pytest.raises(NetprogError, match="limit is 40%"):  # as in format 1
        replace(model, covariation=None).apply(half)


@pytest.mark.parametrize("compact", [True, False])
def test_harmonising_the_training_study_changes_nothing(study, compact):
    model = fitted(study, NetworkCox(compact=compact, n_features=12))
    np.testing.assert_allclose(
        model.apply(study, True).predictions["risk"], model.apply(study).predictions["risk"], atol=1e-4
    )


def test_apply_names_genes_as_the_model_does(study, other_study):
    model = fitted(study)
    lower = replace(other_study, X=other_study.X.rename(columns=str.lower, level=1))
    pd.testing.assert_frame_equal(model.apply(lower).predictions, model.apply(other_study).predictions)


def built(columns, risk, rng):
    death, contact = rng.exponential(4000 * np.exp(-risk)), rng.exponential(1200, len(risk))
    X = pd.DataFrame(columns).astype(np.float32).rename(index="P{}".format)
    return Study("built", X, make_outcome(death < contact, np.minimum(death, contact)))


def test_a_two_class_models_survival_allows_for_early_censoring():
    rng = np.random.default_rng(0)
    study = built({("mrna", f"G{n}"): rng.normal(8, 1, 1600) for n in range(20)}, np.zeros(1600), rng)
    model = fitted(study.rows(np.arange(800)), netprog.DiffGene(horizon_years=5, n_genes=10, n_trees=50))
    times, surviving = kaplan_meier_estimator(study.y["event"], study.y["time"])
    table = model.apply(study.rows(np.arange(800, 1600))).predictions
    truth = surviving[times <= 5 * 365.25][-1]
    assert table["survival_5y"].mean() == pytest.approx(truth, abs=0.06) and 1 - table["risk"].mean() < truth - 0.15


def test_direction_is_the_genes_own_and_not_its_coefficients():
    rng = np.random.default_rng(0)
    stage, noise = rng.normal(size=(2, 1500))
    columns = {("mrna", "A"): 8 + stage + 0.7 * noise, ("clinical", "burden"): stage}
    study = built(columns, 2 * stage - 0.6 * noise, rng)
    row = netprog.make_method("ridge_cox").fit(study.X, study.y).signature_.set_index("gene").loc["A"]
    assert row["coefficient"] < 0 and row["direction"] == "up"


def test_added_value_leaves_a_covariate_its_own_hazard_ratio():
    rng = np.random.default_rng(0)
    stage = rng.integers(1, 5, 900).astype(float)
    genes = {("mrna", f"G{n}"): rng.normal(8, 1, 900) for n in range(20)}
    study = built(genes | {("clinical", "stage"): stage}, np.log(2) * (stage - 2), rng)
    predictions = netprog.compare(study, ["network_cox"], 2, folds=3, workers=1).predictions
    table = added_value(predictions, study).set_index("term")
    assert table.loc["stage", "hazard_ratio"] == pytest.approx(2, abs=0.4) and "(stage-2)^2" in table.index
    assert table.loc["risk", "ci_low"] < 1 < table.loc["risk", "ci_high"]


def test_the_risks_added_value_has_a_wider_interval_than_a_fixed_scores(study):
    predictions = netprog.compare(study, ["ridge_cox"], 2, folds=3, workers=1).predictions
    with mock.patch.object(diagnostics, "INFLATION_OF_RISK", 1):
        fixed = added_value(predictions, study).set_index("term")
    table = added_value(predictions, study).set_index("term")
    widening = np.log(table["ci_high"] / table["ci_low"]) / np.log(fixed["ci_high"] / fixed["ci_low"])
    assert widening["risk"] == pytest.approx(1.5) and np.allclose(widening.drop("risk"), 1)
    assert norm.isf(table.loc["risk", "p_value"] / 2) == pytest.approx(norm.isf(fixed.loc["risk", "p_value"] / 2) / 1.5)
