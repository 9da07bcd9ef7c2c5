"""The wiring of the preprocessing stage."""

from kedro.pipeline import Node, Pipeline

from netprog.pipelines.preprocessing import nodes


def create_pipeline() -> Pipeline:
    inputs = ["raw_study", "gene_names", "network", "reference_intake", "params:intake", "params:features"]
    return Pipeline(
        [
            Node(nodes.match, inputs, ["study", "intake"], name="match_patients_and_genes"),
            Node(nodes.label_patients, ["study", "params:horizon_years"], "labels", name="label_at_horizon"),
        ]
    )
