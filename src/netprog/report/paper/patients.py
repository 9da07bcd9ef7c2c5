"""Who the patients are, and how they got from the files to the analysis."""

from textwrap import wrap

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from netprog.core.cohorts import rows_by_cohort
from netprog.core.features import LEAST_IN_GROUP, has_layer, layer_of, layers_of
from netprog.core.outcome import DAYS_PER_YEAR, UNLABELLED, has_times
from netprog.core.study import CLINICAL, Study
from netprog.report.style import figure, plain
from netprog.stats.curves import censoring_curve

SEXES = {0: "female", 1: "male"}
_LEVELS = {
    "sex": SEXES,
    "stage": dict(enumerate(["0", "I", "II", "III", "IV"])),
}
_MOST_CODES = 6
_CONNECTOR = {"mode": "lines", "line": {"color": "#444", "width": 1}, "showlegend": False, "hoverinfo": "skip"}


def characteristics(study: Study) -> pd.DataFrame:
    """A column for all patients and, in a pool, one for each cohort."""
    groups = {"all": np.arange(len(study.X))} | {
        name: rows for name, rows in rows_by_cohort(study.X.index).items() if name
    }
    table = pd.DataFrame({name: _described(study, rows) for name, rows in groups.items()})
    return table.rename_axis("characteristic").reset_index()


def _described(study: Study, rows: np.ndarray) -> dict[str, str]:
    def share(marked: np.ndarray | pd.Series) -> str:
        return f"{marked.sum()} ({marked.mean():.0%})"

    y, layers = study.y[rows], layers_of(study.X)
    lines = {"Patients": str(len(rows)), f"Events ({study.endpoint})" if has_times(y) else "Poor": share(y["event"])}
    if has_times(y):
        lines["Median follow-up in years (reverse Kaplan-Meier)"] = median_follow_up(y)
    lines |= {f"With {layer}": share(has_layer(study.X, layer)[rows]) for layer in layers if layer != CLINICAL}
    for name, everyone in layer_of(study.X, CLINICAL).items() if CLINICAL in layers else ():
        values, (covariate, is_level, level) = everyone.iloc[rows], name.partition("=")
        codes = np.sort(everyone.dropna().unique())
        if is_level:
            lines[f"{covariate}: {level}"] = share(values == 1)
        elif len(codes) <= _MOST_CODES and (codes % 1 == 0).all():
            lines |= {
                f"{name}: {_LEVELS.get(name, {}).get(code, f'{code:g}')}": share(values == code) for code in codes
            }
        else:  # a median or a range would be single patients' values
            is_shown = values.count() >= LEAST_IN_GROUP
            lines[f"{name}, mean (SD)"] = f"{values.mean():.3g} ({values.std():.3g})" if is_shown else ""
        if everyone.isna().any():
            lines.pop(f"{covariate}: unknown", None)  # to come after the last level
            lines[f"{covariate}: unknown"] = share(values.isna())
    return lines


def median_follow_up(y: np.ndarray) -> str:
    times = np.sort(y["time"])
    beyond_half = times[censoring_curve(y)(times) <= 0.5]
    return f"{beyond_half[0] / DAYS_PER_YEAR:.1f}" if len(beyond_half) else "not reached"


def patient_flow(study: Study, labels: pd.DataFrame, splits: pd.DataFrame) -> pd.DataFrame:
    """Stages in order. A row with a `reason` counts those who left after the stage that it names."""
    notes = study.intake[study.intake["kind"] == "patient"]
    dropped = notes["reason"][notes["action"] == "dropped"].value_counts(sort=False)
    compared = labels["label"][labels["patient"].isin(splits["patient"])]
    first_layer = layers_of(study.X)[0]
    rows = [("In the files", "", len(study.X) + dropped.sum())]
    rows += [("In the files", reason, count) for reason, count in dropped.items()]
    rows += [("With omics and an outcome", "", len(study.X))]
    rows += [("With omics and an outcome", f"no {first_layer}", len(study.X) - len(compared))]
    rows += [("Cross-validated", "", len(compared))]
    if has_times(study.y):
        rows += [("Cross-validated", "censored before the horizon", (compared == UNLABELLED).sum())]
        rows += [("Good or poor, for the AUC", "", (compared != UNLABELLED).sum())]
    return pd.DataFrame(rows, columns=["stage", "reason", "patients"]).query("patients > 0").reset_index(drop=True)


def flow_figure(flow: pd.DataFrame) -> go.Figure:
    """A box for each stage down the left, and those who left on the right."""
    hidden, top = {"visible": False}, 0.0
    drawn = figure(xaxis=hidden | {"range": [-3, 100]}, yaxis=hidden)
    box = {"showarrow": False, "bordercolor": "#444", "borderpad": 5, "bgcolor": "white", "font_size": 12}
    for stage, rows in flow.groupby("stage", sort=False):
        text = f"{stage}<br>n = {rows['patients'].iloc[0]}"
        drawn.add_annotation(x=0, y=top, text=text, xanchor="left", **box)
        left = [line for row in rows[1:].itertuples() for line in wrap(f"{row.patients}: {row.reason}", 34)]
        gap, bottom = 4.0 + len(left), top
        if left:
            drawn.add_annotation(
                x=24, y=top + gap / 2, text="<br>".join(plain(left)), xanchor="left", align="left", **box
            )
            drawn.add_scatter(x=[10, 24], y=[top + gap / 2] * 2, **_CONNECTOR)
        top += gap
    drawn.add_scatter(x=[10, 10], y=[0, bottom], **_CONNECTOR)
    return drawn.update_layout(height=int(40 + 20 * (bottom + 4)), yaxis_range=[bottom + 2, -2])
