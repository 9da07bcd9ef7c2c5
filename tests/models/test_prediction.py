import pickle
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import PROJECT, noise_cohort, read, run_here, write_files

import netprog
from netprog import Model, NetprogError, NetworkCox
from netprog.archive import format as archive
from netprog.core.features import aligned
from netprog.stats.metrics import c_index


@pytest.fixture(scope="module")
def model(study):
    return Model.from_estimator(NetworkCox().fit(study.X, study.y), study)


def test_external_validation(model, other_study):
    found = model.apply(other_study)
    table, index = found.predictions, found.metrics.set_index("metric").loc["c_index"]
    assert 0.5 < index["ci_low"] < index["value"] == c_index(other_study.y, table["risk"].to_numpy()) < index["ci_high"]
    np.testing.assert_allclose(table.filter(like="part_").sum(axis=1), table["risk"], atol=1e-6)
    assert table.groupby("risk_group")["survival_3y"].mean().idxmin() == "high"
    assert table["risk_group"].value_counts().min() > 25
    assert set(found.risk_groups["risk_group"]) == {"low", "intermediate", "high"}


def test_training_patients_validate_nothing(model, study):
    found = model.apply(replace(study, X=study.X.rename(index="copy of {}".format)))
    assert found.predictions["in_training"].all() and found.metrics.empty and found.risk_groups.empty


def test_another_endpoint_is_stated_and_its_probabilities_are_not_judged(model, other_study):
    found = model.apply(replace(other_study, endpoint="PFI"))
    assert "judged on PFI, against a model of OS" in found.summary
    assert "brier" not in found.metrics["metric"].tolist()


@pytest.mark.parametrize("patients", [1, 150])
def test_another_scale_is_never_scored_silently(model, other_study, patients):
    X = other_study.X.copy()
    X["mrna"] = (X["mrna"] - X["mrna"].mean()) / 3
    moved = replace(other_study, X=X, mrna_scale="log").rows(np.arange(patients))
    with pytest.raises(NetprogError, match="not on the model's scale"):
        model.apply(moved)
    if patients == 1:
        with pytest.raises(NetprogError, match="needs 20 patients"):
            model.apply(moved, harmonise=True)
    else:
        found = model.apply(moved, harmonise=True)
        assert "Harmonised mrna" in found.summary
        assert np.corrcoef(found.predictions["risk"], model.predictor.risk(other_study.X))[0, 1] > 0.98


def test_missing_genes_are_listed(model, other_study):
    X = other_study.X[["mrna", "clinical"]].iloc[:, 5:]
    missing = model.apply(replace(other_study, X=X)).missing
    assert missing["gene"][missing["layer"] == "mrna"].tolist() == other_study.X["mrna"].columns[:5].tolist()


def test_unlisted_mutations_and_categories_are_zero_not_missing():
    X = pd.DataFrame({("mutation", "A"): [1, np.nan], ("clinical", "site=head"): [1, np.nan]})
    wanted = pd.MultiIndex.from_tuples(
        [("mutation", "B"), ("clinical", "site=tail"), ("clinical", "age"), ("cna", "A")]
    )
    np.testing.assert_array_equal(aligned(X, wanted), [[0, 0, np.nan, np.nan], [np.nan] * 4])


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_loading_cannot_run_code(tmp_path):
    trap, path = Trap(tmp_path / "ran"), tmp_path / "model.npz"
    outline = b'{"format": 1, "content": {"Popen": {"args": "true"}}}'
    for write in (
        lambda: path.write_bytes(pickle.dumps(trap)),
        lambda: np.savez(path, outline=np.array([trap])),
        lambda: np.savez(path, outline=np.frombuffer(outline, np.uint8)),
    ):
        write()
        with pytest.raises(NetprogError, match="not written by netprog"):
            netprog.load_model(path)
    assert not trap.path.exists()


def test_a_later_format_is_refused(model, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(archive, "FORMAT", archive.FORMAT + 1)
        netprog.save(model, tmp_path / "model.npz")
    with pytest.raises(NetprogError, match="from a later netprog"):
        netprog.load_model(tmp_path / "model.npz")


def test_format_1_still_opens_whole():
    """The file is never regenerated: it stands for what users have stored."""
    with (PROJECT / "tests/fixtures/format_1.npz").open("rb") as file:
        stored = archive.read_archive(file, "format_1.npz")
    for model, risk in zip(stored["models"], stored["risks"], strict=True):
        np.testing.assert_allclose(model.apply(stored["study"]).predictions["risk"], risk, rtol=1e-5)
    assert len(stored["models"]) == 5 and stored["prior"].studies == ["simulated"]
    assert stored["raw_study"].layers["mrna"].shape == (48, 30) and len(stored["study"].network.genes) == 48


def with_mrna(folder, target, change):
    target.mkdir()
    change(pd.read_csv(folder / "mrna.tsv", sep="\t", index_col=0)).to_csv(target / "mrna.tsv", sep="\t")
    return shutil.copy(folder / "clinical.tsv", target) and target


def test_a_format_1_model_gets_short_counts_as_it_was_trained_or_refuses(folders, other_folder, tmp_path):
    def as_in_format_1(folder, name):
        study = netprog.load_study(with_mrna(folder, tmp_path / name, lambda c: np.log2(c / c.sum() * 1e6 + 1)))
        return replace(study, mrna_scale="counts", preparation=None)

    train, new = as_in_format_1(folders[0], "train"), as_in_format_1(other_folder, "new")
    model = Model.from_estimator(NetworkCox().fit(train.X, train.y), train)
    found = model.apply(netprog.load_study(other_folder)).predictions["risk"]
    np.testing.assert_allclose(found, model.predictor.risk(new.X), atol=1e-4)
    with pytest.raises(NetprogError, match="do not seem to be that list"):
        model.apply(netprog.load_study(with_mrna(other_folder, tmp_path / "cut", lambda counts: counts[:180])))


def test_a_format_1_model_never_gets_logged_counts_corrected_for_depth(tmp_path):
    mrna, clinical = noise_cohort(genes=1000)
    folder = write_files(
        tmp_path / "study", {"mrna.tsv": np.log2(np.floor(2 ** (mrna - 4)) + 1), "clinical.tsv": clinical}
    )
    as_given = replace(netprog.load_study(folder, mrna_scale="log"), preparation=None)
    model = Model.from_estimator(NetworkCox().fit(as_given.X, as_given.y), as_given)
    with pytest.raises(NetprogError, match="format 1 took its values as they were"):
        model.apply(netprog.load_study(folder))
    netprog.save(model, tmp_path / "model.npz")
    run = run_here(pipeline="prediction", model=tmp_path / "model.npz", study=folder, storage=tmp_path)
    np.testing.assert_allclose(read(run, "predictions")["risk"], model.predictor.risk(as_given.X), atol=1e-5)


def test_summaries_are_over_the_genes_that_training_kept(folders, other_folder, other_study):
    genes = [f"SIM{number:05}" for number in range(1, 30)]
    train, new = (netprog.load_study(folder, genes=genes) for folder in (folders[0], other_folder))
    model = Model.from_estimator(NetworkCox().fit(train.X, train.y), train)
    np.testing.assert_allclose(model.apply(other_study).predictions["risk"], model.predictor.risk(new.X), atol=1e-6)
