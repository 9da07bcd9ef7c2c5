"""Outcomes as scikit-survival's structured arrays, and the papers' good and poor labels."""

import numpy as np
from numpy.typing import ArrayLike

from netprog.core.errors import NetprogError

DAYS_PER_YEAR = 365.25
DEFAULT_HORIZON = 2.0
HORIZONS = {"paad": 1.0, "stad": 1.0, "lgg": 3.0, "kirc": 4.0, "brca": 5.0}  # in years: the 2018 paper's
COHORT = "cohort"  # a third field, which a pool's outcomes get inside fits and metrics
GOOD, POOR, UNLABELLED = 0, 1, -1
# Ready-made labels travel as times on either side of any horizon.
LABEL_DAYS = {POOR: 1e-3, GOOD: 1e6}


def make_outcome(event: ArrayLike, days: ArrayLike) -> np.ndarray:
    y = np.empty(np.shape(event), dtype=[("event", "?"), ("time", "f8")])
    y["event"], y["time"] = event, days
    return y


def event_and_time(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The two fields, whatever they are called."""
    names: tuple[str, ...] = getattr(getattr(y, "dtype", None), "names", None) or ()
    if (
        len(names) < 2
        or names[2:] not in ((), (COHORT,))
        or y.dtype[0] != np.dtype(bool)
        or not (y[names[1]] >= 0).all()
    ):
        raise NetprogError("y must hold a boolean event and a time in days, as study.y and Surv.from_arrays do.")
    return y[names[0]], y[names[1]].astype(float)


def is_stratified(y: np.ndarray) -> bool:
    return COHORT in (y.dtype.names or ())


def plain_outcome(y: np.ndarray) -> np.ndarray:
    """With its two fields under their usual names, and perhaps with unknown times."""
    event, time = (y.dtype.names or ())[:2]
    return make_outcome(y[event], y[time])


def strata_of(y: np.ndarray) -> dict[str, np.ndarray]:
    """The positions of each cohort's patients; outside a pool, of all."""
    if not is_stratified(y):
        return {"": np.arange(len(y))}
    return {str(name): np.flatnonzero(y[COHORT] == name) for name in np.unique(y[COHORT])}


def has_times(y: np.ndarray) -> bool:
    """False where the study came with labels alone."""
    return not np.isin(event_and_time(y)[1], list(LABEL_DAYS.values())).all()


def labels_at(y: np.ndarray, horizon_years: float) -> np.ndarray:
    """POOR for an event within the horizon, GOOD for follow-up beyond it, UNLABELLED otherwise."""
    event, time = event_and_time(y)
    return np.where(time > horizon_years * DAYS_PER_YEAR, GOOD, np.where(event, POOR, UNLABELLED))


def require_classes(labels: np.ndarray, least: int, horizon_years: float) -> None:
    good, poor = (int((labels == side).sum()) for side in (GOOD, POOR))
    if min(good, poor) < least:
        raise NetprogError(
            f"At a horizon of {horizon_years:g} years there are {good} good and {poor} poor patients and each class "
            f"needs {least}: change `horizon_years` or add patients."
        )


def round_times(last_day: float) -> np.ndarray:
    """From 0 to that day in weeks, months or quarters. What is passed on has these times, and never a patient's."""
    step = next((step for step in (DAYS_PER_YEAR / 4, DAYS_PER_YEAR / 12) if last_day >= 12 * step), 7.0)
    return step * np.arange(int(last_day / step + 1e-9) + 1)
