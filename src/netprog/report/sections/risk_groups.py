"""Survival in each risk group, and what the risk adds to the covariates."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from netprog.core.outcome import DAYS_PER_YEAR
from netprog.models.predictor import RISK_GROUPS
from netprog.report.headline import leading_method
from netprog.report.page import Part, render_part
from netprog.report.style import BLUE, GREY, VERMILION, figure

_TEMPLATE = """
{% if adjusted %}<h3>Risk groups</h3>
{{ chooser("risk", adjusted, lead) }}
{% for method, cox in adjusted.items() %}<div data-group="risk" data-method="{{ method }}">
{{ figure("risk-" ~ method, "Held-out patients, grouped by the cut-offs of the model that did not see them.") }}
{% if cox | length %}{{ table(cox) }}
<p class="note">A Cox model of the out-of-fold risk (per standard deviation) with the covariates, stratified by fold.
A small "proportional p" says that the term's effect changes over time.</p>{% endif %}
</div>{% endfor %}{% endif %}
"""


def write(risk_groups: pd.DataFrame, added_value: pd.DataFrame, metrics: pd.DataFrame) -> Part:
    figures, adjusted = {}, {}
    for method, curves in risk_groups.groupby("method", sort=False):
        figures[f"risk-{method}"] = _draw(curves)
        adjusted[method] = added_value[added_value["method"] == method].drop(columns="method")
    return render_part(_TEMPLATE, None, figures, adjusted=adjusted, lead=leading_method(metrics))


def _draw(curves: pd.DataFrame) -> go.Figure:
    """One method's Kaplan-Meier curves, above the numbers at risk."""
    last = curves["days"].max() / DAYS_PER_YEAR
    step = next((step for step in (0.1, 0.25, 0.5, 1, 2, 5) if last / step < 9), 10)
    ticks = np.arange(0, last, step)
    drawn = figure("Years", "Event-free share", 480, yaxis={"domain": [0.27, 1], "range": [0, 1.02]})
    drawn.update_layout(
        xaxis={"tickvals": ticks, "range": [-0.04 * last, last], "anchor": "y2"},
        yaxis2={"domain": [0, 0.19], "title": "At risk", "showgrid": False, "ticks": "", "range": [2.6, -0.6]},
    )
    for group, colour in zip(RISK_GROUPS, (BLUE, GREY, VERMILION)):
        if len(own := curves[curves["risk_group"] == group]):
            years = own["days"].to_numpy() / DAYS_PER_YEAR
            drawn.add_scatter(
                x=years, y=own["survival"], mode="lines", line={"shape": "hv", "color": colour}, name=group
            )
            at_risk = own["at_risk"].to_numpy()[np.searchsorted(years, ticks, side="right") - 1]
            look = {"mode": "text", "textfont_color": colour, "showlegend": False, "hoverinfo": "skip"}
            drawn.add_scatter(x=ticks, y=[group] * len(ticks), text=at_risk.astype(str), yaxis="y2", **look)
    return drawn
