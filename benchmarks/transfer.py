"""Models that are trained on TCGA and judged on other cohorts, which are out of the atlas.

Usage: python benchmarks/transfer.py DATA
"""

import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
from leads import leads
from real_cohorts import GENOME_WIDE, LISTED, cohort, horizon_of, outside_cohorts, show

import netprog

PEERS = ["ridge_cox", "coxnet", "diff_gene"]
FROM_BRCA = [
    "network_cox",
    "network_cox_compact",
    "network_cox_panel",
    "ridge_cox",
    "gan_pagerank",
    "gves",
    "diff_gene",
]


def judged(training: netprog.Study, methods: list[str], judges: list[netprog.Study]) -> pd.DataFrame:
    cancer, horizon = training.name, horizon_of(training.name)
    context = {"network": training.network, "horizon_years": horizon, "cancer": cancer}
    context["atlas"] = netprog.load_atlas().without(*judges)
    entrants = [netprog.load_signature("ggi")]
    for name in methods:
        fitted = netprog.make_method(name, context).fit(training.X, training.y)
        entrants.append(replace(netprog.Model.from_estimator(fitted, training, horizon), method=name))
    return netprog.validate(entrants, judges).metrics


def _figure(metrics: pd.DataFrame, metric: str, part: str = "genes") -> pd.DataFrame:
    return metrics[(metrics["metric"] == metric) & (metrics["part"] == part)]


def one_at_a_time(data: Path) -> None:
    """On mRNA alone. The cancer's other cohorts stay in the atlas."""
    names = [name for name in outside_cohorts() if LISTED["cancer"][name] in GENOME_WIDE]
    tables = [
        judged(cohort(data, LISTED["cancer"][name]), ["network_cox", *PEERS], [cohort(data, name)]) for name in names
    ]
    metrics = pd.concat(tables).query("cohort != 'pooled'")
    c_index = _figure(metrics, "c_index").pivot(index="cohort", columns="model", values="value")
    show("C-index", c_index.T.assign(mean=c_index.mean(), cohorts=c_index.count()))
    show("Leads", leads(c_index, [("network_cox", peer) for peer in [*PEERS, "proliferation"]]))
    slopes = _figure(metrics, "calibration_slope").query("model == 'network_cox'").set_index("cohort")
    show("NetworkCox's calibration slope", slopes[["value", "ci_low", "ci_high"]])


def five_at_once(data: Path) -> None:
    """From all of BRCA's layers and covariates, with no breast cohort left in the atlas."""
    judges = [cohort(data, name, all_layers=True) for name in outside_cohorts() if LISTED["cancer"][name] == "brca"]
    metrics = judged(cohort(data, "brca", all_layers=True), FROM_BRCA, judges)
    show("C-index of the genes", _figure(metrics, "c_index").pivot(index="model", columns="cohort", values="value"))
    pooled = metrics.query("cohort == 'pooled' and metric in ['c_index', 'observed_over_expected']")
    show(
        "Pooled", pooled.set_index(["metric", "part", "model"])[["value", "ci_low", "ci_high", "cohorts"]].sort_index()
    )


if __name__ == "__main__":
    one_at_a_time(Path(sys.argv[1]))
    five_at_once(Path(sys.argv[1]))
