"""The self-contained HTML page, and the parts that it is made of."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import pandas as pd
import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from netprog.core.ids import slug
from netprog.methods.registry import label

_MACROS = '{% from "macros.html" import table, figure, chooser with context %}'


@dataclass(frozen=True)
class Part:
    """What one section adds to the page. Without a title it goes on under the one before."""

    html: str = ""
    title: str | None = None
    figures: dict[str, object] = field(default_factory=dict)
    data: dict[str, object] = field(default_factory=dict)  # for report.js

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


def render_page(study: str, about: str, headline: str, parts: Sequence[Part]) -> str:
    data: dict[str, object] = {"figures": {name: drawn for part in parts for name, drawn in part.figures.items()}}
    for part in parts:
        data |= part.data
    page = _templates().get_template("report.html")
    return page.render(study=study, about=about, headline=headline, parts=parts, data=data, plotly=get_plotlyjs())


@cache
def _templates() -> Environment:
    templates = Environment(loader=PackageLoader("netprog.report"), autoescape=True, undefined=StrictUndefined)
    templates.filters |= {"label": label, "cell": _cell, "years": _years}
    return templates


def _years(years: float) -> str:
    return f"{years:g} year{'s' * (years != 1)}"


def _cell(value: object) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() or abs(value) >= 1000 else f"{value:.3g}"
    return str(value)
