"""The AUC against the number of training patients."""

import pandas as pd
import plotly.graph_objects as go

from netprog.report.page import Part, render_part
from netprog.report.style import GUIDE, figure, method_lines

_TEMPLATE = """
<h3>Training size</h3>
{{ figure("sizes", "Trained on equally many good and poor patients, and tested on all other labelled ones.") }}
"""


def write(training_size: pd.DataFrame) -> Part:
    if training_size.empty:
        return Part()
    return render_part(_TEMPLATE, None, {"sizes": _draw(training_size)})


def _draw(table: pd.DataFrame) -> go.Figure:
    drawn = figure("Training patients", "Mean AUC over the draws", xaxis_tickvals=table["size"].unique())
    for method, look in method_lines(table["method"]).items():
        # One failed draw leaves a gap, since the others would flatter the method.
        means = table[table["method"] == method].groupby("size")["value"].mean(skipna=False)
        drawn.add_scatter(x=means.index, y=means, mode="lines+markers", **look)
    return drawn.add_hline(0.5, line=GUIDE)
