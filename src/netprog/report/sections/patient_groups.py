"""GVES's groups of patients."""

import pandas as pd
import plotly.graph_objects as go

from netprog.core.errors import Failure
from netprog.report.page import Part, render_part
from netprog.report.style import PALETTE, figure

_TEMPLATE = """
<h3>Inside GVES</h3>
{{ figure("groups", "GVES's groups of patients with similar expression.") }}
"""


def write(patient_groups: pd.DataFrame | Failure) -> Part:
    if isinstance(patient_groups, Failure):
        return Part()
    return render_part(_TEMPLATE, None, {"groups": _draw(patient_groups)})


def _draw(table: pd.DataFrame) -> go.Figure:
    drawn = figure("First principal component", "Second principal component")
    for (group, poor), own in table.groupby(["group", "poor"]):
        marker = {"color": PALETTE[(group - 1) % len(PALETTE)], "symbol": "x" if poor else "circle-open", "size": 7}
        name = f"group {group}, {'poor' if poor else 'good'}"
        drawn.add_scatter(x=own["pc1"], y=own["pc2"], mode="markers", marker=marker, name=name)
    return drawn
