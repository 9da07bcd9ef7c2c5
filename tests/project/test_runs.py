"""Kedro runs and the catalog."""

import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from kedro.framework.session import KedroSession
from kedro.framework.startup import bootstrap_project
from support import PAPERS, PROJECT, QUICK, command, read, run_here

import netprog
from netprog import NetprogError
from netprog.archive.format import read_archive
from netprog.core.digest import digest
from netprog.methods.registry import make_method
from netprog.pipeline_registry import register_pipelines
from netprog.storage.versioned import RunDataset

STAGES = [name for name in register_pipelines() if name not in ("__default__", "ingestion", "validation", "prediction")]


@pytest.fixture(scope="module")
def given(folders, tmp_path_factory):
    return {"study": folders[0], "reference": folders[1], "storage": tmp_path_factory.mktemp("storage")}


@pytest.fixture(scope="module")
def first(given):
    return run_here(settings=PAPERS, **given)


@pytest.fixture
def copied(first, tmp_path):
    """A storage root that holds only the first run."""
    shutil.copytree(first, tmp_path / "team/simulated" / first.name)
    return tmp_path / "team"


@pytest.mark.parametrize("name", ["gves", "gves_signed", "gan_pagerank", "network_cox"])
def test_the_pipeline_equals_the_estimator(first, study, name):
    parameters = json.loads((first / "run.json").read_text())["parameters"][name.removesuffix("_signed")]
    fitted = make_method(name, {"network": study.network, "horizon_years": 2}, **parameters).fit(study.X, study.y)
    pd.testing.assert_frame_equal(read(first, f"signature_{name}"), fitted.signature_, check_dtype=False)
    stored = netprog.load_model(first / f"model_{name}.npz")
    np.testing.assert_allclose(stored.predictor.risk(study.X), fitted.predict(study.X), atol=1e-6)


def test_the_run_says_what_made_it(first):
    record = json.loads((first / "run.json").read_text())
    assert record["status"] == "finished" and len(record["inputs"]["study"]["mrna.tsv"]) == 64
    assert all((first / file).exists() for file in record["made"].values())
    assert read(first, "enrichment").query("method == 'network_cox'")["set"].iloc[0].startswith("SIMULATED planted")


def test_named_pipelines_need_only_input_files():
    for name, pipeline in register_pipelines().items():
        free = {dataset for dataset in pipeline.inputs() if not dataset.startswith("params:")}
        assert {dataset for dataset in free if not dataset.endswith(("_file", "_files"))} <= {
            "fit_cache",
            "run_record",
        }, name


@pytest.mark.parametrize("stage", STAGES)
def test_each_stage_runs_alone_without_the_study_files_and_gives_the_same(first, copied, given, stage):
    again = run_here(tags=stage, storage=copied, study="gone/simulated", reference=given["reference"], settings=PAPERS)
    assert again != first and set(json.loads((again / "run.json").read_text())["read"].values()) == {first.name}
    made = json.loads((again / "run.json").read_text())["made"].values()
    assert made
    for file in made:
        assert content(again, file) == content(first, file), file


def content(folder, file):
    """What a file holds. The report's last section is left out, since it describes the run itself."""
    if (folder / file).is_dir():
        return {path.name: path.read_text() for path in (folder / file).iterdir() if path.suffix != ".json"}
    if file.endswith(".npz"):
        with (folder / file).open("rb") as archive:
            return digest(read_archive(archive, file))
    return re.sub(r'<h2 id="methods">.*?</main>', "", (folder / file).read_text(), flags=re.S)


def test_a_stage_refuses_intermediates_from_other_inputs_or_parameters(copied, given, other_folder):
    same = given | {"storage": copied}
    for changes, message in [
        ({"study": other_folder}, "other `study` files"),
        ({"study": "gone/another", "cohort": "simulated"}, "other `study` files"),
        ({"horizon_years": 3}, "`horizon_years` = 2.0, not 3.0"),
        ({"settings": f"{QUICK},gves.ratio=0.3"}, "`gves.ratio` = 0.2, not 0.3"),
        ({"cohort": "new"}, "has no stored"),
    ]:
        with pytest.raises(NetprogError, match=message):
            run_here(tags="gves", **same | changes)
    assert len(read(run_here(tags="gves", settings=f"{QUICK},gves.n_genes=7", **same), "signature_gves")) == 7


def test_two_studies_under_one_name_must_be_told_apart(first, copied, given, other_folder):
    run_here(pipeline="preprocessing", **given | {"storage": copied, "study": other_folder})
    teammate = {"tags": "network_reconstruction", "storage": copied, "study": "gone/simulated"}
    with pytest.raises(NetprogError, match="choose one with `from_run`"):
        run_here(**teammate)
    record = json.loads((run_here(**teammate, from_run=first.name) / "run.json").read_text())
    assert record["read"]["study"] == first.name


