"""The wiring of the prediction stage."""

from kedro.pipeline import Node, Pipeline

from netprog.pipelines.prediction import nodes


def create_pipeline() -> Pipeline:
    model, options = "ready_model", "params:prediction"
    results = ["new_predictions", "validation_metrics", "validation_risk_groups", "missing_features"]
    shown = ["prediction_summary", "new_predictions", "contributions", "validation_metrics", "validation_risk_groups"]
    return Pipeline(
        [
            Node(
                nodes.read_new_study,
                ["study_files", "model_file", "params:intake", options],
                ["new_study", "new_intake"],
                name="read",
            ),
            Node(nodes.ready_model, ["model_file", "new_study"], model, name="ready_model"),
            Node(nodes.admit_patients, [model, "new_study", options], "admitted", name="check_patients"),
            Node(
                nodes.score_patients,
                [model, "admitted", options],
                [*results, "prediction_summary"],
                name="score_patients",
            ),
            Node(nodes.explain_risks, [model, "admitted"], "contributions", name="explain_risks"),
            Node(nodes.write_prediction_page, ["new_study", model, *shown], "prediction_report", name="write_page"),
        ]
    )
