"""The papers' evaluation: every method in ten folds, few training patients, single layers, and tuning.

Usage: python benchmarks/methods.py DATA OUT [PART ...] [--methods METHOD ...]

It takes about 90 minutes on two cores. Each cohort's figures are kept in OUT, and a second call goes on from them.
"""

import argparse
import logging
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from leads import leads
from real_cohorts import LISTED, SEVEN, cohort, horizon_of, outside_cohorts, show

import netprog
from netprog.core.outcome import DAYS_PER_YEAR, GOOD, POOR, labels_at
from netprog.evaluation import experiments
from netprog.evaluation.comparison import FOLDS
from netprog.evaluation.fits import Plan, Trial, run_plan
from netprog.evaluation.splits import make_splits
from netprog.methods.base import Method
from netprog.methods.network_cox.borrowing import blind_to
from netprog.methods.registry import METHODS

SIZES, DRAWS = (10, 20, 30, 40), 5  # the GVES paper's sizes
GVES_RIVALS = ["diff_gene", "cpr", "g2vec", "wgcna", "gedfn", "wu_stein", "random_genes"]
CLAIMS = [
    *(("gves", rival) for rival in GVES_RIVALS),
    *(("gan_pagerank", rival) for rival in ("cpr", "wu_stein", "untrained_gan", "top_hubs", "rewired_gan")),
    ("gves", "rewired_gves"),
    ("gves_signed", "gves"),
]
OURS = [("network_cox", rival) for rival in ("ridge_cox", "coxnet", "survival_forest", "diff_gene", "gves")]


def _study(data: Path, name: str) -> netprog.Study:
    """TCGA's cohorts with all layers and covariates, and the others with mRNA alone."""
    return cohort(data, name, all_layers=name in SEVEN)


def _horizon(study: netprog.Study, name: str) -> float:
    """The cancer's. Where that leaves a class too small for the folds, the median time of the events."""
    labels = labels_at(study.y, horizon_of(name))
    if min((labels == GOOD).sum(), (labels == POOR).sum()) >= FOLDS:
        return horizon_of(name)
    return float(np.median(study.y["time"][study.y["event"]]) / DAYS_PER_YEAR)


def _estimators(study: netprog.Study, name: str, methods: list[str]) -> dict[str, Method]:
    context = {"network": study.network, "horizon_years": _horizon(study, name), "cancer": LISTED["cancer"][name]}
    made = {method: netprog.make_method(method.removesuffix("_tuned"), context) for method in methods}
    return {
        method: netprog.Tuned(own, own.tuning_grid) if method.endswith("_tuned") else blind_to(own, study)
        for method, own in made.items()
    }


def cross_validation(study: netprog.Study, name: str, methods: list[str]) -> pd.DataFrame:
    return netprog.compare(study, _estimators(study, name, methods), _horizon(study, name)).metrics


def few_patients(study: netprog.Study, name: str, methods: list[str]) -> pd.DataFrame:
    """On mRNA alone, so that no method gains from covariates."""
    trial = Trial(study.X[["mrna"]], study.y, _horizon(study, name), _estimators(study, name, methods))
    splits = make_splits(study, trial.horizon_years, FOLDS, 1, 0)
    plan = Plan("Training sizes", trial, experiments.size_tasks(trial, methods, splits, SIZES, DRAWS, 0))
    *_, fits = run_plan(plan, {}, -1, None)
    return experiments.training_size(plan, fits)


def single_layers(study: netprog.Study, name: str, methods: list[str]) -> pd.DataFrame:
    trial = Trial.of(study, _horizon(study, name), _estimators(study, name, methods))
    splits = make_splits(study, trial.horizon_years, FOLDS, 1, 0)
    plan = Plan("Layers", trial, experiments.layer_tasks(trial, methods, splits))
    *_, fits = run_plan(plan, {}, -1, None)
    return experiments.single_layers(plan, fits, splits)[0]


class Figures:
    """Measures only what its folder lacks."""

    def __init__(self, data: Path, folder: Path, only: list[str] | None) -> None:
        self.data, self.folder, self.only = data, folder, only

    def of(self, measure: Callable[..., pd.DataFrame], names: list[str], methods: list[str]) -> pd.DataFrame:
        tables = {}
        for name in names:
            path = self.folder / measure.__name__ / f"{name}.tsv"
            table = pd.read_csv(path, sep="\t") if path.exists() else pd.DataFrame(columns=["method"])
            missing = [own for own in methods if own not in set(table["method"]) and own in (self.only or methods)]
            if missing:
                logging.getLogger("benchmark").warning("%s of %s", measure.__name__, name)
                table = pd.concat([table, measure(_study(self.data, name), name, missing)])
                path.parent.mkdir(parents=True, exist_ok=True)
                table.to_csv(path, sep="\t", index=False)
            tables[name] = table[table["method"].isin(methods)]
        return pd.concat(tables, names=["cohort"]).reset_index("cohort")


def _by_cohort(table: pd.DataFrame, metric: str, columns: str | list[str] = "method") -> pd.DataFrame:
    return table[table["metric"] == metric].pivot_table("value", "cohort", columns, sort=False, dropna=False)


def _show_leads(title: str, figures: pd.DataFrame, pairs: list[tuple[str, str]]) -> None:
    show(title, leads(figures, [pair for pair in pairs if set(pair) <= set(figures)]))


def _compared(table: pd.DataFrame) -> None:
    auc, c_index = _by_cohort(table, "auc"), _by_cohort(table, "c_index")
    show("AUC", auc.T.assign(mean=auc.mean(), mean_c_index=c_index.mean(), cohorts=auc.count()))
    _show_leads("The papers' claims, by AUC", auc, CLAIMS)
    _show_leads("NetworkCox, by C-index", c_index, OURS)


def tcga(figures: Figures) -> None:
    _compared(figures.of(cross_validation, SEVEN, list(METHODS)))


def outside(figures: Figures) -> None:
    _compared(figures.of(cross_validation, outside_cohorts(), [name for name in METHODS if name != "clinical_cox"]))


def sizes(figures: Figures) -> None:
    others = ["gves_signed", "gan_pagerank", "network_cox", "network_cox_no_atlas"]
    table = figures.of(few_patients, SEVEN, ["gves", *GVES_RIVALS, *others])
    show("AUC by training size", _by_cohort(table, "auc", ["method", "size"]).mean().unstack())
    show("Fits that failed", table["value"].isna().groupby(table["method"]).sum().to_frame())
    _show_leads("Over all sizes", _by_cohort(table, "auc"), [("gves", rival) for rival in GVES_RIVALS])


def layers(figures: Figures) -> None:
    table = figures.of(single_layers, SEVEN, ["gan_pagerank", "network_cox_no_atlas"])
    for method, own in table.groupby("method"):
        auc = _by_cohort(own, "auc", "layers")
        show(f"{method}: AUC by layer", auc.T.assign(mean=auc.mean()))
        _show_leads("All layers against each", auc, [("all", layer) for layer in auc.columns.drop("all")])


def tuned(figures: Figures) -> None:
    """GAN-PageRank with its default grid searched inside each training set."""
    table = figures.of(cross_validation, ["paad", "brca"], ["gan_pagerank", "gan_pagerank_tuned"])
    show("AUC", table[table["metric"] == "auc"].set_index(["cohort", "method"])[["value", "ci_low", "ci_high"]])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (tcga, outside, sizes, layers, tuned)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--methods", nargs="+", help="measure only these")
    arguments = parser.parse_args()
    for chosen in arguments.parts or parts:
        print(f"== {chosen}")
        parts[chosen](Figures(arguments.data, arguments.out, arguments.methods))