def test_earlier_versions_load_and_unfinished_ones_do_not(first, copied, given):
    later = run_here(pipeline="preprocessing", horizon_years=3, **given | {"storage": copied})
    shutil.copytree(later, cut := later.with_name("9999"))
    (cut / ".records/labels.tsv.json").unlink()
    (cut / "labels.tsv").write_text("patient\tlabel\n")
    run_here(pipeline="prediction", model=first / "model_gves.npz", study=given["study"], storage=copied)
    bootstrap_project(PROJECT)
    with KedroSession.create(PROJECT, runtime_params={"storage": str(copied)}) as session:
        catalog = session.load_context().catalog
    assert catalog.load("labels")["label"].tolist() == read(later, "labels")["label"].tolist()
    assert catalog.load("labels", version=first.name)["label"].tolist() == read(first, "labels")["label"].tolist()
    assert catalog.get("metrics").versions() == [first.name]
    assert catalog.get("metrics").preview()["columns"][:3] == ["method", "metric", "value"]
    assert isinstance(catalog.get("figure_roc"), RunDataset) and catalog.get("figure_roc").preview()["data"]


def test_a_prior_is_learnt_stored_and_reused(given, other_folder, tmp_path):
    options = given | {"storage": tmp_path, "pipeline": "modelling"}
    learnt = run_here(prior=other_folder, **options)
    reused = run_here(prior=learnt / "prior.npz", **options)
    pd.testing.assert_frame_equal(read(learnt, "signature_network_cox"), read(reused, "signature_network_cox"))
    with pytest.raises(NetprogError, match="prior was learnt from"):
        run_here(prior=given["study"], settings=f"{QUICK},evaluation.methods=network_cox", **options)


@pytest.mark.parametrize("name", ["network_cox", "gan_pagerank"])
def test_one_patient_without_outcomes_gets_the_risk_they_get_in_a_cohort(first, other_folder, tmp_path, name):
    options = {"pipeline": "prediction", "model": first / f"model_{name}.npz", "storage": tmp_path}
    cohort = run_here(study=other_folder, **options)
    assert read(cohort, "metrics").set_index("metric")["value"]["c_index"] > 0.55
    (alone := tmp_path / "alone").mkdir()
    patient = "SIMULATED-1-00002"
    for path in other_folder.iterdir():
        table = pd.read_csv(path, sep="\t", index_col=0)
        table = table.loc[[patient], ["age", "sex", "stage"]] if path.stem == "clinical" else table.filter([patient])
        if table.size:
            table.to_csv(alone / path.name, sep="\t")
    (found,) = read(run_here(study=alone, **options), "predictions").itertuples()
    assert found.risk == pytest.approx(read(cohort, "predictions").set_index("patient")["risk"][patient], abs=1e-5)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("gves.ration=0.3", "no parameter `gves.ration`: did you mean `gves.ratio`"),
        ("endpoint=PFI", "did you mean `intake.endpoint`"),
        ("gves.ratio=2", "`gves.ratio` cannot be 2"),
        ("evaluation.methods=gves+cpx", "there is no method 'cpx'"),
        ("gan_pagerank.min_hits=9", "lower `gan_pagerank.min_hits`"),
    ],
)
def test_bad_parameters_are_refused(tmp_path, setting, message):
    with pytest.raises(NetprogError, match=message):
        run_here(settings=setting, storage=tmp_path)


def test_local_parameters_apply_under_an_environment(given, tmp_path):
    conf = shutil.copytree(PROJECT / "conf", tmp_path / "conf")
    (conf / "local/parameters.yml").write_text("seed: 5\nintake: {endpoint: os}\n")
    folder = run_here(env="lgg", conf=conf, pipeline="ingestion", **given | {"storage": tmp_path})
    parameters = json.loads((folder / "run.json").read_text())["parameters"]
    assert (parameters["seed"], parameters["horizon_years"], folder.parent.name) == (5, 3, "lgg")


def test_an_error_is_one_sentence_without_a_traceback(given, tmp_path):
    inputs = f"study={given['study']},reference={given['reference']},storage={tmp_path}"
    failed = command("kedro", "run", "--pipeline", "gves", "--params", f"{inputs},horizon_years=0.001")
    assert failed.returncode == 1 and "Traceback" not in failed.stdout + failed.stderr
    assert failed.stderr.splitlines()[-1].startswith("Error: At a horizon of 0.001 years there are 90 good and 0 poor")


def seconds_and_files(folder):
    return json.loads((folder / "run.json").read_text())["seconds"], {path.name for path in folder.iterdir()}


