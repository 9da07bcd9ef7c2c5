"""Looking any gene up: its weights, its curves and its neighbours. The page's script does the search."""

import base64
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from netprog.biology.survival import coarse_times, split_curves
from netprog.core.arrays import column_blocks
from netprog.core.features import LEAST_IN_GROUP, aligned, columns_of, is_gene, layer_of, layers_of, usable
from netprog.core.network import Network
from netprog.core.outcome import DAYS_PER_YEAR, has_times
from netprog.core.study import OMICS, Study
from netprog.methods.registry import label
from netprog.models.cohort_scales import on_one_scale
from netprog.models.heads import Linear
from netprog.models.model import Model
from netprog.report.headline import leading_method
from netprog.report.page import Part, render_part
from netprog.report.performance import curves_above_counts
from netprog.report.style import BLUE, VERMILION, plain

_TEMPLATE = """
<p><label>Gene <input id="search" type="search" placeholder="such as {{ example }}" autocomplete="off"
spellcheck="false"></label></p>
<div id="found" aria-live="polite"></div>
<div id="found-curves" hidden>{{ figure("gene", "Split at the gene's mean, and read off at a few times. Descriptive: "
                                                "among thousands of genes, many differ by chance.") }}</div>
"""
_MOST_TICKS = 6


def write(study: Study, signatures: pd.DataFrame, models: Mapping[str, Model], metrics: pd.DataFrame) -> Part:
    study, chosen = on_one_scale(study), signatures[is_gene(signatures)]
    first = layers_of(study.X)[0]
    block = layer_of(study.X, first)
    columns = columns_of(chosen).append(pd.MultiIndex.from_product([[first], block.columns[usable(block, first)]]))
    columns = columns.unique()
    network = study.network or Network.from_edges([], [])
    names = network.genes.append(columns.get_level_values(1)).unique()
    lead = leading_method(metrics)
    genes = {
        "names": names.tolist(),
        "edges": _packed(network.edges.T, np.uint16 if len(names) < 1 << 16 else np.uint32),
        "features": _packed(names.get_indexer(columns.get_level_values(1)), np.uint32),
        "layers": list(OMICS),
        "layerOf": _packed(pd.Index(OMICS).get_indexer(columns.get_level_values(0)), np.uint8),
        "chosen": _chosen(chosen),
        "lead": label(lead or ""),
        "weights": _packed(_weights(models.get(lead or ""), columns), np.float32),
    }
    figures = {}
    if has_times(study.y) and len(days := coarse_times(study.y)) > 1 and len(columns):
        blocks = column_blocks(len(study.X), len(columns))
        parts = [split_curves(aligned(study.X, columns[own]), study.y, days) for own in blocks]
        survival, at_risk = map(np.concatenate, zip(*parts))
        too_few = at_risk[:, :, 0].min(axis=1) < LEAST_IN_GROUP
        survival[too_few] = at_risk[too_few] = 0
        ticks = _apart(days)
        genes |= {
            "survival": _packed((100 * survival).round(), np.uint8),
            "atRisk": _packed(at_risk[:, :, ticks], np.uint16),
        }
        figures["gene"] = _curves(columns[0], days, survival[0].round(2), at_risk[0].astype(int), ticks)
    part = render_part(_TEMPLATE, "Look up a gene", figures, example=next(iter(columns.get_level_values(1)), ""))
    return replace(part, data={"genes": genes})


def _packed(values: np.ndarray, kind: type) -> dict[str, str]:
    """Numbers as text would make the page several times as large."""
    content = np.ascontiguousarray(values, kind).tobytes()
    return {"type": f"{np.dtype(kind).name.capitalize()}Array", "bytes": base64.b64encode(content).decode()}


def _chosen(signatures: pd.DataFrame) -> list[tuple[str, str, str]]:
    """Each signature's genes: the method, the gene, and in words its place there."""
    rows = []
    for method, own in signatures.groupby("method", sort=False):
        for rank, row in enumerate(own.to_dict("records"), 1):
            name = "coefficient" if pd.notna(row.get("coefficient")) else "score"
            told = f"{row['layer']}, {rank} of {len(own)}, {name} {row[name]:.3g}, {row['direction']} in poor outcomes"
            rows.append((label(str(method)), row["gene"], told))
    return rows


def _weights(model: Model | None, columns: pd.MultiIndex) -> np.ndarray:
    """For one standard deviation; NaN where the model has none. A panel's are in its signature."""
    if model is None or not isinstance(model.predictor.head, Linear) or model.predictor.inputs.relative:
        return np.full(len(columns), np.nan)
    return pd.Series(model.predictor.head.weights, model.predictor.inputs.columns).reindex(columns).to_numpy()


def _apart(days: np.ndarray) -> np.ndarray:
    """Those that leave room for their numbers at risk."""
    ticks = [0]
    for at, day in enumerate(days):
        if day - days[ticks[-1]] >= days[-1] / _MOST_TICKS:
            ticks.append(at)
    return np.array(ticks)


def _curves(
    column: tuple[str, str], days: np.ndarray, survival: np.ndarray, at_risk: np.ndarray, ticks: np.ndarray
) -> go.Figure:
    """The script puts other genes' numbers into this figure."""
    groups = {"high": (VERMILION, survival[0], at_risk[0]), "low": (BLUE, survival[1], at_risk[1])}
    title = plain([f"{column[1]} ({column[0]})"])[0]
    return curves_above_counts(days / DAYS_PER_YEAR, groups, ticks, "linear").update_layout(title=title)
