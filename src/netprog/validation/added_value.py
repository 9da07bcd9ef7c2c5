"""What the genes add to a cohort's own covariates."""

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from netprog.core.arrays import moments, standardised, z_scores
from netprog.core.outcome import event_and_time
from netprog.evaluation.splits import deal
from netprog.stats.hazard_ratios import estimable
from netprog.stats.intervals import difference_interval, estimate_of, inflation_of
from netprog.stats.metrics import c_tally
from netprog.stats.regression import fit_cox
from netprog.validation.figures import CROSS_VALIDATED, OK, Figure, normal_figure
from netprog.validation.scores import Score, in_thirds

LEAST_EVENTS_TO_FIT = 10
_EVENTS_PER_TERM = 3
_FOLDS, _PENALTY = 10, 3


def cross_validated(values: np.ndarray, y: np.ndarray, seed: int) -> Score:
    """Each patient's risk from a ridge Cox model of the other folds."""
    event = event_and_time(y)[0]
    fold, risk = deal(event.astype(int), event, _FOLDS, np.random.default_rng(seed)), np.zeros(len(y))
    for held_out in (fold == number for number in np.unique(fold)):
        scores = standardised(values, *moments(values[~held_out])[1:])
        risk[held_out] = scores[held_out] @ fit_cox(scores[~held_out], y[~held_out], _PENALTY).coefficients
    return in_thirds(risk, CROSS_VALIDATED)


def adjusted(y: np.ndarray, risk: np.ndarray, covariates: pd.DataFrame) -> list[Figure]:
    """The hazard ratio for one standard deviation beside the covariates, on the patients who have them all."""
    known = covariates.notna().all(axis=1).to_numpy()
    terms, events = estimable(covariates[known]).to_numpy(), y["event"][known].sum()
    needed = max(LEAST_EVENTS_TO_FIT, _EVENTS_PER_TERM * (terms.shape[1] + 1))
    if not terms.size or events < needed:
        why = f"needs {needed} events among patients with all covariates" if terms.size else "there are no covariates"
        return [Figure(metric, status=why) for metric in ("adjusted_hazard_ratio", "likelihood_ratio_p")]
    without, both = fit_cox(terms, y[known]), fit_cox(np.c_[z_scores(risk[:, None])[known], terms], y[known])
    gain = max(both.log_likelihood - without.log_likelihood, 0)
    return [
        normal_figure("adjusted_hazard_ratio", both.coefficients[0], both.errors[0]),
        Figure("likelihood_ratio_p", float(chdtrc(1, 2 * gain))),
    ]


def gain_in_c(y: np.ndarray, combined: Score, clinical: Score) -> Figure:
    paired = estimate_of(c_tally(y, combined.risk)).minus(estimate_of(c_tally(y, clinical.risk)))
    status = CROSS_VALIDATED if CROSS_VALIDATED in (combined.status, clinical.status) else OK
    inflation = 1 if status == OK else inflation_of("c_index", paired=True)
    low, high, _ = difference_interval(paired, "c_index", int(y["event"].sum()), inflation)
    return Figure("delta_c", paired.value, low, high, status, paired.value, inflation * paired.error)
