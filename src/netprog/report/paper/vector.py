"""The report's figures as SVG at a journal's width.

Plotly needs a browser to export, so Matplotlib draws the same figure from Plotly's description of it.
"""

import base64
import html
import io
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from netprog.report.style import PALETTE, WIDE

Spec = Mapping[str, Any]
_INCH = 25.4
_WIDTHS = {False: (89, 480), True: (183, 960)}  # in millimetres, and in the pixels that look alike on the page
_POINTS_A_PIXEL = 0.55
_STYLE: Any = {
    "font.size": 7, "font.sans-serif": ["Arial", "Helvetica", "Liberation Sans", "DejaVu Sans"], "axes.linewidth": 0.6,
    "axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False, "axes.titlesize": 8,
    "svg.fonttype": "none", "svg.hashsalt": "netprog", "text.parse_math": False,
}  # fmt: skip
_MARKERS = {"diamond": "D", "square": "s", "x": "x", "triangle-up": "^", "triangle-down": "v", "line-ns-open": "|"}
_DASHES = {"dash": "--", "dot": ":"}
_SIDES = {"top": (4, "bottom"), "bottom": (-4, "top"), "middle": (0, "center")}


def as_svg(spec: Spec) -> str:
    layout = spec["layout"]
    millimetres, pixels = _WIDTHS[layout.get("meta") == WIDE]
    with rc_context(_STYLE), warnings.catch_warnings(action="ignore"):  # as for a glyph that a font lacks
        figure = Figure((millimetres / _INCH, millimetres / _INCH * layout["height"] / pixels), layout="constrained")
        panes = _panes(figure, layout)
        grouped = [trace for trace in spec["data"] if layout.get("scattermode") == "group"]
        categories = {name: list(layout.get(name, {}).get("categoryarray", [])) for name in panes}
        for number, trace in enumerate(spec["data"]):
            pane = trace.get("yaxis", "y").replace("y", "yaxis")
            shift = 0.7 * ((number + 0.5) / len(grouped) - 0.5) if grouped else 0
            _draw(panes[pane], trace, categories[pane], shift, PALETTE[number % len(PALETTE)])
        for name, pane in panes.items():
            _set_axis(pane, "y", layout.get(name, {}), categories[name])
        _set_axis(list(panes.values())[-1], "x", layout.get("xaxis", {}), [])
        _add_guides(panes["yaxis"], layout)
        named = dict(zip(*panes["yaxis"].get_legend_handles_labels()[::-1]))
        if len(named) > 1 or (named and layout.get("showlegend")):
            columns = max(1, int(millimetres / (12 + 1.4 * max(map(len, named)))))
            figure.legend(named.values(), named.keys(), loc="outside lower center", ncols=columns)
        text = io.StringIO()
        figure.savefig(text, format="svg", metadata={"Date": None, "Creator": "netprog"})
    return text.getvalue()


def _panes(figure: Figure, layout: Spec) -> dict[str, Axes]:
    """A second y axis is a strip below the first, as for the numbers at risk."""
    if "yaxis2" not in layout:
        return {"yaxis": figure.subplots()}
    heights = [np.ptp(layout[name]["domain"]) for name in ("yaxis", "yaxis2")]
    return dict(zip(("yaxis", "yaxis2"), figure.subplots(2, sharex=True, height_ratios=heights)))


def _array(values: Any) -> np.ndarray:
    if not isinstance(values, Mapping):
        return np.array([np.nan if value is None else value for value in values])
    shape = [int(size) for size in str(values.get("shape", "-1")).split(",")]
    return np.frombuffer(base64.b64decode(values["bdata"]), values["dtype"]).reshape(shape)


def _text(label: object) -> str:
    return html.unescape(str(label).replace("<br>", "\n"))


def _each(value: object, count: int) -> list[Any]:
    return value if isinstance(value, list) else [value] * count


def _rows(values: np.ndarray, categories: list[str]) -> np.ndarray:
    """Names become their rows; new ones are added to `categories`."""
    if values.dtype.kind != "U":
        return values
    categories += [name for name in dict.fromkeys(values.tolist()) if name not in categories]
    return np.array([categories.index(name) for name in values])


