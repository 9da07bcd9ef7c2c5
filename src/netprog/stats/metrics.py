"""How well risks and probabilities match outcomes. A metric that the data cannot define is NaN."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from netprog.core.outcome import (
    COHORT,
    DAYS_PER_YEAR,
    GOOD,
    POOR,
    event_and_time,
    has_times,
    is_stratified,
    labels_at,
    strata_of,
)
from netprog.stats.curves import Curve, censoring_curve

_CASES_AT_ONCE = 512
LEAST_FOLLOWED = 5  # patients beyond a time, for anything to be said about that time


class Tally(NamedTuple):
    """A metric as each patient's part in it, from which both its value and its standard error follow."""

    scored: np.ndarray
    possible: np.ndarray

    @property
    def value(self) -> float:
        total = self.possible.sum()
        return float(self.scored.sum() / total) if total > 0 else np.nan

    def influence(self, value: float) -> np.ndarray:
        """How far each patient pulls the metric from `value`. Their squares sum to its variance."""
        return np.asarray(self.scored - value * self.possible)


def _pair_tally(
    y: np.ndarray, risk: np.ndarray, weight: np.ndarray, outlasts: Callable[[np.ndarray], np.ndarray]
) -> Tally:
    """Over pairs of a weighted case and one of their cohort who outlasted them: those where the case ranks higher."""
    right, compared = np.zeros((2, len(risk)))
    cases = np.flatnonzero(weight)
    for block in np.split(cases, range(_CASES_AT_ONCE, len(cases), _CASES_AT_ONCE)):
        pairs = np.broadcast_to(outlasts(block), (len(block), len(risk)))
        if is_stratified(y):
            pairs = pairs & (y[COHORT] == y[COHORT][block, None])
        own = risk[block, None]
        won = pairs * ((own > risk) + np.float32(0.5) * (own == risk))
        for total, counted in ((right, won), (compared, pairs)):
            total[block] += weight[block] * counted.sum(axis=1)
            total += weight[block] @ counted
    pairs_in_all = compared.sum() / 2 or 1
    return Tally(right / pairs_in_all, compared / pairs_in_all)


def _inverse(chance: np.ndarray) -> np.ndarray:
    return np.divide(1, chance, out=np.zeros_like(chance), where=chance > 0)


def auc_tally(y: np.ndarray, risk: np.ndarray, horizon_years: float, followed: Curve | None = None) -> Tally:
    """The papers' AUC on labelled patients; given `followed`, weighted to make up for those censored early."""
    labels = labels_at(y, horizon_years)
    weight = (labels == POOR) * (1.0 if followed is None else _inverse(followed(event_and_time(y)[1])))
    return _pair_tally(y, risk, weight, lambda _: labels == GOOD)


def c_tally(
    y: np.ndarray, risk: np.ndarray, followed: Curve | None = None, until: float | np.ndarray = np.inf
) -> Tally:
    """Harrell's C; given `followed`, Uno's, over events before `until`."""
    event, time = event_and_time(y)
    weight = (event & (time < until)) * (1.0 if followed is None else _inverse(followed(time)) ** 2)
    return _pair_tally(y, risk, weight, lambda cases: (time > time[cases, None]) | (time == time[cases, None]) & ~event)


def brier_tally(y: np.ndarray, probability: np.ndarray, horizon_years: float, followed: Curve) -> Tally:
    """Censoring-weighted squared error of the probability of an event by the horizon."""
    labels = labels_at(y, horizon_years)
    weight = _inverse(followed(np.minimum(event_and_time(y)[1], horizon_years * DAYS_PER_YEAR)))
    errors = np.isin(labels, (GOOD, POOR)) * weight * ((labels == POOR) - probability) ** 2
    return Tally(errors / len(y), np.full(len(y), 1 / len(y)))


def auc(y: np.ndarray, risk: np.ndarray, horizon_years: float) -> float:
    return auc_tally(y, risk, horizon_years).value


def c_index(y: np.ndarray, risk: np.ndarray) -> float:
    return c_tally(y, risk).value


def is_followed(y: np.ndarray, years: float) -> bool:
    return bool((labels_at(y, years) == GOOD).sum() >= LEAST_FOLLOWED)


class Scorer:
    """All metrics for any subset of a study's rows. Censoring is estimated once, from the whole of each cohort."""

    def __init__(self, y: np.ndarray, horizon_years: float) -> None:
        self.y, self.horizon_years, self._timed = y, horizon_years, has_times(y)
        self._curves: dict[str, Curve] = {}
        self._until, self._reaches_horizon = np.zeros(len(y)), np.zeros(len(y), bool)
        for cohort, rows in strata_of(y).items():
            self._curves[cohort] = followed = censoring_curve(y[rows])
            times = np.sort(event_and_time(y[rows])[1])
            # Uno's weights explode where few are still followed.
            self._until[rows] = times[min(int((followed(times) >= 0.2).sum()), len(times) - 1)]
            self._reaches_horizon[rows] = is_followed(y[rows], horizon_years)

    def __call__(self, rows: np.ndarray, risk: np.ndarray, probability: np.ndarray | None = None) -> dict[str, Tally]:
        y = self.y[rows]

        def followed(times: np.ndarray) -> np.ndarray:
            chances = np.empty(len(y))
            for cohort, own in strata_of(y).items():
                chances[own] = self._curves[cohort](times[own])
            return chances

        tallies = {"auc": auc_tally(y, risk, self.horizon_years)}
        if self._timed:
            tallies["auc_ipcw"] = auc_tally(y, risk, self.horizon_years, followed)
            tallies |= {"c_index": c_tally(y, risk), "c_uno": c_tally(y, risk, followed, self._until[rows])}
        if probability is not None and self._reaches_horizon[rows].all():
            tallies["brier"] = brier_tally(y, probability, self.horizon_years, followed)
        return tallies
