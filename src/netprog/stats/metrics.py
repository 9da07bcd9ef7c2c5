"""How well risks and probabilities match outcomes. A metric that the data cannot define is NaN."""

from collections.abc import Callable

import numpy as np

from netprog.core.outcome import DAYS_PER_YEAR, GOOD, POOR, event_and_time, has_times, labels_at
from netprog.stats.curves import Curve, censoring_curve


def _pair_share(risk: np.ndarray, weight: np.ndarray, outlasts: Callable[[np.ndarray], np.ndarray]) -> float:
    """Among pairs of a weighted case and a patient who outlasted them, the share in which the case ranks higher."""
    right = total = 0.0
    cases = np.flatnonzero(weight)
    for block in np.split(cases, range(512, len(cases), 512)):
        pairs = np.broadcast_to(outlasts(block), (len(block), len(risk)))
        own = risk[block, None]
        right += weight[block] @ ((pairs & (own > risk)).sum(axis=1) + 0.5 * (pairs & (own == risk)).sum(axis=1))
        total += weight[block] @ pairs.sum(axis=1)
    return right / total if total else np.nan


def _inverse(chance: np.ndarray) -> np.ndarray:
    return np.divide(1, chance, out=np.zeros_like(chance), where=chance > 0)


def auc(y: np.ndarray, risk: np.ndarray, horizon_years: float, followed: Curve | None = None) -> float:
    """The papers' AUC on labelled patients; given `followed`, weighted to make up for those censored early."""
    labels = labels_at(y, horizon_years)
    weight = (labels == POOR) * (1.0 if followed is None else _inverse(followed(event_and_time(y)[1])))
    return _pair_share(risk, weight, lambda _: labels == GOOD)


def c_index(y: np.ndarray, risk: np.ndarray, followed: Curve | None = None, until: float = np.inf) -> float:
    """Harrell's C; given `followed`, Uno's, over events before `until`."""
    event, time = event_and_time(y)
    weight = (event & (time < until)) * (1.0 if followed is None else _inverse(followed(time)) ** 2)
    return _pair_share(risk, weight, lambda cases: (time > time[cases, None]) | (time == time[cases, None]) & ~event)


def brier(y: np.ndarray, probability: np.ndarray, horizon_years: float, followed: Curve) -> float:
    """Censoring-weighted squared error of the probability of an event by the horizon."""
    labels = labels_at(y, horizon_years)
    weight = _inverse(followed(np.minimum(event_and_time(y)[1], horizon_years * DAYS_PER_YEAR)))
    return float(np.mean(np.isin(labels, (GOOD, POOR)) * weight * ((labels == POOR) - probability) ** 2))


def scorer(cohort_y: np.ndarray, horizon_years: float) -> Callable[..., dict[str, float]]:
    """All metrics for any subset of a cohort's rows. Censoring is estimated once, from the whole cohort."""
    followed, times = censoring_curve(cohort_y), np.sort(event_and_time(cohort_y)[1])
    # Uno's weights explode where few are still followed.
    until = times[min(int((followed(times) >= 0.2).sum()), len(times) - 1)]
    timed = has_times(cohort_y)

    def score(rows: np.ndarray, risk: np.ndarray, probability: np.ndarray | None = None) -> dict[str, float]:
        y = cohort_y[rows]
        scores = {"auc": auc(y, risk, horizon_years)}
        if timed:
            scores["auc_ipcw"] = auc(y, risk, horizon_years, followed)
            scores |= {"c_index": c_index(y, risk), "c_uno": c_index(y, risk, followed, until)}
        if probability is not None:
            scores["brier"] = brier(y, probability, horizon_years, followed)
        return scores

    return score
