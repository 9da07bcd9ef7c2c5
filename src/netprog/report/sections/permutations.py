"""The observed result among those with shuffled outcomes."""

import pandas as pd
import plotly.graph_objects as go

from netprog.report.page import Part, render_part
from netprog.report.performance import METRIC_NAMES
from netprog.report.style import figure, method_lines

_TEMPLATE = """
<h3>Permutations</h3>
{{ figure("permutations", "The whole cross-validation, repeated with outcomes dealt to other patients.") }}
{{ table(tests) }}
"""


def write(permutation_tests: pd.DataFrame, permutation_nulls: pd.DataFrame) -> Part:
    if permutation_tests.empty:
        return Part()
    figures = {"permutations": _draw(permutation_nulls, permutation_tests)}
    return render_part(_TEMPLATE, None, figures, tests=permutation_tests)


def _draw(nulls: pd.DataFrame, tests: pd.DataFrame) -> go.Figure:
    metrics = " or ".join(METRIC_NAMES[metric] for metric in tests["metric"].unique())
    drawn = figure(f"{metrics} with shuffled outcomes (lines: as observed)", "Permutations", 320, barmode="overlay")
    for (method, look), observed in zip(method_lines(tests["method"]).items(), tests["value"]):
        own = nulls["value"][nulls["method"] == method]
        drawn.add_histogram(x=own, name=look["name"], marker_color=look["line"]["color"], opacity=0.6, showlegend=True)
        if pd.notna(observed):
            drawn.add_vline(observed, line=look["line"])
    return drawn
