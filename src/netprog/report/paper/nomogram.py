"""A Cox model as a nomogram: points for each predictor, and survival from their total."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from netprog.core.features import aligned, covariate_behind, patient_blocks
from netprog.core.outcome import DAYS_PER_YEAR
from netprog.core.study import CLINICAL
from netprog.models.heads import Linear
from netprog.models.model import SURVIVAL_YEARS, Model
from netprog.models.predictor import Predictor
from netprog.report.paper.patients import SEXES
from netprog.report.style import WIDE, figure, plain

_MOST_GENES = 20  # with an axis each
_CHANCES = np.array([0.99, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05])
_LEAST_GAP = 5.0  # between labels on one side of an axis, in hundredths of the width


class Axis(NamedTuple):
    title: str
    labels: list[str]
    places: np.ndarray  # of each label: at first its part in the risk, and at last a hundredth of the width


def nomogram_axes(model: Model, X: pd.DataFrame) -> list[Axis]:
    """X, the training patients, only gives the axes their round ranges."""
    predictor, head = model.predictor, model.predictor.head
    assert isinstance(head, Linear)
    parts = [
        axis for axis in [*_gene_axes(predictor, head, X), *_covariate_axes(predictor, head, X)] if np.ptp(axis.places)
    ]
    if not parts:
        return []
    unit = max(np.ptp(axis.places) for axis in parts) / 100  # the risk for one point
    least_risk = sum(axis.places.min() for axis in parts)
    totals = _round_values(0, sum(np.ptp(axis.places) for axis in parts) / unit, 10)
    points = np.arange(0, 101, 10.0)
    axes = [Axis("Points", _labels(points), points)]
    axes += [axis._replace(places=(axis.places - axis.places.min()) / unit) for axis in parts]
    axes.append(Axis("Total points", _labels(totals), 100 * totals / totals[-1]))
    for years in sorted({*SURVIVAL_YEARS, model.horizon_years}):
        if 0 < (baseline := head.survival(np.zeros(1), years * DAYS_PER_YEAR)[0]) < 1:
            places = 100 * (np.log(np.log(_CHANCES) / np.log(baseline)) - least_risk) / unit / totals[-1]
            if (shown := (places >= 0) & (places <= 100)).any():
                axes.append(Axis(f"Event-free at {years:g} y", _labels(_CHANCES[shown]), places[shown]))
    return axes


def _round_values(low: float, high: float, most: int = 6) -> np.ndarray:
    from matplotlib.ticker import MaxNLocator  # it takes half a second to import

    return np.asarray(MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)).round(9) + 0.0


def _usual_values(values: np.ndarray) -> np.ndarray:
    return _round_values(*np.nanquantile(values, [0.025, 0.975]))


def _labels(values: np.ndarray) -> list[str]:
    return [f"{value:g}" for value in values]


def _gene_axes(predictor: Predictor, head: Linear, X: pd.DataFrame) -> list[Axis]:
    inputs = predictor.inputs
    if inputs.relative and len(inputs.columns) <= _MOST_GENES:
        # The weights sum to zero, so each gene can be taken against the patient's mean over the panel.
        usual = inputs.center - inputs.center.mean()
        ticks = [_usual_values(own) for own in (inputs(X) + usual).T]
        genes = zip(inputs.columns.get_level_values(1), ticks, usual, head.weights)
        return [Axis(gene, _labels(own), weight * (own - mean)) for gene, own, mean, weight in genes]
    omics = np.asarray(inputs.columns.get_level_values(0) != CLINICAL)
    if not omics.any():
        return []
    scores = _usual_values(
        np.concatenate([inputs.take(omics)(block) @ head.weights[omics] for block in patient_blocks(X)])
    )
    return [Axis("Omics score", _labels(scores), scores)]


def _covariate_axes(predictor: Predictor, head: Linear, X: pd.DataFrame) -> list[Axis]:
    """A covariate's square and its levels are on its own axis."""
    columns, axes = predictor.inputs.columns, []
    behind = np.array([covariate_behind(name) if layer == CLINICAL else "" for layer, name in columns])
    for covariate in filter(None, dict.fromkeys(behind.tolist())):
        given = X.columns[[layer == CLINICAL and covariate_behind(name) == covariate for layer, name in X.columns]]
        names = given.get_level_values(1)
        if names.str.contains("=").all():
            values, labels = np.eye(len(given)), [name.partition("=")[2] for name in names]
        else:
            seen = X[given[0]].dropna()
            ticks = np.sort(seen.unique()) if seen.nunique() <= 6 and (seen % 1 == 0).all() else _usual_values(seen)
            values, given = ticks[:, None], given[:1]
            labels = [SEXES[tick] for tick in ticks] if names[0] == "sex" else _labels(ticks)
        own = predictor.inputs.take(behind == covariate)
        risks = (
            own.transform(aligned(pd.DataFrame(values, columns=given), own.columns)) @ head.weights[behind == covariate]
        )
        axes.append(Axis(covariate, labels, risks))
    return axes


def nomogram(axes: list[Axis]) -> go.Figure:
    titles = {"tickvals": list(range(len(axes))), "ticktext": plain(axis.title for axis in axes), "ticks": ""}
    rows = titles | {"range": [len(axes) - 0.4, -0.6], "showgrid": False, "showline": False}
    drawn = figure(height=60 + 46 * len(axes), xaxis={"visible": False, "range": [-5, 104]}, yaxis=rows, meta=WIDE)
    for row, axis in enumerate(axes):
        order = np.argsort(axis.places, kind="stable")
        sides, last = [], {"top center": -np.inf, "bottom center": -np.inf}
        for place in axis.places[order]:
            side = next((side for side in last if place - last[side] >= _LEAST_GAP), None)
            sides.append(side)
            last |= {side: place} if side else {}
        drawn.add_scatter(
            x=axis.places[order], y=[row] * len(order), mode="lines+markers+text", line={"color": "black", "width": 1},
            text=plain(axis.labels[at] * bool(side) for at, side in zip(order, sides)),
            textposition=[side or "top center" for side in sides], textfont_size=11, showlegend=False, cliponaxis=False,
            marker={"symbol": "line-ns-open", "size": 7, "color": "black"}, hoverinfo="skip",
        )  # fmt: skip
    return drawn
