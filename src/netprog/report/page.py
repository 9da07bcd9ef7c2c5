"""The self-contained HTML page, and the parts that it is made of."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from netprog.core.errors import without_examples
from netprog.core.ids import slug
from netprog.methods.registry import label

_MACROS = '{% from "macros.html" import table, figure, chooser with context %}'


@dataclass(frozen=True)
class Part:
    """What one section adds to the page. Without a title it goes on under the one before."""

    html: str = ""
    title: str | None = None
    figures: dict[str, dict[str, Any]] = field(default_factory=dict)
    data: dict[str, object] = field(default_factory=dict)  # for report.js
    opens: bool = False  # whether it belongs with the answer, above the list of sections

    @property
    def anchor(self) -> str:
        return slug(self.title or "")


def render_part(
    template: str, title: str | None = None, figures: Mapping[str, go.Figure] | None = None, **values: object
) -> Part:
    """`template` is Jinja, which escapes `values`, and has the macros `table`, `figure` and `chooser`."""
    figures = figures or {}
    html = _templates().from_string(_MACROS + template).render(figures=figures, **values)
    return Part(html, title, {name: json.loads(drawn.to_json()) for name, drawn in figures.items()})


def render_page(study: str, about: str, headline: str, parts: Sequence[Part], patient_level: bool = False) -> str:
    data: dict[str, object] = {"figures": {name: drawn for part in parts for name, drawn in part.figures.items()}}
    for part in parts:
        data |= part.data
    page = _templates().get_template("report.html")
    shown = {"study": study, "about": about, "headline": headline, "parts": parts, "patient_level": patient_level}
    return page.render(data=data, plotly=get_plotlyjs(), **shown)


@cache
def _templates() -> Environment:
    templates = Environment(loader=PackageLoader("netprog.report"), autoescape=True, undefined=StrictUndefined)
    templates.filters |= {"label": label, "cell": _cell, "years": _years, "without_examples": without_examples}
    return templates


def _years(years: float) -> str:
    return f"{years:g} year{'s' * (years != 1)}"


def _cell(value: object) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() or abs(value) >= 1000 else f"{value:.3g}"
    return str(value)


def vector_figures(parts: Sequence[Part]) -> dict[str, str]:
    """Every figure as SVG, by its name."""
    from netprog.report.paper.vector import as_svg  # Matplotlib takes half a second to import

    figures = {name: drawn for part in parts for name, drawn in part.figures.items()}
    return {name: as_svg(drawn) for name, drawn in figures.items()}