def test_outputs_follow_the_listed_methods(given, other_study, tmp_path):
    folder = run_here(settings=f"{QUICK},evaluation.methods=cpr+coxnet", **given | {"storage": tmp_path})
    nodes, files = seconds_and_files(folder)
    assert not [name for name in (*nodes, *files) if re.search("gves|gan|fit_network_cox", name)]
    assert set(read(folder, "enrichment")["method"]) == {"cpr", "coxnet"}
    for method in ("cpr", "coxnet"):
        assert len(read(folder, f"signature_{method}")) and f"network_{method}.graphml" in files
        assert netprog.load_model(folder / f"model_{method}.npz").apply(other_study).metrics["value"][0] > 0.55
        assert f'data-group="signature" data-method="{method}"' in (folder / "report.html").read_text()


@pytest.fixture
def nine_genes(given, tmp_path):
    study = tmp_path / "nine"
    study.mkdir()
    shutil.copy(given["study"] / "clinical.tsv", study)
    pd.read_csv(given["study"] / "mrna.tsv", sep="\t").tail(9).to_csv(study / "mrna.csv", index=False)
    return given | {"study": study, "storage": tmp_path}


def test_a_method_that_fails_costs_only_its_own_results(nine_genes):
    settings = f"{QUICK},evaluation.methods=gves+network_cox"
    folder = run_here(settings=settings, **nine_genes)
    _, files = seconds_and_files(folder)
    assert {"model_network_cox.npz", "report.html"} <= files and "model_gves.npz" not in files
    assert "GVES gave no model on the whole cohort: No edge joins" in (folder / "report.html").read_text()
    assert read(run_here(settings=settings, tags="reporting", **nine_genes), "failures")["method"].tolist() == ["gves"]


def test_a_run_in_which_every_method_fails_is_an_error(nine_genes):
    with pytest.raises(NetprogError, match="No edge joins"):
        run_here(settings=f"{QUICK},evaluation.methods=gves", **nine_genes)
    assert "No model" in next(nine_genes["storage"].glob("nine/*/headline.txt")).read_text()


def test_a_stage_goes_on_without_a_method_that_no_run_has_stored(first, copied, given):
    (copied / "simulated" / first.name / ".records/model_clinical_cox.npz.json").unlink()
    again = run_here(tags="reporting", settings=PAPERS, **given | {"storage": copied})
    assert read(again, "failures")["method"].tolist() == ["clinical_cox"]


def test_the_parallel_runner_is_refused_in_one_sentence(tmp_path):
    failed = command("kedro", "run", "--runner", "ParallelRunner", "--params", f"storage={tmp_path}")
    assert failed.returncode == 1 and failed.stderr.splitlines()[-1].startswith("Error: netprog runs its fits in")


def test_kedro_warns_of_nothing(tmp_path):
    run = command("kedro", "run", "--pipeline", "ingestion", "--params", f"storage={tmp_path}")
    assert run.returncode == 0 and "deprecat" not in (run.stdout + run.stderr).lower()


def test_kedro_viz_shows_the_newest_run_with_its_cohort_and_files(copied, given):
    from kedro_viz.integrations.kedro.data_loader import load_data

    newest = run_here(pipeline="preprocessing", cohort="ours", horizon_years=3, **given | {"storage": copied})
    catalog, pipelines, _ = load_data(PROJECT, extra_params={"storage": str(copied), "evaluation": {"methods": "cpr"}})
    assert catalog.get("labels")._describe()["filepath"] == str(newest / "labels.tsv")
    assert catalog.get("labels").preview()["data"] == read(newest, "labels").head().to_numpy().tolist()
    assert catalog.get("study_files")._describe()["filepath"].startswith("ours: clinical.tsv, cna.tsv")
    assert "network.tsv" in [row[0] for row in catalog.get("reference_files").preview()["data"]]
    assert "model_cpr" in pipelines["__default__"].datasets()


def test_check_prints_what_a_run_prints_before_it_fits(given, tmp_path):
    inputs = ["--study", given["study"], "--reference", given["reference"], "--params", f"{QUICK},features.layers=mrna"]
    checked = command("netprog", "check", *inputs, cwd=tmp_path)
    assert checked.stdout.startswith("simulated: 90 patients") and "too few genes to correct" in checked.stdout
    assert not list(tmp_path.iterdir())
    before_fitting = command("netprog", "run", *inputs, cwd=tmp_path).stdout.partition("modelling: fit")[0]
    assert checked.stdout in before_fitting


def test_an_intermediate_from_before_a_parameter_existed_stands_for_its_default(first, copied, given):
    for path in copied.glob("simulated/*/.records/**/*.json"):
        record = json.loads(path.read_text())
        record["lineage"] = {key: value for key, value in record["lineage"].items() if not key.startswith("features")}
        path.write_text(json.dumps(record))
    with pytest.raises(NetprogError, match=r"`features\.layers` = None"):
        run_here(tags="gves", settings=f"{QUICK},features.layers=mrna", **given | {"storage": copied})
