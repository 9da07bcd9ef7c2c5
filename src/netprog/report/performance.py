"""Figures of how well the methods predict."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import sklearn

from netprog.core.cohorts import within_cohorts
from netprog.core.features import LEAST_IN_GROUP
from netprog.core.outcome import DAYS_PER_YEAR, UNLABELLED, round_times
from netprog.methods.registry import label
from netprog.models.predictor import RISK_GROUPS
from netprog.report.style import BLUE, GREY, GUIDE, ORANGE, VERMILION, WIDE, figure, method_lines

METRIC_NAMES = {
    "c_index": "Harrell's C", "c_uno": "Uno's C", "auc": "AUC", "auc_ipcw": "Weighted AUC", "brier": "Brier score"
}  # fmt: skip


def error_bars(table: pd.DataFrame, **look: object) -> dict[str, object]:
    return {"array": table["ci_high"] - table["value"], "arrayminus": table["value"] - table["ci_low"], **look}


def intervals(table: pd.DataFrame, names: list[str], **trace: object) -> go.Scatter:
    bars = error_bars(table, width=0)
    return go.Scatter(x=table["value"], y=names, error_x=bars, mode="markers", orientation="h", marker_size=9, **trace)


def comparison(metrics: pd.DataFrame) -> go.Figure:
    drawn = figure("Estimate and 95% interval", height=130 + 38 * metrics["method"].nunique(), meta=WIDE)
    for metric, colour, symbol in (("auc", ORANGE, "diamond"), ("c_index", BLUE, "circle")):
        if len(table := metrics[(metrics["metric"] == metric) & metrics["value"].notna()]):
            names = [label(method) for method in table["method"]]
            drawn.add_trace(
                intervals(table, names, name=METRIC_NAMES[metric], marker_color=colour, marker_symbol=symbol)
            )
    drawn.add_vline(0.5, line=GUIDE, annotation_text="chance", annotation_position="top")
    span = [min(0.45, metrics["ci_low"][metrics["metric"] != "brier"].min()) - 0.03, 1]
    return drawn.update_layout(scattermode="group", scattergap=0.4, yaxis_autorange="reversed", xaxis_range=span)


def unit_square(x: str, y: str) -> go.Figure:
    fixed = {"range": [0, 1.01], "constrain": "domain"}  # on a narrow page the square shrinks, and its axes stay
    drawn = figure(x, y, 540, xaxis=fixed, yaxis=fixed | {"scaleanchor": "x"})
    return drawn.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line=GUIDE)


def roc(predictions: pd.DataFrame, labels: pd.DataFrame) -> go.Figure:
    """The mean of the folds' curves, as the AUC is the mean of their areas."""
    drawn, grid = unit_square("False positive rate", "True positive rate"), np.linspace(0, 1, 51)
    table = within_cohorts(predictions).merge(labels[labels["label"] != UNLABELLED])
    for method, look in method_lines(predictions["method"]).items():
        folds = table[table["method"] == method].groupby(["repeat", "fold"])
        curves = [
            np.interp(grid, *sklearn.metrics.roc_curve(fold["label"], fold["risk"])[:2])
            for _, fold in folds
            if fold["label"].nunique() > 1
        ]
        drawn.add_scatter(
            x=np.r_[0, grid], y=np.r_[0, np.mean(curves or [grid * np.nan], axis=0)], mode="lines", **look
        )
    return drawn


def calibration(table: pd.DataFrame) -> go.Figure:
    drawn = unit_square("Predicted risk by the horizon", "Observed risk (Kaplan-Meier)")
    for method, look in method_lines(table["method"]).items():
        own = table[table["method"] == method]
        drawn.add_scatter(x=own["predicted"], y=own["observed"], mode="lines+markers", **look)
    return drawn


def survival_curves(curves: pd.DataFrame) -> go.Figure:
    """One method's Kaplan-Meier curves, read off at round times so that they show no patient's own."""
    leaving = -curves.groupby("risk_group")["at_risk"].diff().fillna(0).astype(int)
    last_few = np.sort(np.repeat(curves["days"], leaving))[-LEAST_IN_GROUP:]  # their tail would be theirs alone
    days, groups = round_times(last_few[0]), {}
    for group, colour in zip(RISK_GROUPS, (BLUE, GREY, VERMILION)):
        if len(own := curves[curves["risk_group"] == group]):
            rows = own.iloc[np.searchsorted(own["days"], days, side="right") - 1]
            survival = rows["survival"].where(days <= own["days"].max()).round(3)
            groups[group] = colour, survival.to_numpy(), rows["at_risk"].to_numpy()
    years = days / DAYS_PER_YEAR
    step = next((step for step in (1, 2, 4, 8, 20, 40) if len(years) <= 8 * step), len(years) // 8)
    return curves_above_counts(years, groups, np.arange(0, len(years), step))


def curves_above_counts(
    years: np.ndarray, groups: Mapping[str, tuple[str, np.ndarray, np.ndarray]], ticks: np.ndarray, shape: str = "hv"
) -> go.Figure:
    """Each group is a colour, and its survival and number at risk at these years. `ticks` are places among them."""
    last = max(years[-1], 0.02)
    drawn = figure("Years", "Event-free share", 460, yaxis={"domain": [0.26, 1], "range": [0, 1.02]})
    drawn.update_layout(
        xaxis={"tickvals": years[ticks].round(2), "range": [-0.09 * last, 1.05 * last], "anchor": "y2", "tickangle": 0},
        yaxis2={
            "domain": [0, 0.2],
            "title": "At risk",
            "showgrid": False,
            "ticks": "",
            "range": [len(groups) - 0.4, -0.6],
        },
    )
    for group, (colour, survival, at_risk) in groups.items():
        drawn.add_scatter(x=years, y=survival, mode="lines", line={"shape": shape, "color": colour}, name=group)
        look = {"mode": "text", "textfont": {"color": colour, "size": 11}, "showlegend": False, "hoverinfo": "skip"}
        counts = at_risk[ticks].astype(str).tolist()
        drawn.add_scatter(x=years[ticks], y=[group] * len(ticks), text=counts, yaxis="y2", cliponaxis=False, **look)
    return drawn


def with_interval(table: pd.DataFrame, sign: str = "") -> list[str]:
    rows = table[["value", "ci_low", "ci_high"]].itertuples(index=False)
    return ["" if np.isnan(v) else f"{v:{sign}.3f} ({low:{sign}.2f} to {high:{sign}.2f})" for v, low, high in rows]
