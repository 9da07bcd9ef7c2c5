"""Each omics layer alone against all together."""

import pandas as pd
import plotly.graph_objects as go

from netprog.methods.registry import label
from netprog.report.page import Part, render_part
from netprog.report.performance import intervals
from netprog.report.style import GUIDE, figure

_TEMPLATE = """
<h3>Each layer alone</h3>
{{ figure("layers", "Without covariates, on the patients who have every layer.") }}
{{ table(overlap, "short") }}
"""


def write(layer_metrics: pd.DataFrame, layer_overlap: pd.DataFrame) -> Part:
    if layer_metrics.empty:
        return Part()
    return render_part(_TEMPLATE, None, {"layers": _draw(layer_metrics)}, overlap=layer_overlap)


def _draw(table: pd.DataFrame) -> go.Figure:
    drawn = figure("AUC and 95% interval", height=340, scattermode="group", scattergap=0.5, yaxis_autorange="reversed")
    for method, own in table[table["metric"] == "auc"].groupby("method", sort=False):
        drawn.add_trace(intervals(own, own["layers"].tolist(), name=label(str(method))))
    return drawn.add_vline(0.5, line=GUIDE).update_layout(xaxis_range=[0.2, 1])
