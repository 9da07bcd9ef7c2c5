"""How often added_value.tsv calls the omics' risk significant where the omics say nothing.

Usage: python benchmarks/added_value.py [DRAWS]
"""

import sys

import numpy as np
import pandas as pd
from interval_coverage import cohort, learn
from joblib import Parallel, delayed
from scipy.stats import norm

from netprog import Study
from netprog.evaluation.diagnostics import INFLATION_OF_RISK, added_value
from netprog.evaluation.splits import deal

SCENARIOS = [(60, 0.5), (160, 0.125), (150, 0.5), (500, 0.35)]  # patients, and the rate of events
FOLDS = 10


def p_values(patients: int, rate: float, seed: int) -> pd.Series:
    rng = np.random.default_rng([patients, seed])
    values, y = cohort(patients, rate, 0, rng)
    fold, risks = (
        deal(y["event"], y["event"], FOLDS, rng),
        {"ridge": np.empty(patients), "best genes": np.empty(patients)},
    )
    for test in (fold == held for held in range(1, FOLDS + 1)):
        weights = learn(values[~test], y[~test])
        for learner, risk in risks.items():
            risk[test] = values[test, 2:] @ weights[learner][2:]
    ids = pd.Index([f"P{number}" for number in range(patients)], name="patient")
    covariates = pd.DataFrame(values[:, :2], ids, pd.MultiIndex.from_product([["clinical"], ["first", "second"]]))
    held_out = pd.DataFrame({"patient": ids, "fold": fold, **risks}).melt(
        ["patient", "fold"], None, "method", "omics_risk"
    )
    return added_value(held_out, Study("null", covariates, y)).query("term == 'risk'").set_index("method")["p_value"]


if __name__ == "__main__":
    draws, rows = int(sys.argv[1]) if sys.argv[1:] else 1000, {}
    for scenario in SCENARIOS:
        printed = pd.DataFrame(Parallel(-1)(delayed(p_values)(*scenario, seed) for seed in range(draws)))
        as_if_fixed = printed.apply(lambda p: 2 * norm.sf(INFLATION_OF_RISK * norm.isf(p / 2)))
        rows[scenario] = pd.concat({"as printed": (printed < 0.05).mean(), "as if fixed": (as_if_fixed < 0.05).mean()})
    print(pd.DataFrame(rows).T.round(3).to_string())
