"""The wiring of the ingestion stage."""

from kedro.pipeline import Node, Pipeline

from netprog.pipelines.ingestion import nodes


def create_pipeline() -> Pipeline:
    named = ["reference_files", "gene_names"]
    return Pipeline(
        [
            Node(nodes.take_gene_names, "reference_files", "gene_names", name="read_gene_names"),
            Node(
                nodes.make_network,
                [*named, "params:network.min_score"],
                ["network", "reference_intake"],
                name="read_network",
            ),
            Node(nodes.name_gene_sets, named, "gene_sets", name="read_gene_sets"),
            Node(nodes.name_drivers, named, "drivers", name="read_drivers"),
            Node(nodes.make_raw_study, ["study_files", "gene_names", "params:intake"], "raw_study", name="read_study"),
        ]
    )
