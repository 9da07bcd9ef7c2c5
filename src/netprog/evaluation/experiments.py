"""Training size, single layers and permutations. Each has its tasks, and tidy tables made from their fits."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from netprog.core.features import layer_of, layers_of, measured
from netprog.core.outcome import GOOD, POOR, UNLABELLED, has_times, labels_at, strata_of
from netprog.core.study import CLINICAL
from netprog.evaluation.comparison import estimate_metrics, score_fits, summarise
from netprog.evaluation.fits import Fit, Plan, Task, Trial
from netprog.evaluation.splits import held_out
from netprog.evaluation.stability import overlap
from netprog.methods.base import TwoClassMethod
from netprog.methods.registry import PANEL, RECOMMENDED

logger = logging.getLogger(__name__)


def size_tasks(
    trial: Trial, methods: Sequence[str], splits: pd.DataFrame, sizes: Sequence[int], draws: int, seed: int
) -> list[Task]:
    """Train on a few good and as many poor patients, and test on all other labelled ones."""
    tasks = []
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
            tasks += [Task(name, train, test, {"size": size, "draw": draw}, experiment="size") for name in methods]
    return tasks


def training_size(plan: Plan, fits: Mapping[str, Fit]) -> pd.DataFrame:
    """The AUC for each size and draw."""
    scores = score_fits(plan.trial, plan.results(fits, "size"), ["size", "draw"])
    return scores[scores["metric"] == "auc"].reset_index(drop=True)


def _omics(trial: Trial) -> list[str]:
    return [layer for layer in layers_of(trial.X) if layer != CLINICAL]


def _with_every_layer(trial: Trial, splits: pd.DataFrame) -> pd.DataFrame:
    complete = np.all([measured(layer_of(trial.X, layer)) for layer in _omics(trial)], axis=0)
    return splits[splits["patient"].isin(trial.X.index[complete])]


def layer_tasks(trial: Trial, methods: Sequence[str], splits: pd.DataFrame) -> list[Task]:
    """Each omics layer alone and all together, without covariates, on the patients who have every layer."""
    splits = _with_every_layer(trial, splits)
    choices = {layer: [layer] for layer in _omics(trial)} | {"all": _omics(trial)}
    everyone = trial.X.index.get_indexer(splits["patient"].unique())
    parts = held_out(splits, trial.X.index)
    parts.insert(0, ({"repeat": 0, "fold": 0}, everyone, everyone[:1]))  # fitted for its genes only
    return [
        Task(method, train, test, {"layers": name, **tags}, chosen, experiment="layers")
        for method in methods
        for name, chosen in choices.items()
        for tags, train, test in parts
    ]


def single_layers(plan: Plan, fits: Mapping[str, Fit], splits: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The metrics of each choice of layers, and the overlap of the genes that they choose from all patients."""
    trial, results = plan.trial, plan.results(fits, "layers")
    splits = _with_every_layer(trial, splits)
    failed = {(task.method, task.tags["layers"]): fit.error for task, fit in results if fit.error}
    for (method, name), why in failed.items():
        logger.warning("%s failed on %s: %s", method, name, why)
    results = [(task, fit) for task, fit in results if (task.method, task.tags["layers"]) not in failed]
    estimates = estimate_metrics(trial, [result for result in results if result[0].tags["fold"]], ["layers"])
    genes = [(task.method, task.tags["layers"], set(fit.genes)) for task, fit in results if not task.tags["fold"]]
    overlaps = [
        {"method": method, "layers": first, "versus": second, "genes": len(a), "versus_genes": len(b)}
        | overlap(a, b, 0)
        for (method, first, a), (other, second, b) in combinations(genes, 2)
        if method == other
    ]
    columns = ["method", "layers", "versus", "genes", "versus_genes", "shared", "jaccard"]
    return summarise(estimates, ["method", "layers"], trial, splits), pd.DataFrame(overlaps, columns=columns)


def permutation_tasks(trial: Trial, methods: Sequence[str], splits: pd.DataFrame, count: int, seed: int) -> list[Task]:
    """Whole cross-validations with the features dealt to other patients of the cohort. Number 0 is the real one."""
    tasks = []
    first = splits[splits["repeat"] == 1]
    rows = trial.X.index.get_indexer(first["patient"])
    for number in range(count + 1 if count else 0):
        source = np.arange(len(trial.y))
        rng = np.random.default_rng([seed, number])
        for own in strata_of(trial.y[rows]).values():
            source[rows[own]] = rng.permutation(rows[own])
        tasks += [
            Task(
                name,
                train,
                test,
                {"permutation": number},
                source_rows=source if number else None,
                experiment="permutations",
            )
            for name in methods
            for _, train, test in held_out(first, trial.X.index)
        ]
    return tasks


def permutation_test(plan: Plan, fits: Mapping[str, Fit]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The p-values, and every null value."""
    trial = plan.trial
    scores = score_fits(trial, plan.results(fits, "permutations"), ["permutation"])
    count = scores["permutation"].nunique() - 1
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


def panel_sizes(plan: Plan, fits: Mapping[str, Fit], splits: pd.DataFrame) -> pd.DataFrame:
    """The panel's metrics at each size that every fold had, and under "all" those of the full model's omics."""
    results = plan.results(fits)
    panels, full = ([(task, fit) for task, fit in results if task.method == name] for name in (PANEL, RECOMMENDED))
    sizes = [size for size in panels[0][1].by_size if all(size in fit.by_size for _, fit in panels)] if panels else []
    scored = [(replace(task, tags={"genes": size}), Fit(fit.by_size[size])) for size in sizes for task, fit in panels]
    if sizes and not any(fit.error for _, fit in full):
        scored += [(replace(task, tags={"genes": "all"}), Fit(fit.omics_risk)) for task, fit in full]
    return summarise(estimate_metrics(plan.trial, scored, ["genes"]), ["method", "genes"], plan.trial, splits)
