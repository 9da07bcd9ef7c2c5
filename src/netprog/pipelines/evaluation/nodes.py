"""The functions of the evaluation stage."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import pandas as pd
from sklearn.base import clone

from netprog.core.study import Study
from netprog.evaluation import diagnostics, experiments
from netprog.evaluation.comparison import Comparison, plan_comparison, score_comparison
from netprog.evaluation.fits import Fit, Plan, Trial, run_plan
from netprog.evaluation.settings import Evaluation
from netprog.evaluation.splits import make_splits
from netprog.methods.registry import RECOMMENDED, WITHOUT_ATLAS
from netprog.models.prior import Prior
from netprog.models.signature import Signature
from netprog.storage.sources import Borrowing


def split_patients(study: Study, horizon_years: float, folds: int, repeats: int, seed: int) -> pd.DataFrame:
    return make_splits(study, horizon_years, folds, repeats, seed)


def prepare_methods(
    study: Study,
    prior: Prior | list[None],
    borrowing: Borrowing,
    horizon_years: float,
    seed: int,
    device: str,
    settings: Evaluation,
    published: Mapping[str, Signature] | None = None,
    **own: Mapping[str, object],
) -> Trial:
    context = {"network": study.network, "prior": prior or None, "horizon_years": horizon_years, **borrowing}
    estimators = settings.estimators(context | {"random_state": seed, "device": device}, own, published or {})
    return Trial.of(study, horizon_years, estimators)


def plan_folds(trial: Trial, splits: pd.DataFrame, settings: Evaluation) -> Plan:
    """Where the recommended method borrows, it is also fitted without the atlas, to show what that gave."""
    methods = {name: trial.methods[name] for name in settings.compared}
    if (atlas := getattr(methods.get(RECOMMENDED), "atlas", None)) and atlas.names:
        methods.setdefault(WITHOUT_ATLAS, clone(methods[RECOMMENDED]).set_params(atlas=None))
    return plan_comparison(replace(trial, methods=methods), splits)


def plan_experiments(trial: Trial, splits: pd.DataFrame, settings: Evaluation, seed: int) -> Plan:
    tasks = experiments.size_tasks(trial, settings.methods, splits, settings.training_sizes, settings.draws, seed)
    if settings.layers:
        tasks += experiments.layer_tasks(trial, settings.layer_methods, splits)
    tasks += experiments.permutation_tasks(trial, settings.permutation_methods, splits, settings.permutations, seed)
    return Plan("Experiments", trial, tasks)


def run_fits(plan: Plan, earlier: Mapping[str, Fit], workers: int, scheduler: str | None) -> Iterator[dict[str, Fit]]:
    """Yields after every fit, so that the catalog stores each at once."""
    yield from run_plan(plan, earlier, workers, scheduler)


def compare_methods(plan: Plan, fits: Mapping[str, Fit], splits: pd.DataFrame, study: Study) -> Comparison:
    return score_comparison(plan, fits, splits, study)


def score_training_sizes(plan: Plan, fits: Mapping[str, Fit]) -> pd.DataFrame:
    return experiments.training_size(plan, fits)


def score_layers(plan: Plan, fits: Mapping[str, Fit], splits: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    return experiments.single_layers(plan, fits, splits)


def score_permutations(plan: Plan, fits: Mapping[str, Fit]) -> tuple[pd.DataFrame, pd.DataFrame]:
    return experiments.permutation_test(plan, fits)


def check_calibration(predictions: pd.DataFrame, study: Study, horizon_years: float) -> pd.DataFrame:
    return diagnostics.calibration(predictions, study, horizon_years)


def follow_risk_groups(predictions: pd.DataFrame, study: Study) -> pd.DataFrame:
    return diagnostics.risk_group_curves(predictions, study)


def adjust_for_covariates(predictions: pd.DataFrame, study: Study) -> pd.DataFrame:
    return diagnostics.added_value(predictions, study)


def score_panel_sizes(plan: Plan, fits: Mapping[str, Fit], splits: pd.DataFrame) -> pd.DataFrame:
    return experiments.panel_sizes(plan, fits, splits)
