"""A signature's genes on the network, and its heat map."""

import networkx as nx
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from netprog.core.features import aligned, columns_of, is_gene, z_scores
from netprog.core.outcome import GOOD, POOR
from netprog.core.study import Study
from netprog.report.style import BLUE, LAYER_COLOURS, VERMILION, figure, plain

_HEAT_GENES, _HEAT_PATIENTS = 40, 400


def subnetwork(study: Study, signature: pd.DataFrame) -> nx.Graph:
    """A networkx graph whose nodes, best first, carry layer, direction and score."""

    graph = nx.Graph()
    for gene, rows in signature[is_gene(signature)].groupby("gene", sort=False):
        first = rows.iloc[0]
        graph.add_node(gene, layer="+".join(rows["layer"]), direction=first["direction"], score=float(first["score"]))
    if study.network is not None:
        inside = study.network.among(list(graph))
        graph.add_edges_from(zip(*(inside.genes[end] for end in inside.edges)))
    return graph


def _positions(graph: nx.Graph) -> dict[str, np.ndarray]:
    """Linked genes by a force layout, each moved to its own cell of a grid so that labels never collide."""
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    linked, columns, places = [gene for gene in graph if graph.degree(gene)], 14, {}
    rows = -(-int(1.8 * len(linked)) // columns)
    if linked:
        rows = max(rows, 4)
        layout = nx.spring_layout(graph.subgraph(linked), seed=0, iterations=100)
        wanted = pd.DataFrame([layout[gene] for gene in linked]).rank(pct=True).to_numpy() * [columns - 1, rows - 1]
        cells = np.array([(x + y % 2 / 2, y) for x in range(columns) for y in range(rows)])
        places = dict(zip(linked, cells[linear_sum_assignment(cdist(wanted, cells, "sqeuclidean"))[1]]))
    alone = (gene for gene in graph if gene not in places)
    return places | {gene: np.array([at % columns + 0.25, -1.5 - at // columns]) for at, gene in enumerate(alone)}


def network_figure(graph: nx.Graph) -> go.Figure:
    places, hidden = _positions(graph), {"visible": False}
    heights = [y for _, y in places.values()] or [0]
    drawn = figure(height=int(140 + 36 * np.ptp(heights)), xaxis=hidden, yaxis=hidden, hovermode="closest")
    ends = np.reshape([[places[a], places[b], [np.nan] * 2] for a, b in graph.edges], (-1, 2))
    line = {"color": f"rgba(90,90,90,{np.clip(80 / max(len(graph.edges), 1), 0.14, 0.6):.2f})", "width": 1}
    drawn.add_scatter(x=ends[:, 0], y=ends[:, 1], mode="lines", line=line, hoverinfo="skip", showlegend=False)
    kinds: dict[tuple[str, str], list[str]] = {}
    for gene, node in graph.nodes.items():
        kinds.setdefault(("several" if "+" in node["layer"] else node["layer"], node["direction"]), []).append(gene)
    for (layer, direction), genes in sorted(kinds.items()):
        x, y = np.transpose([places[gene] for gene in genes])
        around = [f"{gene}: {', '.join(sorted(graph[gene])[:12]) or 'no neighbour in the signature'}" for gene in genes]
        drawn.add_scatter(
            x=x, y=y, text=plain(genes), hovertext=plain(around), hoverinfo="text", mode="markers+text",
            textposition="top center", textfont_size=10, cliponaxis=False, name=f"{layer}, {direction} in poor",
            marker={"color": LAYER_COLOURS[layer], "symbol": f"triangle-{direction}", "size": 13},
        )  # fmt: skip
    return drawn.update_layout(legend={"orientation": "h", "y": 0})


def heat_map(study: Study, signature: pd.DataFrame, labels: np.ndarray) -> go.Figure:
    """The best genes' z-scores, good patients on the left and poor on the right."""
    genes = signature[is_gene(signature)].head(_HEAT_GENES).sort_values("direction", kind="stable")
    values = aligned(study.X, columns_of(genes))
    scores = np.where(np.isnan(values), np.nan, z_scores(values, 3))
    lean = np.nan_to_num(scores) @ np.where(genes["direction"] == "up", 1, -1)
    order = np.lexsort((lean, labels))
    order = order[np.isin(labels[order], (GOOD, POOR)) & (np.isnan(values).mean(axis=1) < 0.5)[order]]
    order = order[:: 1 + len(order) // _HEAT_PATIENTS]
    good = int((labels[order] == GOOD).sum())
    axis = {
        "tickvals": [good / 2, (good + len(order)) / 2],
        "ticktext": ["good", "poor"],
        "ticks": "",
        "showgrid": False,
    }
    drawn = figure("Patients", height=120 + 15 * len(genes), xaxis=axis, yaxis={"dtick": 1, "tickfont_size": 10})
    drawn.add_heatmap(
        z=scores[order].T.round(1), y=plain(genes["gene"] + " (" + genes["layer"] + ")"), zmin=-3, zmax=3,
        colorscale=[[0, BLUE], [0.5, "white"], [1, VERMILION]], colorbar={"title": "z", "thickness": 12},
    )  # fmt: skip
    return drawn.add_vline(good - 0.5, line={"color": "black", "width": 2})
