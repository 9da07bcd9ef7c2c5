"""The summary across cohorts."""

import numpy as np
import pandas as pd

from netprog.stats.meta_analysis import random_effects
from netprog.validation.figures import Figure, from_scale

POOLED = "pooled"


def pool_figures(figures: pd.DataFrame) -> pd.DataFrame:
    """Each model's, part's and metric's summary. `figures` are of independent cohorts with one endpoint."""
    rows = []
    for (model, part, metric), own in figures.groupby(["model", "part", "metric"], sort=False):
        usable = own[own["error"] > 0]
        if len(usable):  # a model's own fit is not pooled with one that was made within a cohort
            usable = usable[usable["status"] == usable["status"].mode()[0]]
        if len(usable) > 1:
            pooled = random_effects(usable["centre"].to_numpy(), usable["error"].to_numpy())
            value, low, high = from_scale(metric)(np.array(pooled[:3]))
            figure = Figure(metric, value, low, high, usable["status"].iloc[0])
            rows.append((POOLED, model, part, *figure, len(usable), pooled.i_squared))
        elif metric == "c_index":
            figure = Figure(metric, status="needs figures from two cohorts with one endpoint")
            rows.append((POOLED, model, part, *figure, len(usable), np.nan))
    return pd.DataFrame(rows, columns=["cohort", "model", "part", *Figure._fields, "cohorts", "i_squared"])
