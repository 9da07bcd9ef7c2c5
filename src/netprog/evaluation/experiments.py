"""Training size, single layers and permutations. Each gives a tidy table, empty where it is switched off."""

import logging
from itertools import combinations

import numpy as np
import pandas as pd

from netprog.evaluation.comparison import overlap, score_fits, summarise
from netprog.evaluation.fits import Runner, Task
from netprog.evaluation.splits import held_out
from netprog.methods.base import TwoClassMethod
from netprog.methods.features import layer_of, layers_of, measured
from netprog.outcome import GOOD, POOR, UNLABELLED, has_times, labels_at
from netprog.study.study import CLINICAL

logger = logging.getLogger(__name__)


def training_size(runner: Runner, splits: pd.DataFrame, sizes: list[int], draws: int, seed: int) -> pd.DataFrame:
    """The AUC on all other labelled patients, after training on a few good and as many poor ones."""
    trial, tasks = runner.trial, []
    rows = trial.X.index.get_indexer(splits["patient"].unique())
    labels = labels_at(trial.y[rows], trial.horizon_years)
    for size in sizes:
        if min((labels == GOOD).sum(), (labels == POOR).sum()) < size // 2 + 3:
            logger.warning("Training size %d is skipped: it would leave under 3 test patients in a class.", size)
            continue
        for draw in range(1, draws + 1):
            rng = np.random.default_rng([seed, size, draw])
            train = np.sort([rng.choice(rows[labels == side], size // 2, replace=False) for side in (GOOD, POOR)], None)
            test = np.setdiff1d(rows[labels != UNLABELLED], train)
            tasks += [Task(name, train, test, {"size": size, "draw": draw}) for name in trial.methods]
    scores = score_fits(trial, runner.run(tasks, "Training sizes"), ["size", "draw"])
    return scores[scores["metric"] == "auc"].reset_index(drop=True)


def single_layers(runner: Runner, splits: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each omics layer alone against all together, without covariates, on the patients who have every layer.

    The second table is the overlap of the genes chosen from all of those patients.
    """
    trial = runner.trial
    layers = [layer for layer in layers_of(trial.X) if layer != CLINICAL]
    complete = np.all([measured(layer_of(trial.X, layer)) for layer in layers], axis=0)
    splits = splits[splits["patient"].isin(trial.X.index[complete])]
    choices = {layer: [layer] for layer in layers} | {"all": layers}
    rows = np.flatnonzero(complete)
    parts = [({"repeat": 0, "fold": 0}, rows, rows[:1]), *held_out(splits, trial.X.index)]
    tasks = [
        Task(method, train, test, {"layers": name, **tags}, chosen)
        for method in trial.methods
        for name, chosen in choices.items()
        for tags, train, test in parts
    ]
    results = runner.run(tasks, "Single layers")
    failed = {(task.method, task.tags["layers"]): fit.error for task, fit in results if fit.error}
    for (method, name), why in failed.items():
        logger.warning("%s failed on %s: %s", method, name, why)
    results = [(task, fit) for task, fit in results if (task.method, task.tags["layers"]) not in failed]
    per_fold = score_fits(trial, [result for result in results if result[0].tags["fold"]], ["layers", "repeat", "fold"])
    genes = [(task.method, task.tags["layers"], set(fit.genes)) for task, fit in results if not task.tags["fold"]]
    overlaps = [
        {"method": method, "layers": first, "versus": second, "genes": len(a), "versus_genes": len(b)}
        | overlap(a, b, 0)
        for (method, first, a), (other, second, b) in combinations(genes, 2)
        if method == other
    ]
    columns = ["method", "layers", "versus", "genes", "versus_genes", "shared", "jaccard"]
    return summarise(per_fold, ["method", "layers"], trial, splits), pd.DataFrame(overlaps, columns=columns)


def permutation_test(runner: Runner, splits: pd.DataFrame, count: int, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Whole cross-validations with the features dealt to other patients: the p-values, and every null value."""
    trial, tasks = runner.trial, []
    first = splits[splits["repeat"] == 1]
    rows = trial.X.index.get_indexer(first["patient"])
    for number in range(count + 1 if count else 0):
        source = np.arange(len(trial.y))
        source[rows] = np.random.default_rng([seed, number]).permutation(rows)
        tasks += [
            Task(name, train, test, {"permutation": number}, source_rows=source if number else None)
            for name in trial.methods
            for _, train, test in held_out(first, trial.X.index)
        ]
    scores = score_fits(trial, runner.run(tasks, "Permutations"), ["permutation"])
    tests, nulls = [], []
    for name, table in scores.groupby("method", sort=False):
        method = trial.methods[name]
        two_class = isinstance(getattr(method, "estimator", method), TwoClassMethod) or not has_times(trial.y)
        metric = "auc" if two_class else "c_index"
        means = table[table["metric"] == metric].groupby("permutation")["value"].mean().reindex(range(count + 1))
        means = means.mask(table[table["metric"] == "auc"]["value"].isna().groupby(table["permutation"]).any())
        observed, null = means.iloc[0], means.iloc[1:]
        # A permutation that failed counts against the method.
        p_value = np.nan if np.isnan(observed) else (1 + (~(null < observed)).sum()) / (1 + count)
        tests.append((name, metric, observed, null.mean(), count, p_value))
        nulls += [(name, metric, *pair) for pair in null.items()]
    return (
        pd.DataFrame(tests, columns=["method", "metric", "value", "null_mean", "permutations", "p_value"]),
        pd.DataFrame(nulls, columns=["method", "metric", "permutation", "value"]),
    )
