"""Many models and signatures on many cohorts."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import zscore
from sksurv.metrics import concordance_index_censored
from support import command, read, run_here, write_files

import netprog
from netprog import Model, NetprogError, Signature
from netprog.reading.simulate import write_simulation
from netprog.report.validation_headline import validation_headline


@pytest.fixture(scope="module")
def model(study):
    return Model.from_estimator(netprog.NetworkCox().fit(study.X, study.y), study)


@pytest.fixture(scope="module")
def weights(model):
    return model.signature.query("layer == 'mrna'").set_index("gene")["coefficient"]


@pytest.fixture(scope="module")
def third_folder(tmp_path_factory):
    folder = write_simulation(tmp_path_factory.mktemp("third"), patients=120, genes=240, seed=2)[0]
    return folder.rename(folder.with_name("third"))


@pytest.fixture(scope="module")
def array_study(third_folder, folders):
    """Another platform: mRNA and age alone, on another scale."""
    study = netprog.load_study(third_folder, folders[1], covariates=["age"])
    X = study.X[["mrna", "clinical"]].copy()
    X["mrna"] = X["mrna"] / 3 - 2
    return replace(study, X=X, name="array")


def figures(found, cohort, model):
    return found.metrics.query("cohort == @cohort and model == @model").set_index(["part", "metric"]).sort_index()


def harrell(y, risk):
    return concordance_index_censored(y["event"], y["time"], np.asarray(risk))[0]


def test_a_model_is_judged_in_three_parts_and_pooled(model, other_study, array_study):
    found = netprog.validate([model], [other_study, array_study])
    own, table = figures(found, "simulated", "network_cox"), model.apply(other_study).predictions
    assert own.loc[("combined", "c_index"), "value"] == pytest.approx(harrell(other_study.y, table["risk"]))
    genes = table["risk"] - table["part_clinical"]
    assert own.loc[("genes", "c_index"), "value"] == pytest.approx(harrell(other_study.y, genes), abs=1e-3)
    assert own.loc[("combined", "delta_c"), "status"] == "ok"
    # The array lacks stage, so the genes are measured against the cohort's own covariates.
    assert figures(found, "array", "network_cox").loc[("combined", "delta_c"), "status"].startswith("cross-validated")
    assert figures(found, "pooled", "network_cox").loc[("genes", "c_index"), "cohorts"] == 2
    assert set(found.metrics["model"]) == {"network_cox", "proliferation", "random"}
    assert found.metrics[found.metrics["value"].isna()]["status"].ne("ok").all()


def test_the_adapted_model_scores_one_patient_and_is_recalibrated(model, array_study, tmp_path):
    hastened = array_study.y.copy()
    hastened["time"] /= 3
    cohort = replace(array_study, y=hastened)
    found = netprog.validate([model], [cohort])
    assert "Harmonised mrna" in found.cohorts["notes"][0]
    assert figures(found, "array", "network_cox").loc[("combined", "observed_over_expected"), "ci_low"] > 1.1
    netprog.save(found.adapted["network_cox_array"], tmp_path / "adapted.npz")
    adapted, together = netprog.load_model(tmp_path / "adapted.npz"), model.apply(cohort, True).predictions
    assert adapted.apply(cohort.rows(np.array([7]))).predictions["risk"][0] == pytest.approx(together["risk"][7])
    again = adapted.apply(cohort)
    assert again.predictions["survival_1y"].mean() < together["survival_1y"].mean() - 0.1 and again.metrics.empty


def test_a_signature_is_the_sum_of_the_z_scores_that_the_cohort_has(weights, other_study):
    signature = Signature("mine", pd.concat([weights, pd.Series({"ABSENT": 9.0})]))
    own = figures(netprog.validate([signature], [other_study]), "simulated", "mine")
    values = other_study.X["mrna"][weights.index].dropna()
    y = other_study.y[other_study.X.index.isin(values.index)]
    assert own.loc[("genes", "c_index"), "value"] == pytest.approx(harrell(y, zscore(values.to_numpy()) @ weights))
    assert own.loc[("genes", "coverage"), "value"] == len(weights) / (len(weights) + 1)
    assert own.loc[("clinical", "c_index"), "status"] == "cross-validated within the cohort"


def test_a_bare_signature_never_learns_from_the_cohort_that_judges_it(weights, study, other_study):
    bare = Signature("bare", weights * np.nan)
    assert figures(netprog.validate([bare], [other_study]), "simulated", "bare")["value"].isna().all()
    found = netprog.validate([bare], [other_study, replace(study, name="same")], train=study)
    assert figures(found, "simulated", "bare").loc[("genes", "c_index"), "ci_low"] > 0.5
    assert "who trained it" in figures(found, "same", "bare").loc[("genes", "c_index"), "status"]


def test_shuffled_outcomes_give_no_part_a_lead(weights, other_study):
    rng, signature = np.random.default_rng(0), Signature("mine", weights)
    shuffled = [replace(other_study, y=rng.permutation(other_study.y)) for _ in range(8)]
    found = netprog.validate([signature], shuffled).metrics.query("metric == 'c_index' and cohort != 'pooled'")
    assert found.dropna(subset="value").groupby(["model", "part"])["value"].mean().max() < 0.53


def test_repeated_cohorts_and_other_endpoints_are_not_pooled(model, other_study, array_study):
    copy = replace(other_study, name="copy", X=other_study.X.rename(index="x{}".format))
    found = netprog.validate([model], [other_study, copy, replace(array_study, endpoint="RFS")])
    assert found.cohorts.query("model == 'network_cox'")["pooled"].tolist() == [True, False, False]
    own = figures(found, "array", "network_cox")
    assert own.loc[("genes", "c_index"), "status"] == "judged on RFS, against a model of OS"
    assert "brier" not in own.index.unique("metric")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("gene\tweight / A\t0.5 / B\t-2", [0.5, -2]),
        ("Table S1 /  / Symbol;Coefficient / A;0,5 / B;-2", [0.5, -2]),
        ("Gene,Direction / A,Up / B,down", [1, -1]),
        ("gene,,weight, / A,,0.5, / B,,-2, / Total,,-1.5,", [0.5, -2]),
        ("gene / A / B", [np.nan] * 2),
        ("A / B", [np.nan] * 2),
    ],
)
def test_signature_files(tmp_path, text, expected):
    signature = netprog.load_signature(write_files(tmp_path, {"my.list.txt": text}) / "my.list.txt")
    assert signature.name == "my.list" and signature.weights.index.tolist() == ["A", "B"]
    np.testing.assert_array_equal(signature.weights, expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gene,weight / A,1 / B,", "no weight"),
        ("gene,direction / A,up / B,sideways", "gene 'B'.*neither up nor down"),
        ("gene,HR / A,1.5 / B,0.7", "call the column weight"),
        ("gene,weight / A,1 / A,2", "more than one weight"),
        ("A,1 / B,2", "no column `gene`"),
    ],
)
def test_faulty_signature_files(tmp_path, text, message):
    with pytest.raises(NetprogError, match=message):
        netprog.load_signature(write_files(tmp_path, {"bad.csv": text}) / "bad.csv")


def test_a_published_direction_is_not_turned_round_by_the_training_fold(weights, other_study):
    both = [Signature("right", weights), Signature("wrong", -weights)]
    found = netprog.compare(other_study, both, 2, folds=3, workers=1).metrics.query("metric == 'c_index'")["value"]
    assert found.iloc[0] > 0.6 and found.sum() == pytest.approx(1)


@pytest.fixture(scope="module")
def signature_file(weights, tmp_path_factory):
    return (
        write_files(tmp_path_factory.mktemp("lists"), {"My <b>List.tsv": weights.to_frame("weight")}) / "My <b>List.tsv"
    )


@pytest.fixture(scope="module")
def whole_run(folders, other_folder, signature_file, tmp_path_factory):
    return run_here(
        study=folders[0], reference=folders[1], validate=[str(other_folder)], signatures=[str(signature_file)],
        storage=tmp_path_factory.mktemp("runs"), evaluation={"methods": ["network_cox", "My <b>List"], "folds": 3},
    )  # fmt: skip


def test_a_run_validates_its_models_and_cross_validates_a_signature(whole_run):
    assert set(read(whole_run, "metrics")["method"]) == {"network_cox", "my_b_list"}
    assert set(read(whole_run, "validation")["model"]) == {"network_cox", "My <b>List", "proliferation", "random"}
    assert 'id="other_cohorts"' in (whole_run / "report.html").read_text()


def test_cohorts_have_their_own_endpoints_and_need_no_outcomes(whole_run, other_folder, third_folder, tmp_path):
    (tmp_path / "bare").mkdir()
    mrna = pd.read_csv(third_folder / "mrna.tsv", sep="\t", index_col=0)
    write_files(tmp_path / "bare", {"mrna.tsv": mrna / 3 - 2})
    cohorts = [str(folder) for folder in (other_folder, third_folder, tmp_path / "bare")]
    run = run_here(
        pipeline="validation", model=whole_run / "model_network_cox.npz", validate=cohorts, storage=tmp_path,
        settings="validation.endpoints.third=dfs",
    )  # fmt: skip
    table = read(run, "validation_cohorts").query("model == 'network_cox'").set_index("cohort")
    assert table["endpoint"][:2].tolist() == ["OS", "DFS"] and table["pooled"].tolist() == [True, False, False]
    assert "no outcomes" in table.loc["bare", "notes"]
    assert netprog.load_model(run / "adapted" / "network_cox_bare.npz").platform is not None


@pytest.fixture
def page(tab):
    yield tab
    assert not tab.faults


def test_the_command_and_its_page(whole_run, other_folder, third_folder, signature_file, tmp_path, page):
    studies = [part for study in (other_folder, third_folder, tmp_path / "gone") for part in ("--study", study)]
    judged = ["--model", whole_run / "model_network_cox.npz", "--signature", signature_file]
    done = command("netprog", "validate", *judged, *studies, "--out", tmp_path, "--params", "validation.subgroups=sex")
    assert done.returncode == 0 and "Judged on 2 of 3 cohorts" in done.stdout, done.stdout + done.stderr
    (run,) = (tmp_path / "validation").glob("2*")
    assert set(read(run, "subgroups")["variable"]) == {"stage", "age", "sex"}
    page.goto((run / "report.html").as_uri())
    assert page.locator("[data-figure]:visible .main-svg:first-child").count() == 5
    page.select_option("[data-chooses=judged]", "My <b>List")
    page.locator("[data-chooses^=cohort]:visible").select_option("third")
    assert page.locator("[data-figure]:visible .main-svg:first-child").count() == 3
    assert "My <b>List" in page.inner_text("#answer") and "gone" in page.inner_text(".failed >> nth=0")


def test_a_predictions_page_explains_each_patient_and_names_none(whole_run, other_folder, tmp_path, page):
    run = run_here(
        pipeline="prediction", model=whole_run / "model_network_cox.npz", study=other_folder, storage=tmp_path
    )
    predictions, parts = read(run, "predictions"), read(run, "contributions")
    totals = parts[parts["kind"].isin(["layer", "covariate"])].groupby("patient")["contribution"].sum()
    np.testing.assert_allclose(totals[predictions["patient"]], predictions["risk"], atol=1e-5)
    html = (run / "report.html").read_text()
    assert not any(patient in html for patient in predictions["patient"])
    page.goto((run / "report.html").as_uri())
    page.select_option("[data-chooses=patient]", "3")
    shown = page.locator("[data-group=patient]:visible")
    assert f"{predictions['risk'][2]:.3g}" in shown.inner_text() and "SIMULATED planted" in shown.inner_text()
    assert shown.locator("td:first-child").all_inner_texts().count("age") == 1 and "^2" not in shown.inner_text()


def test_simulated_patients_are_called_so(model, other_study):
    found = netprog.validate([replace(model, simulated=True)], [other_study])
    assert "SIMULATED" in validation_headline(found.metrics, found.cohorts)


def test_nothing_to_judge_is_one_sentence(other_folder, tmp_path):
    done = command("netprog", "validate", "--study", other_folder, "--out", tmp_path)
    assert done.returncode == 1 and "give --model" in done.stderr and "Traceback" not in done.stdout + done.stderr
