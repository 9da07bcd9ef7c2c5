"""Methods cross-validated on the seven TCGA cohorts, with all layers and covariates.

Usage: python benchmarks/methods.py DATA METHOD [METHOD ...]

It prints each cohort's AUC at its horizon, and the mean AUC and C-index.
"""

import sys
from pathlib import Path

import pandas as pd
from real_cohorts import LISTED

import netprog
from netprog.core.outcome import DEFAULT_HORIZON, HORIZONS

FOLDS = {"paad": 10, "brca": 10, "lgg": 5, "luad": 5, "kirc": 5, "lihc": 10, "stad": 5}


def metrics_on(data: Path, name: str, methods: list[str]) -> pd.Series:
    study = netprog.load_study(data / LISTED["study"][name], data / "reference")
    compared = netprog.compare(study, methods, HORIZONS.get(name, DEFAULT_HORIZON), FOLDS[name], cancer=name)
    return compared.metrics.set_index(["metric", "method"])["value"]


if __name__ == "__main__":
    table = pd.DataFrame({name: metrics_on(Path(sys.argv[1]), name, sys.argv[2:]) for name in FOLDS})
    means = {f"mean {metric}": table.loc[metric].mean(axis=1) for metric in ("auc", "c_index")}
    print(table.loc["auc"].assign(**means).round(3).to_string())
