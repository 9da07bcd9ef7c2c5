"""The wiring of the prediction stage."""

from kedro.pipeline import Node, Pipeline

from netprog.pipelines.prediction import nodes


def create_pipeline() -> Pipeline:
    results = ["new_predictions", "validation_metrics", "validation_risk_groups", "missing_features"]
    return Pipeline(
        [
            Node(
                nodes.read_new_study,
                ["study_files", "model_file", "params:intake"],
                ["new_study", "new_intake"],
                name="read",
            ),
            Node(
                nodes.score_patients,
                ["model_file", "new_study", "params:prediction", "params:seed"],
                [*results, "prediction_summary"],
                name="score_patients",
            ),
        ]
    )
