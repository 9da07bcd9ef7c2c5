"""Methods compared on the same splits."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from netprog.core.errors import NetprogError
from netprog.core.outcome import is_stratified, strata_of
from netprog.core.study import Study
from netprog.evaluation.fits import Fit, Plan, Results, Task, Trial, run_plan
from netprog.evaluation.foreign import Foreign
from netprog.evaluation.splits import held_out, make_splits
from netprog.evaluation.stability import stability
from netprog.methods.base import Method
from netprog.methods.comparators.published import PublishedSignature
from netprog.methods.network_cox.borrowing import blind_to
from netprog.methods.registry import make_method
from netprog.models.signature import Signature
from netprog.stats.intervals import (
    Estimate,
    across_folds,
    cases_behind,
    difference_interval,
    estimate_of,
    inflation_of,
    share_interval,
)
from netprog.stats.metrics import Scorer, Tally

FOLDS = 10
Estimates = dict[tuple[str, ...], Estimate]  # by method, further tags and metric
logger = logging.getLogger(__name__)


class Comparison(NamedTuple):
    metrics: pd.DataFrame
    fold_metrics: pd.DataFrame
    differences: pd.DataFrame
    predictions: pd.DataFrame
    gene_frequency: pd.DataFrame
    stability: pd.DataFrame
    tuning: pd.DataFrame
    cohort_metrics: pd.DataFrame


def compare(
    study: Study,
    methods: Sequence[str | BaseEstimator] | Mapping[str, str | BaseEstimator],
    horizon_years: float,
    folds: int = FOLDS,
    repeats: int = 1,
    seed: int = 0,
    workers: int = -1,
    scheduler: str | None = None,
    cancer: str | None = None,
) -> Comparison:
    """Cross-validate methods on the same splits.

    Parameters
    ----------
    study : Study
        The cohort. A pool of three or more is split by cohort, whatever `folds` and `repeats` are.
    methods : sequence or mapping
        Names from `evaluation.methods`, signatures, or estimators: netprog's, scikit-learn's or scikit-survival's.
        A mapping gives them names of your own. Other libraries' estimators get every feature that varies, unscaled,
        with the training mean for missing values; classifiers and plain regressors learn poor against good.
    horizon_years : float
        Divides poor from good outcomes, for the splits, the AUC and the methods that are given by name.
    folds, repeats : int
        Of the stratified cross-validation.
    seed : int
        For the splits, and for estimators that have no seed of their own.
    workers : int
        Local processes; -1 is all cores that free memory allows.
    scheduler : str, optional
        The address of a Dask scheduler to use instead.
    cancer : str, optional
        A TCGA code, for the methods that are given by name and borrow from the atlas.

    Returns
    -------
    Comparison
        The tables `metrics`, `fold_metrics`, `differences`, `predictions`, `gene_frequency`, `stability`, `tuning`
        and, for a pool, `cohort_metrics`.

    Examples
    --------
    >>> from sklearn.ensemble import RandomForestClassifier
    >>> methods = {"ours": "network_cox", "forest": RandomForestClassifier(20)}
    >>> netprog.compare(study, methods, horizon_years=2, folds=3, workers=1).metrics["method"].unique().tolist()
    ['ours', 'forest']
    """
    context = {"network": study.network, "horizon_years": horizon_years, "random_state": seed, "cancer": cancer}

    def comparable(method: str | BaseEstimator) -> BaseEstimator:
        if isinstance(method, str):
            return make_method(method, context)
        if isinstance(method, Signature):
            return PublishedSignature(method.named_as(study.gene_names))
        return method if isinstance(method, Method) else Foreign(method, horizon_years, seed)

    estimators = {name: blind_to(comparable(method), study) for name, method in _named(methods).items()}
    splits = make_splits(study, horizon_years, folds, repeats, seed)
    plan = plan_comparison(Trial.of(study, horizon_years, estimators), splits)
    *_, fits = run_plan(plan, {}, workers, scheduler)
    return score_comparison(plan, fits, splits, study)


def _named(
    methods: Sequence[str | BaseEstimator] | Mapping[str, str | BaseEstimator],
) -> Mapping[str, str | BaseEstimator]:
    if isinstance(methods, Mapping):
        return methods
    named: dict[str, str | BaseEstimator] = {}
    for method in methods:
        name = method if isinstance(method, str) else getattr(method, "name", type(method).__name__)
        if named.setdefault(name, method) != method:
            raise NetprogError(f"Two of the methods are called {name}: give `methods` as a dict, with a name for each.")
    return named


def plan_comparison(trial: Trial, splits: pd.DataFrame) -> Plan:
    parts = held_out(splits, trial.X.index)
    tasks = [Task(name, train, test, tags) for name in trial.methods for tags, train, test in parts]
    return Plan("Cross-validation", trial, tasks)


def score_comparison(plan: Plan, fits: Mapping[str, Fit], splits: pd.DataFrame, study: Study) -> Comparison:
    trial, results = plan.trial, plan.results(fits)
    # The folds that worked are no fair sample of a method that failed in others, so it gets no figure at all.
    failed = {
        task.method: f"failed in fold {task.tags['fold']}: {fit.error}" for task, fit in results[::-1] if fit.error
    }
    for name, why in failed.items():
        logger.warning("%s %s", name, why)
    sound = [(task, fit) for task, fit in results if task.method not in failed]
    estimates = estimate_metrics(trial, sound)
    metrics = summarise(estimates, ["method"], trial, splits).assign(status="ok")
    broken = pd.DataFrame({"method": list(failed), "metric": "auc", "status": list(failed.values())})
    tuning = [{"method": task.method, **task.tags, **point} for task, fit in sound for point in fit.tuning]
    return Comparison(
        pd.concat([metrics, broken], ignore_index=True) if failed else metrics,
        score_fits(trial, sound, ["repeat", "fold"]),
        _differences(estimates, trial, splits),
        _predictions(trial, sound),
        *stability(sound, study),
        pd.DataFrame(tuning, columns=None if tuning else ["method", "repeat", "fold", "auc"]),
        _by_cohort(trial, sound),
    )


def _by_cohort(trial: Trial, results: Results) -> pd.DataFrame:
    """The metrics in each cohort of a pool."""
    score, rows = Scorer(trial.y, trial.horizon_years), []
    for cohort, members in strata_of(trial.y).items() if is_stratified(trial.y) else ():
        folds = defaultdict(list)
        for task, fit in results:
            if (own := np.isin(task.test, members)).any():
                for metric, tally in score(task.test[own], np.array(fit.risk)[own]).items():
                    folds[task.method, metric].append((task.test[own], tally))
        for (method, metric), tallies in folds.items():
            is_whole = len(tallies) == 1
            estimate = estimate_of(tallies[0][1]) if is_whole else across_folds(tallies, len(trial.y))
            cases = cases_behind(trial.y[members], metric, trial.horizon_years)
            interval = share_interval(estimate, cases, 1 if is_whole else inflation_of(metric))
            rows.append(
                (cohort, len(members), trial.y["event"][members].sum(), method, metric, estimate.value, *interval)
            )
    return pd.DataFrame(
        rows, columns=["cohort", "patients", "events", "method", "metric", "value", "ci_low", "ci_high"]
    )


def _tally_fits(trial: Trial, results: Results) -> Iterator[tuple[Task, str, Tally]]:
    """Each fit's metrics. A failed fit has an AUC without a value."""
    score = Scorer(trial.y, trial.horizon_years)
    for task, fit in results:
        probability = None if fit.probability is None else np.array(fit.probability)
        if fit.error:
            yield task, "auc", Tally(*np.zeros((2, len(task.test))))
        else:
            yield from ((task, *scored) for scored in score(task.test, np.array(fit.risk), probability).items())