def _draw(pane: Axes, trace: Spec, categories: list[str], shift: float, default_colour: str) -> None:
    line, marker = trace.get("line", {}), trace.get("marker", {})
    colour = marker.get("color") or line.get("color") or default_colour
    name = _text(trace["name"]) if "name" in trace and trace.get("showlegend", True) else None
    if trace["type"] == "heatmap":
        z, scale = _array(trace["z"]), LinearSegmentedColormap.from_list("", trace["colorscale"])
        cells = np.arange(z.shape[1]), _rows(_array(trace["y"]), categories), z
        mesh = pane.pcolormesh(*cells, cmap=scale, vmin=trace["zmin"], vmax=trace["zmax"])
        bar = pane.figure.colorbar(mesh, label=trace["colorbar"]["title"]["text"], aspect=40, pad=0.02)
        bar.solids.set_rasterized(False)  # type: ignore[union-attr]
        return
    x = _array(trace["x"])
    if trace["type"] == "histogram":
        pane.hist(x[~np.isnan(x)], color=colour, alpha=trace["opacity"], label=name)
        return
    y, modes = _rows(_array(trace["y"]), categories) + shift, trace.get("mode", "lines+markers")
    for axis in ("x", "y"):
        if bars := trace.get(f"error_{axis}"):
            reach = np.abs([_array(bars.get("arrayminus", bars["array"])), _array(bars["array"])])
            pane.errorbar(x, y, fmt="none", ecolor=colour, elinewidth=0.9, **{f"{axis}err": reach})  # type: ignore[arg-type]
    if "lines" in modes:
        look = {"linewidth": line.get("width", 2) * _POINTS_A_PIXEL, "linestyle": _DASHES.get(line.get("dash"), "-")}
        steps = "steps-post" if line.get("shape") == "hv" else "default"
        pane.plot(x, y, color=colour, label=name, alpha=trace.get("opacity"), drawstyle=steps, **look)
    symbols = np.array(_each(marker.get("symbol", "circle"), len(x)))
    for symbol in dict.fromkeys(symbols) if "markers" in modes else ():
        own, size = symbols == symbol, marker.get("size", 6) * _POINTS_A_PIXEL
        label = None if "lines" in modes or symbol != symbols[0] else name
        pane.plot(x[own], y[own], _MARKERS.get(symbol, "o"), color=colour, markersize=size * 0.85, label=label)
    font = trace.get("textfont", {})
    places = _each(trace.get("textposition", "middle center"), len(x))
    for *point, text, place in zip(x, y, trace["text"], places) if "text" in modes else ():
        offset, anchor = _SIDES[place.split()[0]]
        look = {
            "color": font.get("color"),
            "size": font.get("size", 12) * _POINTS_A_PIXEL,
            "ha": "center",
            "va": anchor,
        }
        pane.annotate(_text(text), (point[0], point[1]), (0, offset), textcoords="offset points", **look)


def _set_axis(pane: Axes, which: str, axis: Spec, categories: list[str]) -> None:
    ticks = pane.xaxis if which == "x" else pane.yaxis
    ticks.set_label_text(_text(axis.get("title", {}).get("text", "")))
    if categories:
        ticks.set_ticks(range(len(categories)), [_text(name) for name in categories], size=6 if categories[20:] else 7)
    elif "tickvals" in axis:
        ticks.set_ticks(
            _array(axis["tickvals"]), [_text(name) for name in axis["ticktext"]] if "ticktext" in axis else None
        )
    if limits := axis.get("range") or (categories and [-0.5, len(categories) - 0.5]):
        pane.set(**{f"{which}lim": limits})
    ticks.set_inverted(ticks.get_inverted() or axis.get("autorange") == "reversed")
    ticks.set_visible(axis.get("visible", True))
    ticks.set_tick_params(length=0 if axis.get("ticks") == "" else 3)
    pane.spines["bottom" if which == "x" else "left"].set_visible(axis.get("visible", axis.get("showline", True)))
    if "scaleanchor" in axis:
        pane.set_aspect("equal")


def _add_guides(pane: Axes, layout: Spec) -> None:
    """The title, lines and annotations."""
    pane.set_title(_text(layout.get("title", {}).get("text", "")))

    def frame(item: Spec) -> Any:
        if "domain" in item.get("yref", ""):
            return pane.get_xaxis_transform()
        return pane.get_yaxis_transform() if "domain" in item.get("xref", "") else pane.transData

    for shape in layout.get("shapes", []):
        ends, line = ([shape["x0"], shape["x1"]], [shape["y0"], shape["y1"]]), shape["line"]
        pane.plot(*ends, _DASHES.get(line.get("dash"), "-"), color=line["color"], linewidth=0.7, transform=frame(shape))
    for note in layout.get("annotations", []):
        box = (
            {"boxstyle": "square,pad=0.5", "fc": "white", "ec": note["bordercolor"], "lw": 0.6}
            if "bordercolor" in note
            else None
        )
        shift = note.get("xshift", 0) * _POINTS_A_PIXEL, note.get("yshift", 0) * _POINTS_A_PIXEL
        pane.annotate(
            _text(note["text"]), (note["x"], note["y"]), shift, frame(note), "offset points", annotation_clip=False,
            bbox=box, rotation=-note.get("textangle", 0),
            ha=note.get("xanchor", "center"), va=note.get("yanchor", "middle").replace("middle", "center"),
            size=note.get("font", {}).get("size", 12) * _POINTS_A_PIXEL, multialignment=note.get("align", "center"),
        )  # fmt: skip
