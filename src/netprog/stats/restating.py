"""Features that merely restate the outcome, in any unit or coding."""

import numpy as np
from scipy.special import gammaln

from netprog.core.arrays import z_scores

_SCREENED = 60  # patients, on whom every feature is looked at first
_SAME_ORDER = 0.98  # Goodman and Kruskal's gamma; a gene that correlates 0.99 with the time has about 0.91
_SAME_CLASSES = 0.9  # Somers' D
_BY_LUCK = 0.01


def restating(values: np.ndarray, patients: np.ndarray, event: np.ndarray, time: np.ndarray) -> np.ndarray:
    """The columns of `values` that order these patients, its rows, as the time does or divide them as the event does.

    Even a very prognostic gene has many pairs of patients in the wrong order. With so few patients that luck could
    put a feature in the right order, only a multiple of the time counts.
    """
    by_outcome = np.lexsort((time, event))
    some = by_outcome[np.unique(np.linspace(0, len(time) - 1, _SCREENED).astype(int))]
    # Both ends of each class are always among them, however rare events are.
    some = np.union1d(some, np.r_[by_outcome[-10:], by_outcome[:10]])
    budget, found = np.log(_BY_LUCK / values.shape[1]), []
    for column in np.flatnonzero(_is_suspect(values[patients[some]], event[some], time[some])):
        feature = values[patients, column]
        seen = ~np.isnan(feature)
        if _is_time(feature[seen], time[seen], budget) or _is_status(feature[seen], event[seen], budget):
            found.append(column)
    return np.array(found, int)


def _is_suspect(values: np.ndarray, event: np.ndarray, time: np.ndarray) -> np.ndarray:
    """A quick look, which nothing that restates can escape: does it follow the outcome at all where it is known?"""
    scores = z_scores(values)
    known = np.maximum((~np.isnan(values)).sum(axis=0), 1)
    targets = z_scores(np.c_[event, time, time.argsort().argsort()].astype(np.float32))
    return np.asarray(np.abs(targets.T @ scores / known).max(axis=0) > 0.5)


def _agreement(feature: np.ndarray, target: np.ndarray) -> tuple[int, int, int]:
    """Pairs in the same order less pairs in the opposite order; pairs that both order; pairs that the target does."""
    step = 1 + len(feature) // 500
    by_feature, by_target = (np.sign(np.subtract.outer(part[::step], part[::step])) for part in (feature, target))
    together = by_feature * by_target
    return abs(int(together.sum())), int(np.count_nonzero(together)), int(np.count_nonzero(by_target))


def _log_luck(values: np.ndarray) -> float:
    """The chance that shuffled values are in order, either way round."""
    _, ties = np.unique(values, return_counts=True)
    return float(np.log(2) + gammaln(ties + 1).sum() - gammaln(len(values) + 1))


def _is_time(feature: np.ndarray, time: np.ndarray, budget: float) -> bool:
    if len(np.unique(time)) < 4:
        return False
    # Another endpoint's time equals this one for all who had neither event.
    for days in (1, 365.25 / 12, 365.25):
        if len(np.unique(time[np.isclose(feature * days, time, rtol=0.002)])) >= max(4, len(time) / 3):
            return True
    net, ordered, _ = _agreement(feature, time)
    return net >= _SAME_ORDER * ordered > 0 and _log_luck(feature) < budget


def _is_status(feature: np.ndarray, event: np.ndarray, budget: float) -> bool:
    net, _, pairs = _agreement(feature, event.astype(float))
    if len(np.unique(feature)) > 3:  # a true marker may separate the classes all but perfectly
        return net == pairs > 0 and _log_luck(event) < budget
    return net >= _SAME_CLASSES * pairs > 0 and _log_luck(event) < max(budget, np.log(_BY_LUCK / 100))
