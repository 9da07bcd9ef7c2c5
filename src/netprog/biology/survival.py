"""Kaplan-Meier curves and log-rank tests for single genes."""

import numpy as np
import pandas as pd

from netprog.core.features import aligned, columns_of, is_gene
from netprog.core.outcome import event_and_time, has_times
from netprog.core.study import Study
from netprog.stats.curves import curve_table, log_rank

DESCRIPTIVE = "descriptive: these patients chose the gene"
_MOST_STEPS = 150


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
