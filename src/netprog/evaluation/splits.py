"""Who is compared, and who is held out when."""

import logging

import numpy as np
import pandas as pd

from netprog.core.cohorts import cohorts_of, rows_by_cohort
from netprog.core.features import layer_of, layers_of, measured
from netprog.core.outcome import GOOD, POOR, event_and_time, labels_at, require_classes
from netprog.core.study import Study
from netprog.methods.steps.cohort import LEAST_PER_CLASS

_COHORTS_TO_LEAVE_OUT = 3
logger = logging.getLogger(__name__)


def make_splits(study: Study, horizon_years: float, folds: int, repeats: int, seed: int) -> pd.DataFrame:
    """The fold in which each patient is held out in each repeat, stratified by cohort, label and event.

    Methods are compared on the same patients: those with the study's first layer, mRNA where there is any.
    In a pool of three or more, each cohort is a fold.
    """
    first_layer = layer_of(study.X, layers_of(study.X)[0])
    compared = measured(first_layer)
    labels = labels_at(study.y[compared], horizon_years)
    event, _ = event_and_time(study.y[compared])
    require_classes(labels, LEAST_PER_CLASS + 1, horizon_years)

    patients = study.X.index[compared]
    cohort = np.zeros(len(patients), int) if (names := cohorts_of(patients)) is None else pd.factorize(names)[0]
    if leaves_cohorts_out(patients):
        return pd.DataFrame({"patient": patients, "repeat": 1, "fold": 1 + cohort})

    smaller_class = min((labels == GOOD).sum(), (labels == POOR).sum())
    if smaller_class < folds:
        logger.warning("The smaller class has %d patients, so there are %d folds, not %d.", *[smaller_class] * 2, folds)
        folds = smaller_class

    tables = []
    for repeat in range(1, repeats + 1):
        fold = deal(labels + 3 * cohort, event, folds, np.random.default_rng([seed, repeat]))
        tables.append(pd.DataFrame({"patient": patients, "repeat": repeat, "fold": fold}))
    return pd.concat(tables, ignore_index=True)


def leaves_cohorts_out(patients: pd.Index | pd.Series) -> bool:
    return len(rows_by_cohort(pd.Index(patients))) >= _COHORTS_TO_LEAVE_OUT


def deal(labels: np.ndarray, event: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Each patient's fold, from 1: like cards, from a pack that is sorted by label and event and else shuffled."""
    shuffle = rng.random(len(labels))
    pack = np.lexsort((shuffle, event, labels))
    place_in_pack = np.argsort(pack)
    return 1 + place_in_pack % folds


def held_out(splits: pd.DataFrame, patients: pd.Index) -> list[tuple[dict[str, int | str], np.ndarray, np.ndarray]]:
    """Each split's numbers, with the positions among `patients` of its training and test patients."""
    found: list[tuple[dict[str, int | str], np.ndarray, np.ndarray]] = []
    for repeat, table in splits.groupby("repeat"):
        rows, folds = patients.get_indexer(table["patient"]), table["fold"].to_numpy()
        for fold in np.unique(folds).tolist():
            found.append(({"repeat": int(repeat), "fold": fold}, rows[folds != fold], rows[folds == fold]))
    return found
