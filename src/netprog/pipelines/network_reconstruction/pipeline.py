"""The wiring of the network reconstruction stage."""

from kedro.pipeline import Node, Pipeline

from netprog.pipelines.network_reconstruction import nodes
from netprog.pipelines.steps import method_inputs


def create_pipeline() -> Pipeline:
    steps = [
        ("gves", nodes.reconstruct_for_gves, "ratio"),
        ("gves_signed", nodes.reconstruct_for_gves, "ratio"),
        ("gan_pagerank", nodes.reconstruct_for_gan, "n_seed_genes"),
    ]
    return Pipeline(
        Node(
            function,
            method_inputs(method, [size], labels="labels"),
            [f"gene_scores_{method}", f"subnetwork_{method}"],
            name=f"reconstruct_for_{method}",
        )
        for method, function, size in steps
    )
