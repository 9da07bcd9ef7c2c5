"""The wiring of the validation stage."""

from collections.abc import Sequence

from kedro.pipeline import Node, Pipeline

from netprog.pipelines.validation import nodes

_TABLES = [
    "validation",
    "validation_cohorts",
    "subgroups",
    "validation_curves",
    "validation_calibration",
    "decision_curves",
]


def create_pipeline(methods: Sequence[str] | None) -> Pipeline:
    """On the models that this run makes of `methods`; with None, on stored models and signatures alone."""
    if methods is None:
        stored = ["model_files", "signature_files", "training_files", "gene_name_files"]
        gather = Node(
            nodes.gather_from_files, [*stored, "params:intake", "params:validation"], "judged", name="gather_files"
        )
    else:
        inputs = {"study": "study", "stored": "model_files", "signatures": "signature_files", "intake": "params:intake"}
        inputs |= {"horizon_years": "params:horizon_years"} | {method: f"model_{method}" for method in methods}
        gather = Node(nodes.gather_from_run, inputs, "judged", name="gather_models")
    judging = ["judged", "cohort_files", "params:validation", "params:prediction", "params:seed"]
    return Pipeline(
        [
            gather,
            Node(nodes.judge_on_cohorts, judging, [*_TABLES, "adapted_models"], name="judge_on_cohorts"),
            Node(nodes.summarise_validation, _TABLES[:2], "validation_summary", name="summarise"),
        ]
    )


def create_page() -> Pipeline:
    """For a validation on its own. In a whole run it is a section of the report."""
    return Pipeline(
        [
            Node(
                nodes.write_validation_page,
                ["validation_summary", *_TABLES],
                ["validation_report", "validation_figures"],
                name="write_page",
            )
        ]
    )
