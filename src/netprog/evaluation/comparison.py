"""Methods compared on the same splits."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from netprog.evaluation.fits import Fit, Runner, Task, Trial
from netprog.evaluation.intervals import across_folds
from netprog.evaluation.metrics import scorer
from netprog.evaluation.splits import held_out, make_splits
from netprog.methods.base import Method
from netprog.methods.features import layer_of, layers_of, usable
from netprog.methods.registry import make_method
from netprog.outcome import GOOD, POOR, labels_at
from netprog.study.study import Study

Results = list[tuple[Task, Fit]]
logger = logging.getLogger(__name__)


class Comparison(NamedTuple):
    metrics: pd.DataFrame
    fold_metrics: pd.DataFrame
    differences: pd.DataFrame
    predictions: pd.DataFrame
    gene_frequency: pd.DataFrame
    stability: pd.DataFrame
    tuning: pd.DataFrame


def compare(
    study: Study,
    methods: Sequence[str] | dict[str, Method],
    horizon_years: float,
    folds: int = 10,
    repeats: int = 1,
    seed: int = 0,
    workers: int = -1,
    scheduler: str | None = None,
) -> Comparison:
    """Cross-validate methods, given by their registry names or as estimators under names of your own."""
    context = {"network": study.network, "horizon_years": horizon_years, "random_state": seed}
    named = methods if isinstance(methods, dict) else {name: make_method(name, context) for name in methods}
    runner = Runner(Trial(study.X, study.y, horizon_years, named), workers, scheduler)
    return run_comparison(runner, make_splits(study, horizon_years, folds, repeats, seed), study)


def run_comparison(runner: Runner, splits: pd.DataFrame, study: Study) -> Comparison:
    trial = runner.trial
    tasks = [
        Task(name, train, test, tags) for name in trial.methods for tags, train, test in held_out(splits, trial.X.index)
    ]
    results = runner.run(tasks, "Cross-validation")
    # The folds that worked are no fair sample of a method that failed in others, so it gets no figure at all.
    failed = {
        task.method: f"failed in fold {task.tags['fold']}: {fit.error}" for task, fit in results[::-1] if fit.error
    }
    for name, why in failed.items():
        logger.warning("%s %s", name, why)
    sound = [(task, fit) for task, fit in results if task.method not in failed]
    per_fold = score_fits(trial, sound, ["repeat", "fold"])
    metrics = summarise(per_fold, ["method"], trial, splits).assign(status="ok")
    broken = pd.DataFrame({"method": list(failed), "metric": "auc", "status": list(failed.values())})
    tuning = [{"method": task.method, **task.tags, **point} for task, fit in sound for point in fit.tuning]
    return Comparison(
        pd.concat([metrics, broken], ignore_index=True) if failed else metrics,
        per_fold,
        _differences(per_fold, splits["fold"].nunique()),
        _predictions(trial, sound),
        *_stability(sound, _candidates(study)),
        pd.DataFrame(tuning, columns=None if tuning else ["method", "repeat", "fold", "auc"]),
    )


def score_fits(trial: Trial, results: Results, tags: list[str]) -> pd.DataFrame:
    """A row for each fit and metric. A failed fit has one row, without a value."""
    score, rows = scorer(trial.y, trial.horizon_years), []
    for task, fit in results:
        probability = None if fit.probability is None else np.array(fit.probability)
        scores = {"auc": np.nan} if fit.error else score(task.test, np.array(fit.risk), probability)
        rows += [{"method": task.method, **task.tags, "metric": key, "value": value} for key, value in scores.items()]
    return pd.DataFrame(rows, columns=["method", *tags, "metric", "value"])


def summarise(per_fold: pd.DataFrame, by: list[str], trial: Trial, splits: pd.DataFrame) -> pd.DataFrame:
    """Risks from different folds' models are not on one scale, so metrics are averaged, never pooled."""
    labels = labels_at(trial.y[trial.X.index.get_indexer(splits["patient"].unique())], trial.horizon_years)
    # A few tiny folds can agree by luck; the interval must still admit one misranked patient.
    least_error, folds = 0.5 / max(min((labels == GOOD).sum(), (labels == POOR).sum()), 1), splits["fold"].nunique()
    rows = [
        dict(zip([*by, "metric"], key)) | across_folds(values.to_numpy(), folds, least_error * (key[-1] != "brier"))
        for key, values in per_fold.groupby([*by, "metric"], sort=False)["value"]
    ]
    table = pd.DataFrame(rows, columns=[*by, "metric", "value", "ci_low", "ci_high"])
    return table.assign(ci_low=table["ci_low"].clip(0), ci_high=table["ci_high"].clip(upper=1), folds=folds)


def _differences(per_fold: pd.DataFrame, folds: int) -> pd.DataFrame:
    rows = []
    for metric, table in per_fold.groupby("metric", sort=False):
        wide = table.pivot(index=["repeat", "fold"], columns="method", values="value")
        for method, other in permutations(table["method"].unique(), 2):
            paired = across_folds((wide[method] - wide[other]).to_numpy(), folds)
            rows.append({"method": method, "versus": other, "metric": metric} | paired)
    return pd.DataFrame(rows, columns=["method", "versus", "metric", "value", "ci_low", "ci_high", "p_value"])


def _predictions(trial: Trial, results: Results) -> pd.DataFrame:
    rows = [
        (patient, task.method, risk, task.tags["fold"], task.tags["repeat"], group, probability)
        for task, fit in results
        for patient, risk, group, probability in zip(
            trial.X.index[task.test], fit.risk, fit.group, fit.probability or [np.nan] * len(fit.risk)
        )
    ]
    return pd.DataFrame(rows, columns=["patient", "method", "risk", "fold", "repeat", "risk_group", "probability"])


def _candidates(study: Study) -> int:
    """The smallest pool that a method chooses from, which makes the overlap expected by chance the largest."""
    layer = layers_of(study.X)[0]
    genes = (block := layer_of(study.X, layer)).columns[usable(block, layer)]
    return (len(study.network.among(genes).genes) if study.network else 0) or len(genes)


def overlap(first: set[str], second: set[str], candidates: int) -> dict[str, float]:
    """`beyond_chance` is 0 for the overlap of random sets of these sizes, and 1 for equal sets."""
    shared, sizes = len(first & second), len(first) + len(second)
    expected = len(first) * len(second) / max(candidates, len(first | second), 1)
    room = sizes / 2 - expected
    return {
        "shared": shared,
        "jaccard": shared / max(sizes - shared, 1),
        "beyond_chance": (shared - expected) / room if room > 0 else 0,
    }


def _stability(results: Results, candidates: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    chosen: dict[str, list[list[str]]] = {}
    for task, fit in results:
        chosen.setdefault(task.method, []).append(fit.genes)
    frequency, summary = [], []
    for method, lists in chosen.items():
        if counts := Counter(gene for genes in lists for gene in genes):
            frequency += [(method, gene, count / len(lists)) for gene, count in counts.most_common()]
            pairs = pd.DataFrame(overlap(a, b, candidates) for a, b in combinations(map(set, lists), 2))
            summary.append({"method": method, "genes": np.mean(list(map(len, lists))), **pairs.mean()})
    return (
        pd.DataFrame(frequency, columns=["method", "gene", "frequency"]),
        pd.DataFrame(summary, columns=["method", "genes", "shared", "jaccard", "beyond_chance"]),
    )
