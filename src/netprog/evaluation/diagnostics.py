"""What out-of-fold predictions say beyond one figure: calibration, risk groups, and value added to the clinic."""

import numpy as np
import pandas as pd

from netprog.core.cohorts import cohorts_of, within_cohorts
from netprog.core.features import DERIVED, layer_of, layers_of
from netprog.core.outcome import event_and_time, has_times, make_outcome
from netprog.core.study import CLINICAL, Study
from netprog.methods.registry import CLINICAL_BASELINE
from netprog.models.predictor import RISK_GROUPS
from netprog.stats.curves import group_curves
from netprog.stats.hazard_ratios import cox_table
from netprog.stats.odds import event_share

# Each patient's outcome also shaped the other folds' risks. See benchmarks/added_value.py.
INFLATION_OF_RISK = 1.5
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
            observed = event_share(make_outcome(part["event"], part["time"]), horizon_years)
            rows.append((method, fifth, len(part), part["probability"].mean(), observed))
    return pd.DataFrame(rows, columns=["method", "fifth", "patients", "predicted", "observed"])


def risk_group_curves(predictions: pd.DataFrame, study: Study) -> pd.DataFrame:
    """A pool's groups are thirds within each cohort: by common cut-offs, the curves would also part by cohort."""
    if cohorts_of(study.X.index) is not None and len(predictions):
        risks = within_cohorts(predictions).groupby(["method", "repeat", "fold"])["risk"]
        share = (risks.rank() - 0.5) / risks.transform("size")
        predictions = predictions.assign(risk_group=np.array(RISK_GROUPS)[(3 * share).astype(int)])
    curves = [
        group_curves(make_outcome(table["event"], table["time"]), table["risk_group"].to_numpy()).assign(method=method)
        for method, table in with_outcomes(predictions, study).groupby("method", sort=False)
    ]
    columns = ["method", "risk_group", "days", "survival", "at_risk"]
    return pd.concat(curves, ignore_index=True)[columns] if curves else pd.DataFrame(columns=columns)


def added_value(predictions: pd.DataFrame, study: Study) -> pd.DataFrame:
    """For each method, a Cox model of its out-of-fold risk from omics (per standard deviation) with the covariates.

    The risk must not hold the covariates too, or it would take their effects. The model is stratified by fold and
    cohort, and uses the patients whose covariates are all known.
    """
    covariates = _with_squares(adjusters(study.X))
    tables = []
    for method, table in with_outcomes(within_cohorts(predictions), study).groupby("method", sort=False):
        if method != CLINICAL_BASELINE and has_times(study.y):
            by_fold = table.groupby("fold")["omics_risk"]
            centred = table["omics_risk"] - by_fold.transform("mean")
            risk = (centred / by_fold.transform("std").where(lambda spread: spread > 1e-9)).fillna(0).rename("risk")
            terms = pd.concat([risk, covariates.loc[table["patient"]].set_axis(table.index)], axis=1).dropna()
            tables.append(cox_table(terms, table.loc[terms.index], {"risk": INFLATION_OF_RISK}).assign(method=method))
    return (
        pd.concat(tables, ignore_index=True).reindex(columns=_COX_COLUMNS)
        if tables
        else pd.DataFrame(columns=_COX_COLUMNS)
    )


def adjusters(X: pd.DataFrame) -> pd.DataFrame:
    """The covariates that most patients have, as the terms of a Cox model."""
    table = layer_of(X, CLINICAL) if CLINICAL in layers_of(X) else pd.DataFrame(index=X.index)
    table = table.loc[:, table.notna().mean() > 0.5]
    stems = pd.Index([name.partition("=")[0] for name in table])
    return table.loc[:, stems.duplicated() | ~stems.duplicated(keep=False)]  # a category's first level is its reference


def _with_squares(covariates: pd.DataFrame) -> pd.DataFrame:
    """The omics must add more than a curve in age or stage. Two stages make no curve."""
    curved = covariates.loc[:, covariates.nunique() > 2]
    squares = {name: square(curved) for (layer, name), square in DERIVED.items() if layer == CLINICAL}
    return covariates.assign(**squares).dropna(axis=1, how="all")
