"""The GANs' training."""

import pandas as pd
import plotly.graph_objects as go

from netprog.core.errors import Failure
from netprog.report.page import Part, render_part
from netprog.report.style import BLUE, ORANGE, figure

_TEMPLATE = """
<h3>Inside GAN-PageRank</h3>
{{ figure("losses", "The GANs' losses, a line for each repeat.") }}
"""


def write(gan_losses: pd.DataFrame | Failure) -> Part:
    if isinstance(gan_losses, Failure) or gan_losses.empty:
        return Part()
    return render_part(_TEMPLATE, None, {"losses": _draw(gan_losses)})


def _draw(table: pd.DataFrame) -> go.Figure:
    drawn = figure("Step", "Loss (running mean)")
    for repeat, own in table.groupby("repeat"):
        smooth = own.rolling(max(1, len(own) // 30), min_periods=1).mean()[:: 1 + len(own) // 300]
        for part, colour in (("discriminator", BLUE), ("generator", ORANGE)):
            line = {"color": colour, "width": 1}
            drawn.add_scatter(
                x=smooth["step"], y=smooth[part], mode="lines", line=line, name=part, showlegend=repeat == 1
            )
    return drawn
