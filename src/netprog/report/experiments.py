"""Figures of the experiments, and of the papers' methods at work."""

import pandas as pd
import plotly.graph_objects as go

from netprog.methods.registry import label
from netprog.report.performance import METRIC_NAMES, intervals
from netprog.report.style import BLUE, GUIDE, ORANGE, PALETTE, figure, method_lines


def training_size(table: pd.DataFrame) -> go.Figure:
    drawn = figure("Training patients", "Mean AUC over the draws", xaxis_tickvals=table["size"].unique())
    for method, look in method_lines(table["method"]).items():
        # One failed draw leaves a gap, since the others would flatter the method.
        means = table[table["method"] == method].groupby("size")["value"].mean(skipna=False)
        drawn.add_scatter(x=means.index, y=means, mode="lines+markers", **look)
    return drawn.add_hline(0.5, line=GUIDE)


def layers(table: pd.DataFrame) -> go.Figure:
    drawn = figure("AUC and 95% interval", height=340, scattermode="group", scattergap=0.5, yaxis_autorange="reversed")
    for method, own in table[table["metric"] == "auc"].groupby("method", sort=False):
        drawn.add_trace(intervals(own, own["layers"].tolist(), name=label(str(method))))
    return drawn.add_vline(0.5, line=GUIDE).update_layout(xaxis_range=[0.2, 1])


def permutations(nulls: pd.DataFrame, tests: pd.DataFrame) -> go.Figure:
    metrics = " or ".join(METRIC_NAMES[metric] for metric in tests["metric"].unique())
    drawn = figure(f"{metrics} with shuffled outcomes (lines: as observed)", "Permutations", 320, barmode="overlay")
    for (method, look), observed in zip(method_lines(tests["method"]).items(), tests["value"]):
        own = nulls["value"][nulls["method"] == method]
        drawn.add_histogram(x=own, name=look["name"], marker_color=look["line"]["color"], opacity=0.6, showlegend=True)
        if pd.notna(observed):
            drawn.add_vline(observed, line=look["line"])
    return drawn


def patient_groups(table: pd.DataFrame) -> go.Figure:
    drawn = figure("First principal component", "Second principal component")
    for (group, poor), own in table.groupby(["group", "poor"]):
        marker = {"color": PALETTE[(group - 1) % len(PALETTE)], "symbol": "x" if poor else "circle-open", "size": 7}
        name = f"group {group}, {'poor' if poor else 'good'}"
        drawn.add_scatter(x=own["pc1"], y=own["pc2"], mode="markers", marker=marker, name=name)
    return drawn


def gan_losses(table: pd.DataFrame) -> go.Figure:
    drawn = figure("Step", "Loss (running mean)")
    for repeat, own in table.groupby("repeat"):
        smooth = own.rolling(max(1, len(own) // 30), min_periods=1).mean()[:: 1 + len(own) // 300]
        for part, colour in (("discriminator", BLUE), ("generator", ORANGE)):
            line = {"color": colour, "width": 1}
            drawn.add_scatter(
                x=smooth["step"], y=smooth[part], mode="lines", line=line, name=part, showlegend=repeat == 1
            )
    return drawn
