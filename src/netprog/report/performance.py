"""Figures of how well the methods predict."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from sklearn.metrics import roc_curve

from netprog.core.outcome import UNLABELLED
from netprog.methods.registry import label
from netprog.report.style import BLUE, GUIDE, ORANGE, figure, method_lines

METRIC_NAMES = {
    "c_index": "Harrell's C", "c_uno": "Uno's C", "auc": "AUC", "auc_ipcw": "Weighted AUC", "brier": "Brier score"
}  # fmt: skip


def intervals(table: pd.DataFrame, names: list[str], **trace: object) -> go.Scatter:
    bars = {"array": table["ci_high"] - table["value"], "arrayminus": table["value"] - table["ci_low"], "width": 0}
    return go.Scatter(x=table["value"], y=names, error_x=bars, mode="markers", orientation="h", marker_size=9, **trace)


def comparison(metrics: pd.DataFrame) -> go.Figure:
    drawn = figure("Cross-validated estimate and 95% interval", height=130 + 38 * metrics["method"].nunique())
    for metric, colour, symbol in (("auc", ORANGE, "diamond"), ("c_index", BLUE, "circle")):
        if len(table := metrics[(metrics["metric"] == metric) & metrics["value"].notna()]):
            names = [label(method) for method in table["method"]]
            drawn.add_trace(
                intervals(table, names, name=METRIC_NAMES[metric], marker_color=colour, marker_symbol=symbol)
            )
    drawn.add_vline(0.5, line=GUIDE, annotation_text="chance", annotation_position="top")
    span = [min(0.45, metrics["ci_low"][metrics["metric"] != "brier"].min()) - 0.03, 1]
    return drawn.update_layout(scattermode="group", scattergap=0.4, yaxis_autorange="reversed", xaxis_range=span)


def _unit_square(x: str, y: str) -> go.Figure:
    drawn = figure(
        x, y, 440, xaxis_range=[0, 1], yaxis_range=[0, 1.01], yaxis_scaleanchor="x", xaxis_constrain="domain"
    )
    return drawn.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line=GUIDE)


def roc(predictions: pd.DataFrame, labels: pd.DataFrame) -> go.Figure:
    """The mean of the folds' curves, as the AUC is the mean of their areas."""
    drawn, grid = _unit_square("False positive rate", "True positive rate"), np.linspace(0, 1, 51)
    table = predictions.merge(labels[labels["label"] != UNLABELLED])
    for method, look in method_lines(predictions["method"]).items():
        folds = table[table["method"] == method].groupby(["repeat", "fold"])
        curves = [np.interp(grid, *roc_curve(fold["label"], fold["risk"])[:2]) for _, fold in folds]
        drawn.add_scatter(x=np.r_[0, grid], y=np.r_[0, np.mean(curves, axis=0)], mode="lines", **look)
    return drawn


def calibration(table: pd.DataFrame) -> go.Figure:
    drawn = _unit_square("Predicted risk by the horizon", "Observed risk (Kaplan-Meier)")
    for method, look in method_lines(table["method"]).items():
        own = table[table["method"] == method]
        drawn.add_scatter(x=own["predicted"], y=own["observed"], mode="lines+markers", **look)
    return drawn
