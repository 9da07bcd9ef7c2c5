"""The wiring of the reporting stage."""

import inspect
from collections.abc import Collection, Sequence

from kedro.pipeline import Node, Pipeline

from netprog.pipelines.reporting import nodes
from netprog.report.sections import SECTIONS

_TESTS = ("training_size", "layer_metrics", "permutation_tests", "enrichment", "driver_tests", "validation_cohorts")


def create_pipeline(methods: Sequence[str], at_hand: Collection[str]) -> Pipeline:
    """`at_hand` names what the earlier stages make. A section about anything else is left out."""
    judged = ["study", "splits", "metrics", "differences", "signatures", "permutation_tests", "failures", "borrowed"]
    models = {method: f"model_{method}" for method in methods}
    judged += ["validation_summary"] * ("validation_summary" in at_hand)
    told = ["study", "splits", "metrics", "borrowed", "run_record", *(name for name in _TESTS if name in at_hand)]
    exported = ["study", "signatures", "params:evaluation.methods"]
    pieces = Pipeline(
        [
            Node(nodes.list_failures, models, "failures", name="list_failures"),
            Node(
                nodes.compare_with_atlas,
                ["signatures", "models"],
                ["borrowed", "atlas_agreement"],
                name="compare_with_atlas",
            ),
            Node(nodes.gather_models, models, "models", name="gather_models"),
            Node(nodes.write_model_sheets, "models", "model_sheets", name="write_model_sheets"),
            Node(
                nodes.describe_patients,
                ["study", "labels", "splits"],
                ["characteristics", "patient_flow"],
                name="describe_patients",
            ),
            Node(nodes.write_methods, {name: name for name in told}, "methods_text", name="write_methods"),
            Node(nodes.write_headline, judged, "headline", name="write_headline"),
            Node(nodes.draw_comparison, "metrics", "figure_comparison", name="draw_comparison"),
            Node(nodes.draw_roc_curves, ["predictions", "labels"], "figure_roc", name="draw_roc_curves"),
            Node(nodes.draw_calibration, "calibration", "figure_calibration", name="draw_calibration"),
            Node(nodes.export_networks, exported, [f"graph_{method}" for method in methods], name="export_networks"),
        ]
    )
    available = {*at_hand, *pieces.all_outputs(), "run_record"}
    sections = [_section(name) for name in SECTIONS if available.issuperset(_datasets(name))]
    parts = [section.outputs[0] for section in sections]
    page = Node(nodes.write_report, ["study", "headline", *parts], "report", name="write_report")
    return Pipeline(
        [pieces, *sections, page, Node(nodes.draw_for_print, parts, "vector_figures", name="draw_for_print")]
    )


def _datasets(section: str) -> list[str]:
    return list(inspect.signature(SECTIONS[section]).parameters)


def _section(name: str) -> Node:
    inputs = {"name": f"params:section_name.{name}"} | {dataset: dataset for dataset in _datasets(name)}
    return Node(nodes.write_section, inputs, f"section_{name}", name=f"write_{name}_section")
