"""Patient groups, gene vectors, and the signatures of both variants."""

from kedro.pipeline import Node

from netprog.methods.gves import GVES
from netprog.pipelines.steps import step

_EMBEDDING = ["dimensions", "walks_per_gene", "max_length", "negatives", "epochs", "engine"]


def create_nodes() -> list[Node]:
    nodes = [step("gves", GVES.group, [], "patient_groups", ["max_groups"], "group_patients")]
    for name in ("gves", "gves_signed"):
        inputs, ranking = [f"gene_scores_{name}", f"subnetwork_{name}", "patient_groups"], f"ranking_{name}"
        nodes += [
            step(name, GVES.rank_by_vectors, inputs, ranking, _EMBEDDING, f"embed_and_rank_{name}"),
            step(name, GVES.select, [ranking], f"signature_{name}", ["n_genes"], f"select_{name}"),
        ]
    return nodes
