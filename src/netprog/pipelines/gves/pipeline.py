"""The wiring of the gves stage."""

from kedro.pipeline import Node, Pipeline

from netprog.pipelines.gves import nodes
from netprog.pipelines.steps import method_inputs

_EMBEDDING = ["dimensions", "walks_per_gene", "max_length", "negatives", "epochs", "engine"]


def create_pipeline() -> Pipeline:
    grouping = method_inputs("gves", ["max_groups"], labels="labels")
    steps = [Node(nodes.group_by_expression, grouping, "patient_groups", name="group_patients")]
    for method in ("gves", "gves_signed"):
        reconstructed = {"scores": f"gene_scores_{method}", "subnetwork": f"subnetwork_{method}"}
        embedding = method_inputs(method, _EMBEDDING, labels="labels", groups="patient_groups", **reconstructed)
        selection = method_inputs(method, ["n_genes"], labels="labels", ranking=f"ranking_{method}")
        steps += [
            Node(nodes.embed_and_rank, embedding, f"ranking_{method}", name=f"embed_and_rank_{method}"),
            Node(nodes.select_genes, selection, f"signature_{method}", name=f"select_{method}"),
        ]
    return Pipeline(steps)
