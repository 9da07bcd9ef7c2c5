from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from support import factor_cohort, write_files, write_study

import netprog
from netprog import Model, NetworkCoxPanel, learn_prior
from netprog.stats.metrics import c_index


def as_counts(study, seed):
    """Genes from nearly silent to abundant, in libraries of different depths."""
    levels = np.linspace(-11, 2, study.X.shape[1]) + study.X - study.X.mean() + 8
    rng = np.random.default_rng(seed)
    return replace(study, X=levels * 0 + rng.poisson(2**levels * rng.uniform(60, 240, (len(levels), 1))))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("panel")
    study = netprog.load_study(write_study(folder, as_counts(factor_cohort(1, genes=1200), 1)))
    return Model.from_estimator(NetworkCoxPanel().fit(study.X, study.y), study)


@pytest.fixture(scope="module")
def new():
    return as_counts(factor_cohort(2, genes=1200), 2)


def scored(model, counts, folder, **options):
    study = netprog.load_study(write_files(folder, {"mrna.tsv": counts.T}), need_outcomes=False)
    result = model.apply(study, **options)
    return result.predictions.set_index("patient").loc[counts.index], result.summary


def test_the_panels_own_counts_at_any_depth_give_the_whole_matrixs_risks(trained, new, tmp_path):
    counts = new.X["mrna"]
    whole, own = scored(trained, counts, tmp_path)[0], counts[trained.signature["gene"]]
    shallow, deep, alone = (scored(trained, part, tmp_path)[0] for part in (own, 8 * own, own[:1]))
    assert (deep["risk"] - shallow["risk"]).abs().max() < 0.05 * shallow["risk"].std()
    assert (whole["risk"] - shallow["risk"]).abs().max() < 0.1 * shallow["risk"].std()
    assert alone["survival_3y"].item() == pytest.approx(shallow["survival_3y"].iloc[0])
    assert len(own.columns) == 15 and own.quantile(0.05).min() > 10
    assert c_index(new.y, whole["risk"].to_numpy()) > 0.62


def test_a_missing_gene_leaves_the_risk_free_of_depth(trained, new, tmp_path):
    own = new.X["mrna"][trained.signature["gene"][:-1]]
    shallow, deep = (scored(trained, factor * own, tmp_path)[0]["risk"] for factor in (1, 8))
    assert (shallow - deep).abs().max() < 0.05 * deep.std()


def test_another_platform_keeps_the_ranking_and_needs_a_batch_for_the_rest(trained, new, tmp_path):
    own = new.X["mrna"][trained.signature["gene"]]
    other = (own * 2.0 ** (np.arange(15) % 5 * 3)).round()
    usual = scored(trained, own, tmp_path)[0]
    alone, summary = scored(trained, other, tmp_path)
    assert spearmanr(alone["risk"], usual["risk"])[0] > 0.999 and "reference batch" in summary
    assert alone["risk_group"].isna().all() and alone.filter(like="survival").empty
    batch = scored(trained, other, tmp_path, harmonise=True)[0]
    assert spearmanr(batch["risk"], alone["risk"])[0] > 0.99999
    np.testing.assert_allclose(batch["survival_3y"], usual["survival_3y"], atol=0.08)


@pytest.mark.parametrize("name", ["network_cox", "gan_pagerank"])
def test_a_mutation_of_a_single_carrier_is_in_no_signature(name, study):
    X = study.X.copy()
    X["mutation"] = np.eye(*X["mutation"].shape, dtype=np.float32)
    method = netprog.make_method(
        name, {"network": study.network, "repeats": 1, "min_hits": 1, "epochs": 0, "n_features": 2000}
    )
    assert "mutation" not in method.fit(X, study.y).signature_["layer"].tolist()


def test_ids_cannot_be_guessed_from_a_prior_or_a_model(tmp_path):
    study = factor_cohort(1)
    study = replace(study, X=study.X.set_axis(pd.Index([f"TCGA-ZZ-{at:04}" for at in range(120)])))
    renamed = replace(study, X=study.X.set_axis(pd.Index([f"TCGA-ZZ-{at + 500:04}" for at in range(120)])))
    for make in (
        lambda own: learn_prior([own]),
        lambda own: Model.from_estimator(NetworkCoxPanel().fit(own.X, own.y), own),
    ):
        stored = []
        for own in (study, renamed):
            netprog.save(make(own), tmp_path / "stored.npz")
            with np.load(tmp_path / "stored.npz") as arrays:
                stored.append([array.tobytes() for array in arrays.values()])
        assert stored[0] == stored[1]