def score_fits(trial: Trial, results: Results, tags: list[str]) -> pd.DataFrame:
    """A row for each fit and metric."""
    rows = [
        {"method": task.method, **task.tags, "metric": metric, "value": tally.value}
        for task, metric, tally in _tally_fits(trial, results)
    ]
    return pd.DataFrame(rows, columns=["method", *tags, "metric", "value"])


def estimate_metrics(trial: Trial, results: Results, tags: Sequence[str] = ()) -> Estimates:
    """Risks from different folds' models are not on one scale, so metrics are averaged, never pooled."""
    folds = defaultdict(list)
    for task, metric, tally in _tally_fits(trial, results):
        folds[task.method, *(str(task.tags[tag]) for tag in tags), metric].append((task.test, tally))
    return {key: across_folds(own, len(trial.y)) for key, own in folds.items()}


def _cases(trial: Trial, splits: pd.DataFrame, metric: str) -> int:
    judged = trial.X.index.get_indexer(splits["patient"].unique())
    return cases_behind(trial.y[judged], metric, trial.horizon_years)


def summarise(estimates: Estimates, by: list[str], trial: Trial, splits: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (*key, estimate.value, *share_interval(estimate, _cases(trial, splits, key[-1]), inflation_of(key[-1])))
        for key, estimate in estimates.items()
    ]
    table = pd.DataFrame(rows, columns=[*by, "metric", "value", "ci_low", "ci_high"])
    return table.assign(folds=splits["fold"].nunique())


def _differences(estimates: Estimates, trial: Trial, splits: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for metric in dict.fromkeys(metric for _, metric in estimates):
        cases = _cases(trial, splits, metric)
        for method, other in permutations([name for name, own in estimates if own == metric], 2):
            paired = estimates[method, metric].minus(estimates[other, metric])
            interval = difference_interval(paired, metric, cases, inflation_of(metric, paired=True))
            rows.append((method, other, metric, paired.value, *interval))
    return pd.DataFrame(rows, columns=["method", "versus", "metric", "value", "ci_low", "ci_high", "p_value"])


def _predictions(trial: Trial, results: Results) -> pd.DataFrame:
    rows = [
        (patient, task.method, risk, task.tags["fold"], task.tags["repeat"], *rest)
        for task, fit in results
        for patient, risk, *rest in zip(
            trial.X.index[task.test], fit.risk, fit.group, fit.probability or [np.nan] * len(fit.risk), fit.omics_risk
        )
    ]
    columns = ["patient", "method", "risk", "fold", "repeat", "risk_group", "probability", "omics_risk"]
    return pd.DataFrame(rows, columns=columns)
