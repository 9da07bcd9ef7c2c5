"""Fitting a method on some patients and scoring others: in parallel, and never the same fit twice."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from threadpoolctl import threadpool_limits

from netprog.core.cohorts import cohorts_of, stratified
from netprog.core.digest import code_version, digest
from netprog.core.errors import Failure, NetprogError
from netprog.core.features import is_gene, layers_of
from netprog.core.parallel import affordable, on_workers
from netprog.core.progress import silenced, track
from netprog.core.study import CLINICAL, Study
from netprog.evaluation.foreign import Foreign
from netprog.methods.network_cox.estimator import NetworkCox
from netprog.methods.network_cox.full import on_the_same_patients
from netprog.methods.network_cox.panel import NetworkCoxPanel
from netprog.models.predictor import risk_groups

_WORKER_BYTES = 700 << 20  # the libraries
logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Task:
    method: str
    train: np.ndarray
    test: np.ndarray
    tags: dict[str, int | str] = field(default_factory=dict)  # what to call it in the results
    layers: list[str] | None = None
    source_rows: np.ndarray | None = None  # whose features each patient gets, to break their link with outcomes
    experiment: str | None = None


@dataclass(frozen=True)
class Fit:
    risk: list[float] = field(default_factory=list)
    probability: list[float] | None = None
    group: list[str] = field(default_factory=list)
    genes: list[str] = field(default_factory=list)
    tuning: list[dict[str, object]] = field(default_factory=list)
    omics_risk: list[float] = field(default_factory=list)  # with the covariates unknown
    by_size: dict[str, list[float]] = field(default_factory=dict)  # a panel's risks at other sizes
    error: str | None = None


@dataclass(frozen=True, eq=False)
class Trial:
    """Everything that the fits of one evaluation share."""

    X: pd.DataFrame
    y: np.ndarray
    horizon_years: float
    methods: Mapping[str, BaseEstimator]

    @classmethod
    def of(cls, study: Study, horizon_years: float, methods: Mapping[str, BaseEstimator]) -> Self:
        return cls(study.X, stratified(study.y, study.X.index), horizon_years, methods)


Results = list[tuple[Task, Fit]]


@dataclass(frozen=True, eq=False)
class Plan:
    """The fits to be made."""

    description: str
    trial: Trial
    tasks: Sequence[Task]

    @cached_property
    def keys(self) -> list[str]:
        """For each task, a hash of everything that its fit depends on."""
        if not self.tasks:
            return []
        common = digest(code_version(), self.trial.X, self.trial.y, self.trial.horizon_years)
        methods = {name: digest(_alone(method)) for name, method in self.trial.methods.items()}
        return [
            digest(common, methods[task.method], task.train, task.test, task.layers, task.source_rows)
            for task in self.tasks
        ]

    def results(self, fits: Mapping[str, Fit], experiment: str | None = None) -> Results:
        return [(task, fits[key]) for task, key in zip(self.tasks, self.keys) if task.experiment == experiment]


def run_plan(plan: Plan, earlier: Mapping[str, Fit], workers: int, scheduler: str | None) -> Iterator[dict[str, Fit]]:
    """Yield the fits so far, by key: first those found in `earlier`, then again as each new one finishes."""
    fits = {key: fit for key in set(earlier).intersection(plan.keys) if (fit := earlier.get(key))}
    # Methods differ a hundredfold in cost: mixing them keeps the estimate of the time left honest.
    pending = sorted({key: task for key, task in zip(plan.keys, plan.tasks) if key not in fits}.items())
    if plan.tasks:
        logger.info("%s: %d fits to do, %d done before", plan.description, len(pending), len(fits))
    yield fits
    if pending:
        workers = affordable(workers, _WORKER_BYTES + 4 * 4 * plan.trial.X.size)  # a few float32 copies each
        batches = _batched(plan.trial, pending)
        finished = chain.from_iterable(on_workers(_run_batch, plan.trial, batches, workers, scheduler))
        for key, fit in track(finished, len(pending), plan.description):
            fits[key] = fit
            yield fits


def _batched(trial: Trial, pending: list[tuple[str, Task]]) -> list[list[tuple[str, Task]]]:
    """NetworkCox's variants on the same training data go together, since they share most of their work."""
    batches = defaultdict(list)
    for key, task in pending:
        shares = isinstance(trial.methods[task.method], NetworkCox)
        batches[digest(task.train, task.layers, task.source_rows) if shares else key].append((key, task))
    return list(batches.values())


def _run_batch(trial: Trial, batch: list[tuple[str, Task]]) -> list[tuple[str, Fit]]:
    with on_the_same_patients() if len(batch) > 1 else nullcontext():
        return [_run(trial, item) for item in batch]


def _alone(method: BaseEstimator) -> BaseEstimator:
    """A fresh copy that keeps to one core, since fits run side by side."""
    threaded = [name for name, value in method.get_params().items() if name.endswith("n_jobs") and value is not None]
    return clone(method).set_params(**dict.fromkeys(threaded, 1))


def _run(trial: Trial, item: tuple[str, Task]) -> tuple[str, Fit]:
    key, task = item
    try:
        with silenced(), threadpool_limits(1):
            return key, _fit(trial, task)
    except Exception as error:  # one method's fault must not lose the others' results
        return key, Fit(error=Failure.of(error).reason)


def _fit(trial: Trial, task: Task) -> Fit:
    X = trial.X if task.layers is None else trial.X[task.layers]
    source = np.arange(len(X)) if task.source_rows is None else task.source_rows
    model = _alone(trial.methods[task.method]).fit(X.iloc[source[task.train]], trial.y[task.train])
    held_out = X.iloc[source[task.test]]
    risk = model.predict(held_out)
    if not np.isfinite(risk).all():
        raise NetprogError("The model gave risks that are not numbers.")
    if isinstance(model, Foreign):
        probability, cutoffs, genes = model.probability(held_out), model.cutoffs_, []
    else:
        probability = model.predictor_.probability(risk, trial.horizon_years, cohorts_of(held_out.index))
        cutoffs = model.predictor_.cutoffs
        genes = model.signature_["gene"][is_gene(model.signature_)].unique().tolist()
    by_size = model.predict_by_size(held_out) if isinstance(model, NetworkCoxPanel) else {}
    return Fit(
        risk.tolist(),
        None if probability is None else probability.tolist(),
        risk_groups(risk, cutoffs).tolist(),
        genes,
        getattr(model, "results_", pd.DataFrame()).to_dict("records"),
        (model.predict(_covariates_unknown(held_out)) if CLINICAL in layers_of(X) else risk).tolist(),
        {str(size): own.tolist() for size, own in by_size.items()},
    )


def _covariates_unknown(X: pd.DataFrame) -> pd.DataFrame:
    values = X.to_numpy(np.float32, copy=True)
    values[:, X.columns.get_level_values(0) == CLINICAL] = np.nan
    return pd.DataFrame(values, X.index, X.columns, copy=False)
