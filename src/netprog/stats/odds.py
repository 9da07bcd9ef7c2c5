"""From the chance of a poor label to the chance of an event."""

import numpy as np

from netprog.core.outcome import DAYS_PER_YEAR, GOOD, POOR, event_and_time, labels_at
from netprog.stats.curves import kaplan_meier


def event_share(y: np.ndarray, years: float) -> float:
    """Kaplan and Meier's estimate of the share with an event by then."""
    return 1 - float(kaplan_meier(*event_and_time(y))(np.array(years * DAYS_PER_YEAR)))


def label_odds(y: np.ndarray, horizon_years: float) -> float:
    """The cohort's odds of an event, over those among its labelled patients.

    Labels keep every early event but only the survivors who were followed for long, so a classifier overstates risk.
    """
    labels, share = labels_at(y, horizon_years), event_share(y, horizon_years)
    return float(share / (1 - share) * (labels == GOOD).sum() / (labels == POOR).sum())


def times_odds(probability: np.ndarray, factor: float) -> np.ndarray:
    return np.asarray(probability * factor / (probability * factor + 1 - probability))
