"""How well one score ranks a cohort's patients, and how true its probabilities are."""

import numpy as np
import pandas as pd

from netprog.core.outcome import DAYS_PER_YEAR, event_and_time, has_times
from netprog.models.prediction import LEAST_EVENTS_TO_JUDGE
from netprog.models.predictor import RISK_GROUPS
from netprog.stats.curves import censoring_curve, greenwood_error, log_rank
from netprog.stats.intervals import cases_behind, estimate_of, inflation_of, on_logit_scale, share_interval
from netprog.stats.metrics import LEAST_FOLLOWED, Tally, auc_tally, brier_tally, c_tally, is_followed
from netprog.stats.odds import event_share
from netprog.stats.regression import fit_cox
from netprog.validation.figures import CROSS_VALIDATED, Figure, normal_figure
from netprog.validation.scores import Score

AUC_YEARS = (1, 2, 3, 5, 10)
_THRESHOLDS = np.arange(1, 20) / 20


def share_figure(metric: str, tally: Tally, cases: int, inflation: float = 1) -> Figure:
    estimate = estimate_of(tally)
    if cases < LEAST_EVENTS_TO_JUDGE or np.isnan(estimate.value):
        return Figure(
            metric,
            status=f"needs {LEAST_EVENTS_TO_JUDGE} patients with an event and {LEAST_FOLLOWED} followed beyond it",
        )
    centre, error = on_logit_scale(estimate.value, inflation * estimate.error, cases)
    return Figure(metric, estimate.value, *share_interval(estimate, cases, inflation), centre=centre, error=error)


def hazard_ratio(y: np.ndarray, risk: np.ndarray, spread: float) -> Figure:
    """For a risk that is higher by `spread`."""
    fit = fit_cox(risk[:, None] / (spread or 1), y)
    return normal_figure("hazard_ratio", fit.coefficients[0], fit.errors[0])


def discrimination(y: np.ndarray, score: Score, horizon_years: float) -> list[Figure]:
    inflation = inflation_of("c_index") if score.status == CROSS_VALIDATED else 1

    def figure(metric: str, tally: Tally, years: float) -> Figure:
        return share_figure(metric, tally, cases_behind(y, metric, years), inflation)

    at_horizon = figure("auc", auc_tally(y, score.risk, horizon_years), horizon_years)
    if not has_times(y):
        return [Figure("c_index", status="the cohort has labels and no times"), at_horizon]
    followed = censoring_curve(y)
    figures = [figure("c_index", c_tally(y, score.risk), horizon_years), at_horizon]
    figures += [figure(f"auc_{years}y", auc_tally(y, score.risk, years, followed), years) for years in AUC_YEARS]
    if score.status != CROSS_VALIDATED:  # risks that were fitted to these outcomes do not meet the tests' assumptions
        figures.append(hazard_ratio(y, score.risk, score.risk.std(ddof=1)))
        figures.append(Figure("log_rank_p", log_rank(*event_and_time(y), score.groups)))
    return figures


def calibration(y: np.ndarray, probability: np.ndarray, horizon_years: float) -> list[Figure]:
    """A slope of 1 and as many events as expected are ideal. The null model gives all the cohort's own share."""
    on_hazard_scale = np.log(-np.log1p(-np.clip(probability, 1e-6, 1 - 1e-6)))
    fit = fit_cox(on_hazard_scale[:, None], y)
    figures = [normal_figure("calibration_slope", fit.coefficients[0], fit.errors[0])]
    observed, cases = event_share(y, horizon_years), cases_behind(y, "brier", horizon_years)
    if not (is_followed(y, horizon_years) and observed > 0):
        why = "the horizon is beyond the follow-up" if observed else "there is no event by the horizon"
        return figures + [Figure(metric, status=why) for metric in ("observed_over_expected", "brier", "brier_null")]
    error = greenwood_error(*event_and_time(y), horizon_years * DAYS_PER_YEAR) / observed
    figures.append(normal_figure("observed_over_expected", np.log(observed / probability.mean()), error))
    for metric, said in (("brier", probability), ("brier_null", np.full(len(y), observed))):
        figures.append(share_figure(metric, brier_tally(y, said, horizon_years, censoring_curve(y)), cases))
    return figures


def calibration_curve(y: np.ndarray, probability: np.ndarray, horizon_years: float) -> pd.DataFrame:
    """Predicted against observed risk, in thirds of the predictions."""
    third = np.ceil(pd.Series(probability).rank().to_numpy() / len(y) * len(RISK_GROUPS))
    rows = [
        (own.sum(), probability[own].mean(), _observed(y[own], horizon_years))
        for own in (third == number for number in np.unique(third))
    ]
    return pd.DataFrame(rows, columns=["patients", "predicted", "observed"])


def decision_curve(y: np.ndarray, probability: np.ndarray, horizon_years: float) -> pd.DataFrame:
    """Vickers and Elkin's net benefit of treating those above each threshold, beside that of treating all."""

    def net_benefit(treated: np.ndarray, threshold: float) -> float:
        share = _observed(y[treated], horizon_years) if treated.any() else 0
        return float(treated.mean() * (share - (1 - share) * threshold / (1 - threshold)))

    rows = [(at, net_benefit(probability > at, at), net_benefit(np.ones(len(y), bool), at)) for at in _THRESHOLDS]
    return pd.DataFrame(rows, columns=["threshold", "net_benefit", "treat_all"])


def _observed(y: np.ndarray, years: float) -> float:
    """NaN where the last patient was censored before then."""
    share = event_share(y, years)
    return share if share == 1 or y["time"].max() >= years * DAYS_PER_YEAR else np.nan
