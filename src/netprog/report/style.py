"""The look that all figures share. The colours are Okabe and Ito's, which colour-blind readers can tell apart."""

from collections.abc import Iterable
from html import escape
from itertools import cycle
from typing import Any

import plotly.graph_objects as go

from netprog.methods.registry import label

BLUE, ORANGE, GREEN, PINK, VERMILION, SKY, GREY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#D55E00",
    "#56B4E9",
    "#777",
)
PALETTE = [BLUE, ORANGE, GREEN, PINK, VERMILION, SKY, "#000"]
LAYER_COLOURS = {"mrna": BLUE, "cna": ORANGE, "methylation": GREEN, "mutation": PINK, "several": GREY}
WIDE = "two columns"  # as a figure's `meta`: its width in a journal
LEGEND_BELOW = {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0}
GUIDE = {"color": "#aaa", "dash": "dot", "width": 1}
_AXIS = {
    "showline": True,
    "linecolor": "#444",
    "ticks": "outside",
    "gridcolor": "#eee",
    "zeroline": False,
    "automargin": True,
}
_TEMPLATE = {"layout": {"xaxis": _AXIS, "yaxis": _AXIS, "plot_bgcolor": "white", "colorway": PALETTE}}


def figure(x: str = "", y: str = "", height: int = 400, **layout: object) -> go.Figure:
    drawn = go.Figure(layout={"template": _TEMPLATE, "height": height, "margin": {"l": 10, "r": 20, "t": 30, "b": 10}})
    drawn.update_layout(xaxis_title=x, yaxis_title=y, font={"family": "Helvetica, Arial, sans-serif", "size": 13})
    drawn.update_layout(legend=LEGEND_BELOW)  # beside the plot, it would leave a phone no room
    return drawn.update_layout(**layout)


def method_lines(methods: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Trace settings for each method. Once the colours run out, the dashes change."""
    looks = cycle({"color": colour, "dash": dash} for dash in ("solid", "dash", "dot") for colour in PALETTE)
    return {method: {"name": label(method), "line": look} for method, look in zip(dict.fromkeys(methods), looks)}


def plain(names: Iterable[object]) -> list[str]:
    """Plotly reads tags in labels, so names from users' files are escaped."""
    return [escape(str(name), quote=False) for name in names]
