"""Kaplan-Meier curves and log-rank tests for single genes."""

import numpy as np
import pandas as pd

from netprog.evaluation.metrics import kaplan_meier
from netprog.methods.features import aligned, columns_of, is_gene
from netprog.outcome import event_and_time, has_times
from netprog.study.study import Study

DESCRIPTIVE = "descriptive: these patients chose the gene"
_MOST_STEPS = 150


def curve_table(event: np.ndarray, time: np.ndarray, steps: np.ndarray | None = None) -> pd.DataFrame:
    """Survival, and the number still at risk afterwards, at the start and at `steps` (by default every time)."""
    days = np.unique(np.r_[0, time if steps is None else steps, time.max()])
    at_risk = len(time) - np.searchsorted(np.sort(time), days, side="right")
    return pd.DataFrame({"days": days, "survival": kaplan_meier(event, time)(days), "at_risk": at_risk})


def log_rank(event: np.ndarray, time: np.ndarray, high: np.ndarray) -> float:
    """The two-sided p-value."""
    from scipy.stats import chi2

    _, at = np.unique(time, return_inverse=True)
    deaths, everyone, in_high = (
        np.bincount(at, event),
        *(np.cumsum(np.bincount(at, w)[::-1])[::-1] for w in (None, high)),
    )
    share = in_high / everyone
    variance = (deaths * share * (1 - share) * (everyone - deaths) / np.maximum(everyone - 1, 1)).sum()
    return float(chi2.sf((event[high].sum() - deaths @ share) ** 2 / variance, 1)) if variance else np.nan


def gene_survival(study: Study, signatures: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Patients above each gene's mean against the rest, as in the GVES paper: the tests, and the curves."""
    genes = signatures[is_gene(signatures) & has_times(study.y)]
    columns, tests, curves = columns_of(genes).unique(), [], []
    for (layer, gene), values in zip(columns, aligned(study.X, columns).T):
        seen = ~np.isnan(values)
        (event, time), high = event_and_time(study.y[seen]), values[seen] > values[seen].mean()
        tests.append((gene, layer, values[seen].mean(), high.sum(), (~high).sum(), log_rank(event, time, high)))
        for name, side in (("high", high), ("low", ~high)):
            if side.any():
                steps = np.unique(time[side & event])
                curve = curve_table(event[side], time[side], steps[:: 1 + len(steps) // _MOST_STEPS])
                curves.append(((gene, layer, name), curve))
    table = pd.DataFrame(tests, columns=["gene", "layer", "cutoff", "high", "low", "p_value"]).assign(note=DESCRIPTIVE)
    keys = ["gene", "layer", "group"]
    return (
        genes[["method", "gene", "layer"]].merge(table.astype({"gene": "str", "layer": "str"})),
        pd.concat(dict(curves), names=keys).reset_index(keys).reset_index(drop=True)
        if curves
        else pd.DataFrame(columns=[*keys, "days", "survival", "at_risk"]),
    )
