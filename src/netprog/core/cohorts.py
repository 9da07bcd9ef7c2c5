"""Which cohort each patient of a pool came from.

It is written into the patient's id, so it survives any choice of X's rows and columns.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from netprog.core.outcome import COHORT, plain_outcome
from netprog.core.study import Study

SEPARATOR = " :: "
_NAMED_COHORTS = 3


def cohorts_of(patients: pd.Index) -> np.ndarray | None:
    """Each patient's cohort, or None where they are not of a pool."""
    parts = [str(patient).partition(SEPARATOR) for patient in patients.tolist()]
    is_pool = parts and all(separator for _, separator, _ in parts)
    return np.array([cohort for cohort, _, _ in parts]) if is_pool else None


def own_ids(patients: pd.Index) -> pd.Index:
    """The ids as the patients' own studies have them."""
    return pd.Index([str(patient).split(SEPARATOR, 1)[-1] for patient in patients.tolist()], name=patients.name)


def rows_by_cohort(patients: pd.Index) -> dict[str, np.ndarray]:
    """The positions of each cohort's patients. Outside a pool they are one cohort without a name."""
    if (cohorts := cohorts_of(patients)) is None:
        return {"": np.arange(len(patients))}
    return {str(name): np.flatnonzero(cohorts == name) for name in pd.unique(cohorts)}


def stratified(y: np.ndarray, patients: pd.Index) -> np.ndarray:
    """For a pool, y with each patient's cohort: likelihoods and metrics then compare patients only within one."""
    if (cohorts := cohorts_of(patients)) is None:
        return y
    outcomes = np.empty(len(y), dtype=[("event", "?"), ("time", "f8"), (COHORT, cohorts.dtype)])
    outcomes[["event", "time"]], outcomes[COHORT] = plain_outcome(y), cohorts
    return outcomes


def separate(study: Study) -> list[Study]:
    """A pool's cohorts, each with the features that it has. Any other study stays as it is."""
    if cohorts_of(study.X.index) is None:
        return [study]
    parts = []
    for name, rows in rows_by_cohort(study.X.index).items():
        X = study.X.iloc[rows].dropna(axis=1, how="all")
        X = X.set_axis(own_ids(X.index)).set_axis(X.columns.remove_unused_levels(), axis=1)
        parts.append(replace(study, name=name, X=X, y=study.y[rows], mrna_scale=None, preparation=None))
    return parts


def pool_name(cohorts: Sequence[str]) -> str:
    """Short enough for a title and a folder."""
    return "+".join(cohorts if len(cohorts) <= _NAMED_COHORTS else [cohorts[0], f"{len(cohorts) - 1}_more"])


def within_cohorts(predictions: pd.DataFrame) -> pd.DataFrame:
    """With a pool's folds divided by cohort, so that whatever is done fold by fold does not compare cohorts."""
    if (cohorts := cohorts_of(pd.Index(predictions["patient"]))) is None:
        return predictions
    return predictions.assign(fold=predictions.groupby([cohorts, "fold"]).ngroup())
