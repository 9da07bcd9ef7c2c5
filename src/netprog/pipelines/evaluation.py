"""Cross-validation and the experiments. Every method is refitted from the study in every split."""

from collections.abc import Callable, MutableMapping
from typing import Any

import pandas as pd
from kedro.pipeline import Node

from netprog.evaluation import diagnostics, experiments
from netprog.evaluation.comparison import Comparison, run_comparison
from netprog.evaluation.fits import Runner, Trial
from netprog.evaluation.splits import make_splits
from netprog.methods.prior import Prior
from netprog.methods.registry import METHODS, make_method
from netprog.methods.tuning import Tuned
from netprog.parameters import METHOD_PARAMETERS
from netprog.study.study import Study

Runners = Callable[[list[str]], Runner]


def prepare(
    study: Study,
    prior: Prior | list[None],
    cache: MutableMapping[str, bytes],
    horizon_years: float,
    seed: int,
    settings: dict[str, Any],
    compute: dict[str, Any],
    *sections: dict[str, Any],
) -> Runners:
    """A function from methods' names to a runner for them."""
    parameters = dict(zip(METHOD_PARAMETERS, sections))
    context = {
        "network": study.network,
        "horizon_years": horizon_years,
        "random_state": seed,
        "device": compute["device"],
    }
    context |= {"prior": prior} if isinstance(prior, Prior) else {}

    def build(name: str) -> Any:
        section = METHODS[base := name.removesuffix("_tuned")].section or ""
        method: Any = make_method(base, context, **parameters.get(section, {}))
        if base == name:
            return method
        grid = {key: values for key, values in settings["grids"][section].items() if values}
        return Tuned(method, grid, settings["inner_folds"], seed)

    def runner(names: list[str]) -> Runner:
        trial = Trial(study.X, study.y, horizon_years, {name: build(name) for name in names})
        return Runner(trial, compute["workers"], compute["scheduler"], cache)

    return runner


def cross_validate(runners: Runners, splits: pd.DataFrame, study: Study, settings: dict[str, Any]) -> Comparison:
    return run_comparison(runners(settings["methods"] + [f"{name}_tuned" for name in settings["tune"]]), splits, study)


def run_experiments(runners: Runners, splits: pd.DataFrame, settings: dict[str, Any], seed: int) -> list[pd.DataFrame]:
    sized = runners(settings["methods"] if settings["training_sizes"] else [])
    return [
        experiments.training_size(sized, splits, settings["training_sizes"], settings["draws"], seed),
        *experiments.single_layers(runners(settings["layer_methods"] if settings["layers"] else []), splits),
        *experiments.permutation_test(runners(settings["permutation_methods"]), splits, settings["permutations"], seed),
    ]


def create_nodes() -> list[Node]:
    horizon, seed, settings = "params:horizon_years", "params:seed", "params:evaluation"
    sections = [f"params:{section}" for section in METHOD_PARAMETERS]
    return [
        Node(make_splits, ["study", horizon, f"{settings}.folds", f"{settings}.repeats", seed], "splits", name="split"),
        Node(
            prepare,
            ["study", "prior", "fit_cache", horizon, seed, settings, "params:compute", *sections],
            "methods",
            name="prepare_methods",
        ),
        Node(cross_validate, ["methods", "splits", "study", settings], list(Comparison._fields), name="cross_validate"),
        Node(
            run_experiments,
            ["methods", "splits", settings, seed],
            ["training_size", "layer_metrics", "layer_overlap", "permutation_tests", "permutation_nulls"],
            name="run_experiments",
        ),
        Node(diagnostics.calibration, ["predictions", "study", horizon], "calibration", name="check_calibration"),
        Node(diagnostics.risk_group_curves, ["predictions", "study"], "risk_groups", name="follow_risk_groups"),
        Node(diagnostics.added_value, ["predictions", "study"], "added_value", name="adjust_for_covariates"),
    ]
