"""The wiring of the enrichment stage."""

from collections.abc import Sequence

from kedro.pipeline import Node, Pipeline

from netprog.pipelines.enrichment import nodes


def create_pipeline(methods: Sequence[str]) -> Pipeline:
    gathered = ["params:evaluation.methods", *(f"signature_{method}" for method in methods)]
    given = ["study", "signatures"]
    return Pipeline(
        [
            Node(nodes.gather_signatures, gathered, "signatures", name="gather_signatures"),
            Node(nodes.find_pathways, [*given, "gene_sets", "params:enrichment"], "enrichment", name="test_pathways"),
            Node(nodes.find_drivers, [*given, "drivers", "params:cancer"], "driver_tests", name="test_drivers"),
            Node(nodes.follow_each_gene, given, ["gene_survival", "gene_curves"], name="follow_each_gene"),
        ]
    )
