import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact
from sklearn.metrics import roc_auc_score
from sksurv import metrics as oracle
from sksurv.compare import compare_survival
from sksurv.nonparametric import kaplan_meier_estimator
from statsmodels.stats.multitest import multipletests

from netprog.biology.enrichment import over_representation
from netprog.core.outcome import labels_at, make_outcome
from netprog.evaluation.stability import overlap
from netprog.stats import metrics
from netprog.stats.curves import curve_table, log_rank
from netprog.stats.hazard_ratios import cox_table
from netprog.stats.intervals import across_folds, estimate_of


@pytest.fixture(params=range(4))
def sample(request):
    """Tied times and tied risks."""
    rng = np.random.default_rng(request.param)
    risk = rng.normal(size=150).round(1)
    death, contact = rng.exponential(700 * np.exp(-risk)), rng.uniform(50, 2000, 150)
    return make_outcome(death < contact, 20 * np.ceil(np.minimum(death, contact) / 20)), risk


def test_metrics_equal_their_oracles(sample):
    y, risk = sample
    followed, labels, chance = metrics.censoring_curve(y), labels_at(y, 1), 1 / (1 + np.exp(-risk))
    assert metrics.auc(y, risk, 1) == pytest.approx(roc_auc_score(labels[labels >= 0], risk[labels >= 0]))
    assert metrics.auc_tally(y, risk, 1, followed).value == pytest.approx(
        oracle.cumulative_dynamic_auc(y, y, risk, 365.25)[0][0]
    )
    assert metrics.c_index(y, risk) == pytest.approx(oracle.concordance_index_censored(y["event"], y["time"], risk)[0])
    assert metrics.c_tally(y, risk, followed, 900).value == pytest.approx(
        oracle.concordance_index_ipcw(y, y, risk, 900)[0]
    )
    assert metrics.brier_tally(y, chance, 1, followed).value == pytest.approx(
        oracle.brier_score(y, y, 1 - chance, 365.25)[1][0]
    )


def test_curves_and_log_rank_equal_scikit_survivals(sample):
    y, risk = sample
    curve = curve_table(y["event"], y["time"])
    np.testing.assert_allclose(curve["survival"][1:], kaplan_meier_estimator(y["event"], y["time"])[1])
    assert curve["at_risk"].tolist() == [(y["time"] > day).sum() for day in curve["days"]]
    assert log_rank(y["event"], y["time"], risk > 1) == pytest.approx(compare_survival(y, risk > 1)[1])
    groups = np.digitize(risk, [-0.2, 0.1])
    assert log_rank(y["event"], y["time"], groups) == pytest.approx(compare_survival(y, groups)[1])


def test_the_error_of_the_c_index_is_the_jackknifes(sample):
    y, risk = sample
    left_out = [metrics.c_index(np.delete(y, at), np.delete(risk, at)) for at in range(len(y))]
    jackknife = np.std(left_out) * np.sqrt(len(y) - 1)
    assert estimate_of(metrics.c_tally(y, risk)).error == pytest.approx(jackknife, rel=0.04)


def test_repeating_the_same_folds_does_not_narrow_an_interval(sample):
    y, risk = sample
    folds = [(rows, metrics.c_tally(y[rows], risk[rows])) for rows in np.array_split(np.arange(len(y)), 5)]
    assert across_folds(folds * 20, len(y)).error == pytest.approx(across_folds(folds, len(y)).error)


def test_there_is_no_brier_score_beyond_the_follow_up(sample):
    y, risk = sample
    rows, chance = np.arange(len(y)), np.full(len(y), 0.5)
    assert "brier" in metrics.Scorer(y, 1)(rows, risk, chance)
    assert "brier" not in metrics.Scorer(y, 8)(rows, risk, chance)


def test_the_cox_table_recovers_a_hazard_ratio_and_flags_a_changing_one():
    rng = np.random.default_rng(0)
    terms = pd.DataFrame({"steady": rng.normal(size=1000), "changing": rng.integers(2, size=1000)})
    time = (rng.exponential(size=1000) * np.exp(-0.7 * terms["steady"])) ** np.where(terms["changing"], 1.4, 1)
    outcomes = pd.DataFrame({"event": True, "time": time, "fold": np.arange(1000) % 5})
    assert cox_table(terms, outcomes)["proportional_p"][1] < 0.001
    kept = terms["changing"] == 0
    steady = cox_table(terms[kept], outcomes[kept]).iloc[0]
    assert steady["ci_low"] < np.exp(0.7) < steady["ci_high"] and steady["proportional_p"] > 0.01


def test_overlap_beyond_chance():
    rng = np.random.default_rng(0)
    random = [overlap(*(set(rng.choice(300, 100, replace=False)) for _ in "ab"), 300) for _ in range(100)]
    assert pd.DataFrame(random)["beyond_chance"].mean() == pytest.approx(0, abs=0.02)
    assert overlap({"a", "b"}, {"a", "b"}, 300)["beyond_chance"] == 1


def test_enrichment_equals_fishers_test_and_hubs_do_not_fool_the_matched_null():
    degree = pd.Series([100] * 40 + [2] * 460, [f"G{number}" for number in range(500)])
    genes = degree.index
    sets = {"hubs": genes[:40:2], "real": genes[100:112], "absent": genes[300:320], "tiny": genes[:2]}
    members = pd.DataFrame(
        [(name, gene) for name, own in sets.items() for gene in [*own, "unmeasured"]], columns=["set", "gene"]
    )
    table = over_representation(pd.Series([*genes[:20], *genes[100:110]]), members, degree, (5, 100)).set_index("set")
    assert table.index.tolist() == ["real", "hubs"]
    assert table["p_value"]["hubs"] == pytest.approx(fisher_exact([[10, 10], [20, 460]], "greater").pvalue)
    np.testing.assert_allclose(table["fdr"], multipletests([*table["p_value"], 1], method="fdr_bh")[1][:2])
    assert table["p_value_by_degree"]["hubs"] == pytest.approx(fisher_exact([[10, 10], [10, 10]], "greater").pvalue)
    assert table["p_value"]["hubs"] < 1e-6 and table["p_value_by_degree"]["real"] < 1e-6


def test_drivers_that_miss_the_signature_get_a_p_value_of_one():
    degree = pd.Series(1, list("ABCDEF"))
    members = pd.DataFrame({"set": ["any", "any", "own"], "gene": list("CDC")})
    table = over_representation(pd.Series(["A"]), members, degree, (1, 9))
    assert table[["overlap", "fdr", "fdr_by_degree"]].to_numpy().tolist() == [[0, 1, 1]] * 2
