"""Both papers' gene scores, and the subnetworks that they keep."""

from kedro.pipeline import Node

from netprog.methods.gan_pagerank import GanPageRank
from netprog.methods.gves import GVES
from netprog.pipelines.steps import step


def create_nodes() -> list[Node]:
    return [
        step(name, work, [], [f"gene_scores_{name}", f"subnetwork_{name}"], [size], f"reconstruct_for_{name}")
        for name, work, size in [
            ("gves", GVES.reconstruct, "ratio"),
            ("gves_signed", GVES.reconstruct, "ratio"),
            ("gan_pagerank", GanPageRank.reconstruct, "n_seed_genes"),
        ]
    ]
