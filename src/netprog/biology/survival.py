"""Kaplan-Meier curves and log-rank tests for single genes."""

import numpy as np
import pandas as pd
from scipy import sparse

from netprog.core.arrays import moments
from netprog.core.features import LEAST_IN_GROUP, aligned, columns_of, is_gene
from netprog.core.outcome import event_and_time, has_times, round_times
from netprog.core.study import Study
from netprog.stats.curves import curve_table, log_rank

DESCRIPTIVE = "descriptive: these patients chose the gene"
_MOST_STEPS = 150
_COARSE_STEPS = 10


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


def coarse_times(y: np.ndarray) -> np.ndarray:
    """Round days from 0, with several events between any two and several patients left at the last.

    Finer steps, over many genes, would show on which side of each gene's mean one patient is.
    """
    event, time = event_and_time(y)
    least, days = max(LEAST_IN_GROUP, event.sum() // _COARSE_STEPS), [0.0]
    for day in round_times(time.max()):
        if (event & (time > days[-1]) & (time <= day)).sum() >= least and (time > day).sum() >= LEAST_IN_GROUP:
            days.append(day)
    return np.array(days)


def split_curves(values: np.ndarray, y: np.ndarray, days: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Kaplan-Meier survival and the numbers at risk, each genes x (above the mean, not above) x days."""
    event, time = event_and_time(y)
    steps, at = np.unique(time[event], return_inverse=True)
    dying = sparse.csr_array((np.ones(len(at), np.float32), (at, np.flatnonzero(event))), (len(steps), len(y)))
    at_risk, staying = (time >= steps[:, None]).astype(np.float32), (time > days[:, None]).astype(np.float32)
    mean, survival, counts = moments(values)[1], [], []
    for side in (values > mean, values <= mean):
        members = side.astype(np.float32)
        shares = np.cumprod(1 - (dying @ members) / np.maximum(at_risk @ members, 1), axis=0)
        survival.append(np.r_[np.ones((1, len(mean))), shares][np.searchsorted(steps, days, side="right")])
        counts.append(staying @ members)
    return np.transpose(survival, (2, 0, 1)), np.transpose(counts, (2, 0, 1))
