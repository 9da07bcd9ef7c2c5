"""Who is compared, and who is held out when."""

import logging

import numpy as np
import pandas as pd

from netprog.methods.cohort import LEAST_PER_CLASS
from netprog.methods.features import layer_of, layers_of, measured
from netprog.outcome import GOOD, POOR, event_and_time, labels_at, require_classes
from netprog.study.study import Study

logger = logging.getLogger(__name__)


def make_splits(study: Study, horizon_years: float, folds: int, repeats: int, seed: int) -> pd.DataFrame:
    """The fold in which each patient is held out in each repeat, stratified by label and event.

    Methods are compared on the same patients: those with the study's first layer, mRNA where there is any.
    """
    rows = np.flatnonzero(measured(layer_of(study.X, layers_of(study.X)[0])))
    labels, event = labels_at(study.y[rows], horizon_years), event_and_time(study.y[rows])[0]
    require_classes(labels, LEAST_PER_CLASS + 1, horizon_years)
    smaller = min((labels == GOOD).sum(), (labels == POOR).sum())
    if smaller < folds:
        logger.warning("The smaller class has %d patients, so there are %d folds, not %d.", smaller, smaller, folds)
    tables = []
    for repeat in range(1, repeats + 1):
        dealt = np.lexsort((np.random.default_rng([seed, repeat]).random(len(rows)), event, labels))
        fold = 1 + np.argsort(dealt) % min(folds, smaller)
        tables.append(pd.DataFrame({"patient": study.X.index[rows], "repeat": repeat, "fold": fold}))
    return pd.concat(tables, ignore_index=True)


def held_out(splits: pd.DataFrame, patients: pd.Index) -> list[tuple[dict[str, int], np.ndarray, np.ndarray]]:
    """Each split's numbers, with the positions among `patients` of its training and test patients."""
    found = []
    for repeat, table in splits.groupby("repeat"):
        rows, folds = patients.get_indexer(table["patient"]), table["fold"].to_numpy()
        for fold in np.unique(folds).tolist():
            found.append(({"repeat": int(repeat), "fold": fold}, rows[folds != fold], rows[folds == fold]))
    return found
