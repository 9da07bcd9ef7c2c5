"""Why GAN-PageRank has less on BRCA here than the 0.74 that its authors report on 154 patients.

Usage: python benchmarks/gan_on_brca.py DATA

Each row is a 10-fold AUC. Those marked as leaks are there to show what such a step would add.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from real_cohorts import cohort, horizon_of, show
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid

import netprog
from netprog.core.outcome import GOOD, POOR, labels_at
from netprog.evaluation.comparison import FOLDS
from netprog.evaluation.splits import held_out, make_splits
from netprog.stats.metrics import auc

HORIZON = horizon_of("brca")
AUTHORS_PATIENTS = {GOOD: 91, POOR: 63}
DRAWS = 8
PUBLISHED, WEAK = {}, {"alphas": [1]}
# The points of the paper's grid that can share one set of GANs.
GRID = list(
    ParameterGrid(
        {"n_genes": [150, 250, 400], "min_hits": [3, 5], "hidden_units": [[5], [10]], "alphas": [[100], [200]]}
    )
)


def _fold(
    method: netprog.GanPageRank,
    X: pd.DataFrame,
    y: np.ndarray,
    train: np.ndarray,
    test: np.ndarray,
    points: list[dict],
    leaked: pd.DataFrame,
) -> list[float]:
    """The AUC at each point, and last with the signature that all patients chose."""
    training = method.cohort(X.iloc[train], labels_at(y[train], HORIZON))
    ranking = method.rank(training)
    variants = [clone(method).set_params(**point) for point in points]
    predictors = [own.train(training, own.select(training, ranking)) for own in variants]
    at_hand = [gene in training.layers[layer] for layer, gene in zip(leaked["layer"], leaked["gene"])]
    predictors.append(method.train(training, leaked[at_hand]))
    return [auc(y[test], predictor.risk(X.iloc[test]), HORIZON) for predictor in predictors]


def cross_validated(study: netprog.Study, layers: list[str], points: list[dict]) -> np.ndarray:
    X, method = study.X[layers], netprog.GanPageRank(study.network, HORIZON)
    leaked = method.fit(X, study.y).signature_
    parts = held_out(make_splits(study, HORIZON, FOLDS, 1, 0), X.index)
    alone = clone(method).set_params(n_jobs=1)
    return np.nanmean(
        Parallel(-1)(delayed(_fold)(alone, X, study.y, *rows, points, leaked) for _, *rows in parts), axis=0
    )


def like_the_authors(study: netprog.Study, seed: int) -> netprog.Study:
    rng, labels = np.random.default_rng(seed), labels_at(study.y, HORIZON)
    drawn = [rng.choice(np.flatnonzero(labels == side), count, False) for side, count in AUTHORS_PATIENTS.items()]
    return study.rows(np.sort(np.concatenate(drawn)))


if __name__ == "__main__":
    brca = cohort(Path(sys.argv[1]), "brca", all_layers=True)
    omics, rows = list(brca.X.columns.unique(0).drop("clinical")), {}
    for title, layers in {"four layers": omics, "mRNA": ["mrna"]}.items():
        published, weak, *searched, leaked = cross_validated(brca, layers, [PUBLISHED, WEAK, *GRID])
        rows[title] = {"published": published, "a penalty of 1": weak}
        rows[title] |= {"leak: the grid's best on the test folds": max(searched), "leak: genes chosen on all": leaked}
    show("All labelled patients", pd.DataFrame(rows))
    draws = [cross_validated(like_the_authors(brca, seed), omics, [PUBLISHED]) for seed in range(DRAWS)]
    spread = pd.DataFrame(draws, columns=["published", "leak: genes chosen on all"]).agg(["mean", "std", "min", "max"])
    show(f"{DRAWS} draws of as many patients as the authors had", spread.T)
