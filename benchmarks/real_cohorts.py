"""The real cohorts that the benchmarks use. They lie in one folder, laid out as the atlas's cohorts.tsv lists them."""

from functools import cache
from pathlib import Path

import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

import netprog
from netprog.core.features import measured
from netprog.core.outcome import DEFAULT_HORIZON, HORIZONS

LISTED = pd.read_csv(Path(netprog.__file__).parent / "models/atlas/cohorts.tsv", sep="\t", index_col="name")
GENOME_WIDE = ["paad", "brca", "lgg", "luad"]
SEVEN = [*GENOME_WIDE, "kirc", "lihc", "stad"]
_LEAST_EVENTS = 19


@cache
def cohort(data: Path, name: str, all_layers: bool = False) -> netprog.Study:
    """The patients who have mRNA."""
    only = {} if all_layers else {"layers": ["mrna"], "covariates": []}
    study = netprog.load_study(data / LISTED["study"][name], data / "reference", **only)
    return study.rows(measured(study.X["mrna"]))


def horizon_of(name: str) -> float:
    return HORIZONS.get(LISTED["cancer"][name], DEFAULT_HORIZON)


def outside_cohorts() -> list[str]:
    """Those from outside TCGA with enough events to judge a model."""
    cohorts = netprog.load_atlas().cohorts
    return cohorts["cohort"][~cohorts["source"].str.startswith("TCGA") & (cohorts["events"] >= _LEAST_EVENTS)].tolist()


def cross_validated(method: BaseEstimator, study: netprog.Study, repeats: int = 3) -> float:
    """Harrell's C over 5 folds."""
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=repeats, random_state=0).split(study.X, study.y["event"])
    return float(pd.Series(cross_val_score(method, study.X, study.y, cv=folds, error_score="raise")).mean())


def show(title: str, table: pd.DataFrame) -> None:
    print(f"{title}\n{table.round(3).to_string()}\n", flush=True)
