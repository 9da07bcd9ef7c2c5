"""The figures of a validation."""

import pandas as pd
import plotly.graph_objects as go

from netprog.report.performance import error_bars, intervals, unit_square
from netprog.report.style import BLUE, GREEN, GREY, GUIDE, ORANGE, figure, plain
from netprog.validation.measures import AUC_YEARS
from netprog.validation.pooling import POOLED

_COLOURS = {"genes": BLUE, "clinical": ORANGE, "combined": GREEN}


def forest(own: pd.DataFrame, floor: pd.DataFrame) -> go.Figure:
    """One model's C-index in each cohort and pooled, beside the range of the random signatures."""
    order = plain([*own["cohort"][own["cohort"] != POOLED].unique(), POOLED])
    drawn = figure("C-index and 95% interval", height=140 + 62 * len(order), scattermode="group", scattergap=0.3)
    for part, table in own.dropna(subset="value").groupby("part", sort=False):
        symbols = ["diamond" if cohort == POOLED else "circle" for cohort in table["cohort"]]
        drawn.add_trace(
            intervals(table, plain(table["cohort"]), name=part, marker_color=_COLOURS[part], marker_symbol=symbols)
        )
    drawn.add_trace(
        intervals(floor, plain(floor["cohort"]), name="random genes", marker_color=GREY, marker_symbol="square")
    )
    drawn.add_vline(0.5, line=GUIDE, annotation_text="chance", annotation_position="top")
    drawn.update_xaxes(range=[min(0.45, own["ci_low"].min(), floor["ci_low"].min()) - 0.03, 1])
    return drawn.update_yaxes(type="category", categoryarray=order, autorange="reversed")


def auc_over_time(own: pd.DataFrame) -> go.Figure:
    drawn = figure("Years", "AUC, weighted for censoring", 340, showlegend=True, yaxis_range=[0, 1])
    years = own["metric"].map({f"auc_{when}y": when for when in AUC_YEARS})
    for part, table in own.assign(years=years).dropna(subset=["years", "value"]).groupby("part", sort=False):
        bars = error_bars(table, thickness=1)
        drawn.add_scatter(x=table["years"], y=table["value"], error_y=bars, name=part, line_color=_COLOURS[part])
    return drawn.add_hline(0.5, line=GUIDE)


def calibration_plot(own: pd.DataFrame) -> go.Figure:
    drawn = unit_square("Predicted risk by the horizon", "Observed risk (Kaplan-Meier)")
    for part, table in own.groupby("part", sort=False):
        drawn.add_scatter(x=table["predicted"], y=table["observed"], name=part, line_color=_COLOURS[part])
    return drawn


def decision_plot(own: pd.DataFrame) -> go.Figure:
    drawn = figure("Risk above which a patient is treated", "Net benefit", 340)
    for part, table in own.groupby("part", sort=False):
        drawn.add_scatter(
            x=table["threshold"], y=table["net_benefit"], mode="lines", name=part, line_color=_COLOURS[part]
        )
    everyone = own.drop_duplicates("threshold")
    drawn.add_scatter(x=everyone["threshold"], y=everyone["treat_all"], mode="lines", name="treat all", line_color=GREY)
    drawn.add_scatter(x=[0, 1], y=[0, 0], mode="lines", name="treat none", line=GUIDE)
    top = max(own[["net_benefit", "treat_all"]].max().max(), 0.02)
    return drawn.update_yaxes(range=[-0.3 * top, 1.1 * top])
