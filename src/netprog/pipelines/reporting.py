"""The headline, the figures, the subnetworks and the page."""

from kedro.pipeline import Node

from netprog.pipelines.enrichment import SIGNATURES
from netprog.report import networks, page, performance
from netprog.report.headline import write_headline


def create_nodes() -> list[Node]:
    return [
        Node(
            write_headline,
            ["study", "splits", "metrics", "differences", "signatures", "permutation_tests"],
            "headline",
            name="write_headline",
        ),
        Node(performance.comparison, "metrics", "figure_comparison", name="draw_comparison"),
        Node(performance.roc, ["predictions", "labels"], "figure_roc", name="draw_roc_curves"),
        Node(performance.calibration, "calibration", "figure_calibration", name="draw_calibration"),
        Node(
            networks.graphml,
            ["study", "signatures"],
            {name: f"graph_{name}" for name in SIGNATURES},
            name="export_networks",
        ),
        Node(page.render, {name: name for name in page.INPUTS}, "report", name="write_report"),
    ]
