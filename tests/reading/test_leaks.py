"""The outcome among the features, and one patient twice."""

import numpy as np
import pandas as pd
import pytest
from support import noise_cohort, noted, write_files

from netprog import load_study


@pytest.mark.parametrize("samples_in_rows", [True, False])
def test_one_table_is_a_study(tmp_path, samples_in_rows):
    mrna, clinical = noise_cohort(genes=12)
    table = clinical.set_axis(["futime", "fustat"], axis=1).assign(age=range(20, 80), riskScore=1.5, T=2).join(mrna.T)
    write_files(tmp_path, {"uniSigExp.txt": table if samples_in_rows else table.T.rename_axis("id")})
    study = load_study(tmp_path / "uniSigExp.txt", time_unit="days")
    assert study.name == "uniSigExp" and study.mrna_scale == "log"
    np.testing.assert_allclose(study.X["mrna"], mrna.sort_index().T, rtol=1e-6)
    assert study.y.tolist() == list(zip(clinical["event"] == 1, clinical["time_days"]))
    assert study.X["clinical"]["age"].tolist() == list(range(20, 80))


@pytest.mark.parametrize(
    "restate",
    [
        lambda time, event: (time / 30.4375).round(1),
        lambda time, event: time // 365,
        lambda time, event: -np.log(time),
        lambda time, event: time.where(event == 1),
        lambda time, event: time.where(time.index < "C030", time // 3),
        lambda time, event: (time > 900) * 1,
        lambda time, event: 2 - event,
        lambda time, event: event.mask(event.index == "C000", 1 - event),
    ],
    ids=["months", "whole years", "log", "the dead only", "another endpoint", "a label", "status 1 and 2", "a typo"],
)
@pytest.mark.parametrize("layer", ["mrna", "cna"])
def test_what_restates_the_outcome_is_dropped_under_any_name(tmp_path, restate, layer):
    values, clinical = noise_cohort()
    values.loc["KRT5"] = restate(clinical["time_days"], clinical["event"])
    study = load_study(write_files(tmp_path, {f"{layer}.tsv": values, "clinical.tsv": clinical}))
    assert noted(study, "dropped") == ["KRT5"] and study.X.shape == (60, 200) and study.X.max(axis=None) < 20


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("patients", [8, 30, 200])
def test_very_prognostic_genes_and_look_alike_names_stay(tmp_path, patients, seed):
    mrna, clinical = noise_cohort(patients, 2000, seed)
    rng, rank = np.random.default_rng(seed), clinical["time_days"].rank(pct=True)
    mrna.loc["MOS"] = 8 - 3.5 * rank + rng.normal(0, 0.25, patients)  # correlates 0.97
    mrna.loc["EFS"] = 6 + 2 * clinical["event"] + rng.normal(size=patients)
    study = load_study(write_files(tmp_path, {"mrna.tsv": mrna, "clinical.tsv": clinical}))
    assert study.X.shape == (patients, 2002)


def test_a_named_covariate_that_restates_the_status_is_dropped(tmp_path):
    mrna, clinical = noise_cohort()
    files = {"mrna.tsv": mrna, "clinical.tsv": clinical.assign(autopsy=clinical["event"], size=range(60))}
    assert load_study(write_files(tmp_path, files), covariates="autopsy+size").X["clinical"].columns.tolist() == [
        "size"
    ]


@pytest.mark.parametrize(
    ("genes", "copies", "noise", "batch"),
    [(200, 60, 0, 0), (200, 1, 0.5, 0), (200, 20, 0.3, 0), (1000, 15, 1, 0), (1000, 15, 0.3, 1), (6, 5, 0, 0)],
)
def test_replicates_under_other_ids_count_once(tmp_path, genes, copies, noise, batch):
    mrna, clinical = noise_cohort(genes=genes)
    rng = np.random.default_rng(1)
    again = mrna.iloc[:, :copies] + rng.normal(0, noise, (genes, copies)) + rng.normal(0, batch, (genes, 1))
    other = dict(zip(again.columns, (f"Z{number}" for number in range(copies))))
    files = {
        "mrna.tsv": mrna.join(again.rename(columns=other)),
        "clinical.tsv": pd.concat([clinical, clinical[:copies].rename(other)]),
    }
    study = load_study(write_files(tmp_path, files))
    assert study.X.index.tolist() == clinical.index.tolist() and "Z0 = C000" in noted(study, "dropped")
    assert len(load_study(tmp_path, need_outcomes=False).X) == 60 + copies


def test_three_copies_and_a_copy_with_another_outcome(tmp_path):
    mrna, clinical = noise_cohort()
    mrna["C001"], mrna["C002"], mrna["C004"] = mrna["C000"] + 0.5, mrna["C000"].round(1), mrna["C003"]
    study = load_study(write_files(tmp_path, {"mrna.tsv": mrna, "clinical.tsv": clinical}))
    assert noted(study, "dropped") == ["C001 = C000", "C002 = C000", "C004 = C003"]
    assert study.intake["reason"].str.contains("a mix-up").sum() == 3


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("genes", [4, 60, 500])
def test_subtypes_with_one_outcome_are_no_replicates(tmp_path, genes, seed):
    mrna, clinical = noise_cohort(150, genes, seed)
    subtype = np.minimum(np.arange(150) // 3, 5)  # five of three patients, and a large one
    mrna += np.random.default_rng(seed).normal(0, 0.8, (genes, 6))[:, subtype]
    labels = clinical.assign(label=np.where(subtype < 5, "poor", "good"))[["label"]]
    assert len(load_study(write_files(tmp_path, {"mrna.tsv": mrna, "clinical.tsv": labels})).X) == 150
