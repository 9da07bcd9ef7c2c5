import json

import pytest
from support import PAPERS, factor_cohort, run_here, write_study

import netprog


def from_cache(folder):
    return set(json.loads((folder / "run.json").read_text())["from_cache"])


@pytest.fixture(scope="module")
def run(folders, tmp_path_factory):
    storage = tmp_path_factory.mktemp("reuse")

    def run(more="seed=0", **parameters):
        given = {"study": folders[0], "reference": folders[1], "cohort": "mine", "storage": storage} | parameters
        return run_here(pipeline="modelling", settings=f"{PAPERS},{more}", **given)

    return run


@pytest.fixture(scope="module")
def first(run):
    return run()


def test_a_repeated_run_fits_nothing_and_stores_the_same(first, run, other_study, monkeypatch):
    for kind, step in [(netprog.NetworkCox, "fit"), (netprog.GVES, "cohort"), (netprog.GanPageRank, "cohort")]:
        monkeypatch.setattr(kind, step, None)
    again = run("compute.workers=2")
    assert not from_cache(first) and {"modelling.fit_network_cox", "gves.embed_and_rank_gves"} <= from_cache(again)
    for table in first.glob("*.tsv"):
        assert (again / table.name).read_bytes() == table.read_bytes(), table.name
    for model in first.glob("model_*.npz"):
        before, after = (netprog.load_model(folder / model.name).apply(other_study) for folder in (first, again))
        assert before.predictions.equals(after.predictions)


def test_a_changed_parameter_redoes_only_the_steps_that_read_it(first, run):
    reused = from_cache(run("gves.n_genes=7"))
    assert "gves.embed_and_rank_gves" in reused
    assert not reused & {"gves.select_gves", "modelling.fit_gves"}


def test_another_seed_or_one_changed_patient_redoes_everything(first, run, study):
    assert not from_cache(run("seed=1"))
    assert not from_cache(run(f"intake.exclude={study.X.index[0]}"))


def test_a_model_is_not_reused_once_a_cohort_that_it_borrowed_from_is_to_judge_it(tmp_path):
    study, judge = (write_study(tmp_path, factor_cohort(seed)) for seed in (0, 1))
    (reference := tmp_path / "reference").mkdir()
    (reference / "network.tsv").write_text("GEN000\tGEN001\nGEN001\tGEN002\n")
    netprog.save(netprog.build_atlas([netprog.AtlasEntry("brca", netprog.load_study(judge))]), tmp_path / "atlas.npz")
    given = {"study": study, "reference": reference, "atlas": tmp_path / "atlas.npz", "storage": tmp_path / "out"}
    settings = "evaluation.methods=network_cox"
    folders = [run_here(pipeline="modelling", settings=settings, **given, **more) for more in ({}, {"validate": judge})]
    borrowed = [netprog.load_model(folder / "model_network_cox.npz").borrowed.names for folder in folders]
    assert borrowed == [["cohort1"], []]


def test_a_damaged_entry_is_made_again(first, run):
    for entry in (first.parent / ".steps").iterdir():
        entry.write_text("{}")
    assert not from_cache(run())
    assert from_cache(run())
