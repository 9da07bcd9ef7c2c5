"""GVES's groups of patients."""

import pandas as pd
import plotly.graph_objects as go

from netprog.core.errors import Failure
from netprog.core.features import LEAST_IN_GROUP
from netprog.report.page import Part, render_part
from netprog.report.style import PALETTE, figure

_TEMPLATE = """
<h3>Inside GVES</h3>
{{ figure("groups", "GVES's groups of patients with similar expression: the mean and standard deviation of each that "
          "has five.") }}
"""


def write(patient_groups: pd.DataFrame | Failure) -> Part:
    if isinstance(patient_groups, Failure):
        return Part()
    return render_part(_TEMPLATE, None, {"groups": _draw(patient_groups)})


def _draw(table: pd.DataFrame) -> go.Figure:
    drawn = figure("First principal component", "Second principal component")
    for (group, poor), own in table.groupby(["group", "poor"]):
        if len(own) < LEAST_IN_GROUP:
            continue
        marker = {"color": PALETTE[(group - 1) % len(PALETTE)], "symbol": "x" if poor else "circle", "size": 11}
        name = f"group {group}, {len(own)} {'poor' if poor else 'good'}"
        bars = {
            f"error_{axis}": {"array": [own[pc].std()], "thickness": 1} for axis, pc in (("x", "pc1"), ("y", "pc2"))
        }
        drawn.add_scatter(
            x=[own["pc1"].mean()], y=[own["pc2"].mean()], mode="markers", marker=marker, name=name, **bars
        )
    return drawn
