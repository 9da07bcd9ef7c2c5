"""Kaplan-Meier curves and the log-rank test."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from netprog.core.outcome import event_and_time, has_times

Curve = Callable[[np.ndarray], np.ndarray]


def from_then_on(at: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
    """For each distinct time, the count of the patients still at risk, or the sum of their `values`.

    `at` has each patient's place among those times.
    """
    return np.cumsum(np.bincount(at, values)[::-1])[::-1]


def kaplan_meier(event: np.ndarray, time: np.ndarray, leave_first: np.ndarray | None = None) -> Curve:
    """The survival curve as a function of time. `leave_first` marks patients who leave just before their time."""
    times, at = np.unique(time, return_inverse=True)
    at_risk = from_then_on(at) - (0 if leave_first is None else np.bincount(at, leave_first))
    steps = np.r_[1, np.cumprod(1 - np.bincount(at, event) / np.maximum(at_risk, 1))]
    return lambda when: steps[np.searchsorted(times, when, side="right")]


def censoring_curve(y: np.ndarray) -> Curve:
    """The chance of still being followed."""
    event, time = event_and_time(y)
    return kaplan_meier(~event, time, leave_first=event)


def curve_table(event: np.ndarray, time: np.ndarray, steps: np.ndarray | None = None) -> pd.DataFrame:
    """Survival, and the number still at risk afterwards, at the start and at `steps` (by default every time)."""
    days = np.unique(np.r_[0, time if steps is None else steps, time.max()])
    at_risk = len(time) - np.searchsorted(np.sort(time), days, side="right")
    return pd.DataFrame({"days": days, "survival": kaplan_meier(event, time)(days), "at_risk": at_risk})


def log_rank(event: np.ndarray, time: np.ndarray, groups: np.ndarray) -> float:
    """The p-value of all groups having one survival curve."""
    _, at = np.unique(time, return_inverse=True)
    members = np.unique(groups)[1:, None] == groups  # the first group follows from the others
    if not len(members):
        return np.nan
    deaths, at_risk = np.bincount(at, event), from_then_on(at)
    shares = np.array([from_then_on(at, own) for own in members]) / at_risk
    excess = members @ event.astype(float) - shares @ deaths
    weighted = shares * deaths * (at_risk - deaths) / np.maximum(at_risk - 1, 1)
    variance = np.diag(weighted.sum(axis=1)) - weighted @ shares.T
    freedom = np.linalg.matrix_rank(variance)
    return float(chdtrc(freedom, excess @ np.linalg.pinv(variance) @ excess)) if freedom else np.nan


def greenwood_error(event: np.ndarray, time: np.ndarray, days: float) -> float:
    """The standard error of the Kaplan-Meier estimate at that time."""
    times, at = np.unique(time, return_inverse=True)
    deaths, at_risk = np.bincount(at, event), from_then_on(at)
    terms = deaths / (at_risk * np.maximum(at_risk - deaths, 1))
    return float(kaplan_meier(event, time)(np.array(days)) * np.sqrt(terms[times <= days].sum()))


def group_curves(y: np.ndarray, groups: np.ndarray) -> pd.DataFrame:
    """A `curve_table` for each risk group, in order of appearance; none where the outcomes are only labels."""
    event, time = event_and_time(y)
    names = pd.unique(groups) if has_times(y) else []
    curves = [curve_table(event[groups == name], time[groups == name]).assign(risk_group=name) for name in names]
    columns = ["risk_group", "days", "survival", "at_risk"]
    return pd.concat(curves, ignore_index=True)[columns] if curves else pd.DataFrame(columns=columns)
