"""Cox regression on a few terms, for the tables that papers print."""

import warnings
from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import stats

from netprog.stats.intervals import NORMAL_REACH


def estimable(terms: pd.DataFrame) -> pd.DataFrame:
    """A covariate that a handful of patients alone differ in has no finite estimate."""
    return terms.loc[:, [(column != column.median()).sum() >= 5 for _, column in terms.items()]].astype(float)


def cox_table(
    terms: pd.DataFrame, outcomes: pd.DataFrame, inflation: Mapping[str, float] | None = None
) -> pd.DataFrame:
    """Hazard ratios, with Grambsch and Therneau's test of proportional hazards against the rank of time.

    `inflation` has factors on some terms' standard errors.
    """
    from statsmodels.duration.hazard_regression import PHReg

    terms = estimable(terms)
    event, time = outcomes["event"].to_numpy(), outcomes["time"].to_numpy()
    table = pd.DataFrame({"term": terms.columns, "patients": len(terms)})
    if not 0 < terms.shape[1] < event.sum():
        return table
    try:
        with warnings.catch_warnings(action="ignore"):
            fit = PHReg(time, terms.to_numpy(), event.astype(int), strata=outcomes["fold"].to_numpy()).fit()
            errors = fit.bse * [(inflation or {}).get(term, 1) for term in terms]
            low, high = (np.exp(fit.params + side * NORMAL_REACH * errors) for side in (-1, 1))
    except np.linalg.LinAlgError:
        return table
    residuals, covariance = _schoenfeld(terms.to_numpy(), fit.params, outcomes), fit.cov_params()
    when = stats.rankdata(time)[event] - stats.rankdata(time)[event].mean()
    statistic = event.sum() * (when @ residuals @ covariance) ** 2 / (np.diag(covariance) * (when @ when))
    return table.assign(
        hazard_ratio=np.exp(fit.params), ci_low=low, ci_high=high, p_value=2 * stats.norm.sf(abs(fit.params) / errors),
        proportional_p=stats.chi2.sf(statistic, 1),
    )  # fmt: skip


def _schoenfeld(values: np.ndarray, weights: np.ndarray, outcomes: pd.DataFrame) -> np.ndarray:
    """For each event, the patient's values less the risk-weighted mean of those still at risk in their fold."""
    event, time, fold = (outcomes[name].to_numpy() for name in ("event", "time", "fold"))
    relative = np.exp((values - values.mean(axis=0)) @ weights)
    at_risk = (relative * (time >= time[case]) * (fold == fold[case]) for case in np.flatnonzero(event))
    return np.asarray(values[event] - [shares @ values / shares.sum() for shares in at_risk])
