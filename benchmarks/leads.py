"""Whether one method's lead over another, across cohorts, is more than chance."""

from collections.abc import Sequence

import pandas as pd
from scipy.stats import ttest_rel
from statsmodels.stats.multitest import multipletests


def leads(figures: pd.DataFrame, pairs: Sequence[tuple[str, str]]) -> pd.DataFrame:
    """Paired t-tests on a table of cohorts x methods. A win needs Holm's p, which allows for all the pairs, under 0.05.

    The cohort is the unit, since a cohort's folds share their training patients.
    """
    rows = {}
    for method, other in pairs:
        both = figures[[method, other]].dropna()
        test = ttest_rel(both[method], both[other])
        lead = (both[method] - both[other]).mean()
        rows[f"{method} - {other}"] = (len(both), lead, *test.confidence_interval(), test.pvalue)
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["cohorts", "lead", "ci_low", "ci_high", "p"])
    return table.assign(holm=multipletests(table["p"].fillna(1), method="holm")[1])
