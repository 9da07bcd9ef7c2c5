"""The wiring of the evaluation stage."""

from collections.abc import Sequence

from kedro.pipeline import Node, Pipeline

from netprog.evaluation.comparison import Comparison
from netprog.methods.registry import METHOD_SECTIONS, PANEL
from netprog.pipelines.evaluation import nodes
from netprog.pipelines.steps import lists_signatures


def create_pipeline(methods: Sequence[str]) -> Pipeline:
    horizon, seed, settings = "params:horizon_years", "params:seed", "params:evaluation"
    splitting = ["study", horizon, f"{settings}.folds", f"{settings}.repeats", seed]
    preparing = {"study": "study", "prior": "prior", "borrowing": "borrowing", "horizon_years": horizon, "seed": seed}
    preparing |= {"device": "params:compute.device", "settings": settings}
    preparing |= {section: f"params:{section}" for section in METHOD_SECTIONS}
    preparing |= {"published": "published"} if lists_signatures(methods) else {}
    running = ["fit_cache", "params:compute.workers", "params:compute.scheduler"]
    folds, experiments = ["fold_plan", "fold_fits"], ["experiment_plan", "experiment_fits"]
    held_out = ["predictions", "study"]
    sizes = Node(nodes.score_panel_sizes, [*folds, "splits"], "panel_sizes", name="score_panel_sizes")
    return Pipeline(
        [
            *[sizes] * (PANEL in methods),
            Node(nodes.split_patients, splitting, "splits", name="split"),
            Node(nodes.prepare_methods, preparing, "trial", name="prepare_methods"),
            Node(nodes.plan_folds, ["trial", "splits", settings], "fold_plan", name="plan_folds"),
            Node(nodes.run_fits, ["fold_plan", *running], "fold_fits", name="cross_validate"),
            Node(nodes.compare_methods, [*folds, "splits", "study"], list(Comparison._fields), name="compare_methods"),
            Node(
                nodes.plan_experiments, ["trial", "splits", settings, seed], "experiment_plan", name="plan_experiments"
            ),
            Node(nodes.run_fits, ["experiment_plan", *running], "experiment_fits", name="run_experiments"),
            Node(nodes.score_training_sizes, experiments, "training_size", name="score_training_sizes"),
            Node(nodes.score_layers, [*experiments, "splits"], ["layer_metrics", "layer_overlap"], name="score_layers"),
            Node(
                nodes.score_permutations,
                experiments,
                ["permutation_tests", "permutation_nulls"],
                name="score_permutations",
            ),
            Node(nodes.check_calibration, [*held_out, horizon], "calibration", name="check_calibration"),
            Node(nodes.follow_risk_groups, held_out, "risk_groups", name="follow_risk_groups"),
            Node(nodes.adjust_for_covariates, held_out, "added_value", name="adjust_for_covariates"),
        ]
    )
