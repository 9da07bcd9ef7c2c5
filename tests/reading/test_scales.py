"""The scale of expression, and choosing features after normalising."""

import numpy as np
import pandas as pd
import pytest
from support import noise_cohort, noted, write_files

from netprog import NetprogError, load_study


@pytest.fixture(scope="module")
def counts():
    rng, (logs, _) = np.random.default_rng(0), noise_cohort(40, 1200)
    return pd.DataFrame(rng.poisson(2 ** (logs - 4) * rng.uniform(0.5, 2, 40)), logs.index, logs.columns)


@pytest.fixture
def load(tmp_path):
    def write_and_load(mrna, **options):
        return load_study(write_files(tmp_path, {"mrna.tsv": mrna, "clinical.tsv": noise_cohort(40)[1]}), **options)

    return write_and_load


def per_million(counts):
    return np.log2(counts / counts.sum() * 1e6 + 1).sort_index().T


@pytest.mark.parametrize(
    ("save", "tolerance"),
    [
        (lambda c: c, 1e-5),
        (lambda c: np.log2(c + 1), 1e-4),
        (lambda c: np.log2(c + 1).round(2), 0.02),
        (np.log1p, 1e-4),
    ],
)
def test_logged_counts_give_what_counts_give(load, counts, save, tolerance):
    np.testing.assert_allclose(load(save(counts)).X["mrna"], per_million(counts), atol=tolerance)


@pytest.mark.parametrize("name", ["Total", "lib.size", "ZZZ"])
@pytest.mark.parametrize("logged", [False, True])
def test_a_row_of_totals_changes_nothing(load, counts, name, logged):
    mrna = per_million(counts).T.round(3) if logged else counts
    study = load(pd.concat([mrna, counts.sum().to_frame(name).T]))
    pd.testing.assert_frame_equal(study.X, load(mrna).X)


@pytest.mark.parametrize(
    ("logged", "cell", "scale"), [(True, 812.0, "log"), (False, 2.5, "counts"), (False, -1.0, "counts")]
)
@pytest.mark.parametrize("genes", [6, 1200])
def test_one_cell_decides_nothing(load, counts, logged, cell, scale, genes):
    mrna = (per_million(counts).T if logged else counts.astype(float))[:genes].copy()
    mrna.iloc[2, 3] = cell
    assert load(mrna).mrna_scale == scale


def test_fractions_and_small_linear_values_are_linear(load, counts):
    np.testing.assert_allclose(load(counts / counts.sum()).X["mrna"], per_million(counts), atol=1e-4)
    low = pd.DataFrame(np.random.default_rng(0).lognormal(1.1, 0.75, (8, 40)), counts.index[:8], counts.columns)
    assert load(low.clip(upper=29)).mrna_scale == "linear"


def test_a_short_list_is_not_scaled_by_itself(load, counts):
    study = load(counts[:11])
    np.testing.assert_allclose(study.X["mrna"], np.log2(counts[:11] + 1).sort_index().T, atol=1e-5)
    assert noted(study, "check") == ["counts"]


def test_genes_and_layers_are_chosen_after_normalising(load, counts, tmp_path):
    write_files(tmp_path, {"cna.tsv": counts / 100, "lists/wanted.txt": "gene / gen7 / GEN3 / NOPE"})
    study = load(counts, genes=tmp_path / "lists/wanted.txt", layers="mrna")
    assert study.X.columns.tolist() == [("mrna", "GEN3"), ("mrna", "GEN7")] and noted(study, "check") == ["NOPE"]
    np.testing.assert_allclose(study.X, per_million(counts)[["GEN3", "GEN7"]], atol=1e-5)
    for wrong, message in [
        ({"genes": "A+B"}, "none of the genes"),
        ({"layers": "mutation"}, "has the layers mrna, cna"),
    ]:
        with pytest.raises(NetprogError, match=message):
            load(counts, **wrong)
