"""The panel, and how its C-index grows with its size."""

import pandas as pd
import plotly.graph_objects as go

from netprog.core.errors import Failure
from netprog.core.outcome import has_times
from netprog.core.study import Study
from netprog.report.page import Part, render_part
from netprog.report.performance import METRIC_NAMES, error_bars, with_interval
from netprog.report.style import BLUE, GUIDE, ORANGE, figure

_TEMPLATE = """
<p>These {{ panel | length }} genes stand in for the full model's mRNA.
{% if on_z_scores %}<strong>This study's mRNA came as z-scores, so the weights do not hold for counts: train on counts
or log values before ordering an assay.</strong>
{% else %}Their coefficients sum to zero, so a patient is scored from these genes' counts alone, at any depth. Another
platform moves all risks alike: it keeps the ranking, and the cut-offs then need a reference batch.{% endif %}
{% if own %}Chosen anew inside each fold, a panel of this size has {{ own }}.{% endif %} They are in panel.tsv.</p>
<div class="pairs"><div>{{ table(panel) }}</div>
{{ figure("panel-sizes", "Cross-validated, with 95% intervals. Picking the best size here would flatter it.") }}</div>
"""


def write(study: Study, panel: pd.DataFrame | Failure, panel_sizes: pd.DataFrame | Failure) -> Part:
    if isinstance(panel, Failure) or isinstance(panel_sizes, Failure):
        return Part()
    metric = "c_index" if has_times(study.y) else "auc"
    sizes = panel_sizes[panel_sizes["metric"] == metric].astype({"genes": str})
    own = [f"{METRIC_NAMES[metric]} {text}" for text in with_interval(sizes[sizes["genes"] == str(len(panel))])]
    figures = {"panel-sizes": _draw(sizes, METRIC_NAMES[metric])} if len(sizes) else {}
    return render_part(
        _TEMPLATE, "Panel", figures, panel=panel, own="".join(own), on_z_scores=study.mrna_scale == "zscore"
    )


def _draw(sizes: pd.DataFrame, metric: str) -> go.Figure:
    panels, full = sizes[sizes["genes"] != "all"], sizes["value"][sizes["genes"] == "all"]
    genes = panels["genes"].astype(int)
    drawn = figure("Genes in the panel", metric, xaxis_tickvals=genes)
    bars = error_bars(panels, thickness=1)
    drawn.add_scatter(x=genes, y=panels["value"], error_y=bars, name="panel", line_color=BLUE)
    for value in full:
        look = {"mode": "lines", "line": {"color": ORANGE, "dash": "dash"}, "name": "NetworkCox, all omics"}
        drawn.add_scatter(x=[genes.min(), genes.max()], y=[value] * 2, **look)
    return drawn.add_hline(0.5, line=GUIDE)
