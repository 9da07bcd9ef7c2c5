"""What out-of-fold predictions say beyond one figure: calibration, risk groups, and value added to the clinic."""

import warnings

import numpy as np
import pandas as pd
from scipy import stats

from netprog.biology.survival import curve_table
from netprog.evaluation.metrics import kaplan_meier
from netprog.methods.features import DERIVED, aligned
from netprog.outcome import DAYS_PER_YEAR, event_and_time, has_times
from netprog.study.study import CLINICAL, Study

_BINS = 5
_COX_COLUMNS = ["method", "term", "hazard_ratio", "ci_low", "ci_high", "p_value", "proportional_p", "patients"]


def with_outcomes(predictions: pd.DataFrame, study: Study) -> pd.DataFrame:
    """The first repeat's predictions, so that each patient counts once, beside their outcomes."""
    table = predictions[predictions["repeat"] == 1] if "repeat" in predictions else predictions
    event, time = event_and_time(study.y[study.X.index.get_indexer(table["patient"])])
    return table.assign(event=event, time=time)


def calibration(predictions: pd.DataFrame, study: Study, horizon_years: float) -> pd.DataFrame:
    """Predicted against observed (Kaplan-Meier) risk by the horizon, in fifths of the predictions."""
    rows = []
    for method, table in with_outcomes(predictions, study).dropna(subset="probability").groupby("method", sort=False):
        fifths = np.ceil(table["probability"].rank() / len(table) * _BINS).astype(int)
        for fifth, part in table.groupby(fifths):
            surviving = kaplan_meier(part["event"].to_numpy(), part["time"].to_numpy())
            observed = 1 - float(surviving(np.array(horizon_years * DAYS_PER_YEAR)))
            rows.append((method, fifth, len(part), part["probability"].mean(), observed))
    return pd.DataFrame(rows, columns=["method", "fifth", "patients", "predicted", "observed"])


def risk_group_curves(predictions: pd.DataFrame, study: Study) -> pd.DataFrame:
    groups = with_outcomes(predictions, study).groupby(["method", "risk_group"], sort=False)
    curves = [
        curve_table(part["event"].to_numpy(), part["time"].to_numpy()).assign(method=method, risk_group=group)
        for (method, group), part in groups
        if study.endpoint != "label"
    ]
    columns = ["method", "risk_group", "days", "survival", "at_risk"]
    return pd.concat(curves, ignore_index=True)[columns] if curves else pd.DataFrame(columns=columns)


def added_value(predictions: pd.DataFrame, study: Study) -> pd.DataFrame:
    """For each method, a Cox model of its out-of-fold risk (per standard deviation) with the covariates.

    It is stratified by fold, and uses the patients whose covariates are all known.
    """
    covariates = _adjusters(study.X)
    tables = []
    for method, table in with_outcomes(predictions, study).groupby("method", sort=False):
        if method != "clinical_cox" and has_times(study.y):
            by_fold = table.groupby("fold")["risk"]
            risk = ((table["risk"] - by_fold.transform("mean")) / by_fold.transform("std")).fillna(0)
            terms = pd.concat([risk, covariates.loc[table["patient"]].set_axis(table.index)], axis=1).dropna()
            tables.append(cox_table(terms, table.loc[terms.index]).assign(method=method))
    return (
        pd.concat(tables, ignore_index=True).reindex(columns=_COX_COLUMNS)
        if tables
        else pd.DataFrame(columns=_COX_COLUMNS)
    )


def _adjusters(X: pd.DataFrame) -> pd.DataFrame:
    """The covariates with their squares, which NetworkCox has too: its risk must add more than a curve in age."""
    columns = X.columns[X.columns.get_level_values(0) == CLINICAL].append(pd.MultiIndex.from_tuples(DERIVED))
    columns = columns[columns.get_level_values(0) == CLINICAL]
    table = pd.DataFrame(aligned(X, columns), X.index, columns.get_level_values(1))
    table = table.loc[:, table.notna().mean() > 0.5]
    if table.get("stage", pd.Series()).nunique() < 3:
        table = table.drop(columns="(stage-2)^2", errors="ignore")
    stems = pd.Index([name.partition("=")[0] for name in table])
    return table.loc[:, stems.duplicated() | ~stems.duplicated(keep=False)]  # a category's first level is its reference


def cox_table(terms: pd.DataFrame, outcomes: pd.DataFrame) -> pd.DataFrame:
    """Hazard ratios, with Grambsch and Therneau's test of proportional hazards against the rank of time."""
    from statsmodels.duration.hazard_regression import PHReg

    # A covariate that a handful of patients alone differ in has no finite estimate.
    terms = terms.loc[:, [(column != column.median()).sum() >= 5 for _, column in terms.items()]].astype(float)
    event, time = outcomes["event"].to_numpy(), outcomes["time"].to_numpy()
    table = pd.DataFrame({"term": terms.columns, "patients": len(terms)})
    if not 0 < terms.shape[1] < event.sum():
        return table
    try:
        with warnings.catch_warnings(action="ignore"):
            fit = PHReg(time, terms.to_numpy(), event.astype(int), strata=outcomes["fold"].to_numpy()).fit()
            low, high = np.exp(fit.conf_int()).T
    except np.linalg.LinAlgError:
        return table
    residuals, covariance = _schoenfeld(terms.to_numpy(), fit.params, outcomes), fit.cov_params()
    when = stats.rankdata(time)[event] - stats.rankdata(time)[event].mean()
    statistic = event.sum() * (when @ residuals @ covariance) ** 2 / (np.diag(covariance) * (when @ when))
    return table.assign(
        hazard_ratio=np.exp(fit.params), ci_low=low, ci_high=high, p_value=fit.pvalues,
        proportional_p=stats.chi2.sf(statistic, 1),
    )  # fmt: skip


def _schoenfeld(values: np.ndarray, weights: np.ndarray, outcomes: pd.DataFrame) -> np.ndarray:
    """For each event, the patient's values less the risk-weighted mean of those still at risk in their fold."""
    event, time, fold = (outcomes[name].to_numpy() for name in ("event", "time", "fold"))
    relative = np.exp((values - values.mean(axis=0)) @ weights)
    at_risk = (relative * (time >= time[case]) * (fold == fold[case]) for case in np.flatnonzero(event))
    return np.asarray(values[event] - [shares @ values / shares.sum() for shares in at_risk])
