"""A signature's genes on the network, and its heat map."""

from textwrap import wrap
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from netprog.core.arrays import z_scores
from netprog.core.features import LEAST_IN_GROUP, aligned, columns_of, is_gene
from netprog.core.outcome import GOOD, POOR
from netprog.core.study import Study
from netprog.report.style import BLUE, LAYER_COLOURS, VERMILION, WIDE, figure, plain

if TYPE_CHECKING:
    import networkx as nx

_HEAT_GENES, _HEAT_COLUMNS = 40, 40
_ARC_POINTS = 13


def subnetwork(study: Study, signature: pd.DataFrame) -> "nx.Graph":
    """A networkx graph whose nodes, best first, carry layer, direction and score."""

    import networkx as nx  # a prediction need not wait for it

    graph = nx.Graph()
    for gene, rows in signature[is_gene(signature)].groupby("gene", sort=False):
        first = rows.iloc[0]
        graph.add_node(gene, layer="+".join(rows["layer"]), direction=first["direction"], score=float(first["score"]))
    if study.network is not None:
        inside = study.network.among(list(graph))
        graph.add_edges_from(zip(*(inside.genes[end] for end in inside.edges)))
    return graph


def _around_a_circle(graph: "nx.Graph") -> dict[str, np.ndarray]:
    """Linked genes lie side by side, community by community, and the unlinked come last."""
    import networkx as nx

    linked = graph.subgraph(gene for gene in graph if graph.degree(gene))
    communities = nx.community.greedy_modularity_communities(linked) if len(linked) else []
    order = [gene for community in communities for gene in graph if gene in community]
    order += [gene for gene in graph if gene not in linked]
    angles = np.pi / 2 - 2 * np.pi * np.arange(len(order)) / len(order)
    return dict(zip(order, np.c_[np.cos(angles), np.sin(angles)]))


def _arc(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """It leaves both genes towards the centre, so it never runs through a third. A last point of NaN ends it."""
    inward = np.clip(1 - np.linalg.norm(end - start) * 0.6, 0.15, 0.88)
    along = np.linspace(0, 1, _ARC_POINTS)[:, None]
    from_start = (1 - along) ** 3 + 3 * (1 - along) ** 2 * along * inward
    return np.r_[from_start * start + from_start[::-1] * end, [[np.nan] * 2]]


def network_figure(graph: "nx.Graph") -> go.Figure:
    places, square = _around_a_circle(graph), {"visible": False, "range": [-1.3, 1.3], "constrain": "domain"}
    font = int(np.clip(1800 / len(graph), 7, 12))
    height = int(np.clip(420 + 4 * len(graph), 520, 960))
    drawn = figure(height=height, xaxis=square, yaxis=square | {"scaleanchor": "x"}, hovermode="closest", meta=WIDE)
    x, y = np.reshape([_arc(places[a], places[b]) for a, b in graph.edges], (-1, 2)).astype(np.float32).T
    faint = {"line": {"color": "#555", "width": 1}, "opacity": np.clip(80 / max(len(graph.edges), 1), 0.14, 0.6)}
    drawn.add_scatter(x=x, y=y, mode="lines", hoverinfo="skip", showlegend=False, **faint)
    kinds: dict[tuple[str, str], list[str]] = {}
    for gene, node in graph.nodes.items():
        kinds.setdefault(("several" if "+" in node["layer"] else node["layer"], node["direction"]), []).append(gene)
    for (layer, direction), genes in sorted(kinds.items()):
        x, y = np.transpose([places[gene] for gene in genes])
        around = [f"{gene}: {', '.join(sorted(graph[gene])) or 'no neighbour in the signature'}" for gene in genes]
        drawn.add_scatter(
            x=x, y=y, hovertext=["<br>".join(plain(wrap(text, 60))) for text in around], hoverinfo="text",
            mode="markers", name=f"{layer}, {direction} in poor",
            marker={"color": LAYER_COLOURS[layer], "symbol": f"triangle-{direction}", "size": font},
        )  # fmt: skip
    return drawn.update_layout(annotations=[_label(gene, place, font) for gene, place in places.items()])


def _label(gene: str, place: np.ndarray, font: int) -> dict[str, object]:
    """Outside the circle, along its radius. It is shifted in pixels, which holds at any size of the figure."""
    x, y = place
    angle = np.degrees(np.arctan2(y, x) if x >= 0 else np.arctan2(-y, -x))
    reach = font * (1 + 0.33 * len(gene))
    return {
        "x": x, "y": y, "xshift": reach * x, "yshift": reach * y, "text": plain([gene])[0], "textangle": -angle,
        "showarrow": False, "font": {"size": font}, "xanchor": "center", "yanchor": "middle", "borderpad": 0,
    }  # fmt: skip


def heat_map(study: Study, signature: pd.DataFrame, labels: np.ndarray) -> go.Figure | None:
    """The best genes' z-scores, good patients on the left and poor on the right."""
    genes = signature[is_gene(signature)].head(_HEAT_GENES).sort_values("direction", kind="stable")
    values = aligned(study.X, columns_of(genes))
    scores = np.where(np.isnan(values), np.nan, z_scores(values, 3))
    lean = np.nan_to_num(scores) @ np.where(genes["direction"] == "up", 1, -1)
    order = np.lexsort((lean, labels))
    order = order[np.isin(labels[order], (GOOD, POOR)) & (np.isnan(values).mean(axis=1) < 0.5)[order]]
    # A column is a mean, since the page must not show any one patient's values.
    classes = [order[labels[order] == side] for side in (GOOD, POOR)]
    size = max(LEAST_IN_GROUP, min(len(order) // _HEAT_COLUMNS, *map(len, classes)))
    columns = [np.array_split(rows, len(rows) // size) if len(rows) >= size else [] for rows in classes]
    if not all(columns):
        return None
    means = [pd.DataFrame(scores[rows]).agg(["mean", "count"]).to_numpy() for side in columns for rows in side]
    z = np.transpose([np.where(count >= LEAST_IN_GROUP, mean, np.nan) for mean, count in means]).round(1)
    good = len(columns[0])
    middles = [(good - 1) / 2, (good + len(means) - 1) / 2]
    axis = {"tickvals": middles, "ticktext": ["good", "poor"], "ticks": "", "showgrid": False}
    rows = {"dtick": 1, "tickfont_size": 10}
    drawn = figure(
        f"Groups of {size} or more patients", height=120 + 15 * len(genes), xaxis=axis, yaxis=rows, meta=WIDE
    )
    drawn.add_heatmap(
        z=z, y=plain(genes["gene"] + " (" + genes["layer"] + ")"), zmin=-2, zmax=2,
        colorscale=[[0, BLUE], [0.5, "white"], [1, VERMILION]], colorbar={"title": "mean z", "thickness": 12},
    )  # fmt: skip
    return drawn.add_vline(good - 0.5, line={"color": "black", "width": 2})
