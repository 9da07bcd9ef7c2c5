"""Fitting a method on some patients and scoring others: in parallel, and never the same fit twice."""

import json
import logging
from collections.abc import MutableMapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from netprog.digest import code_version, digest
from netprog.errors import NetprogError
from netprog.methods.base import Method
from netprog.methods.features import is_gene
from netprog.parallel import affordable, on_workers
from netprog.progress import silenced, track

_WORKER_BYTES = 700 << 20  # the libraries
logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Task:
    method: str
    train: np.ndarray
    test: np.ndarray
    tags: dict[str, Any] = field(default_factory=dict)  # what to call it in the results
    layers: list[str] | None = None
    source_rows: np.ndarray | None = None  # whose features each patient gets, to break their link with outcomes


@dataclass(frozen=True)
class Fit:
    risk: list[float] = field(default_factory=list)
    probability: list[float] | None = None
    group: list[str] = field(default_factory=list)
    genes: list[str] = field(default_factory=list)
    tuning: list[dict[str, Any]] = field(default_factory=list)
    error: str | None = None


@dataclass(frozen=True, eq=False)
class Trial:
    """Everything that the fits of one evaluation share."""

    X: pd.DataFrame
    y: np.ndarray
    horizon_years: float
    methods: dict[str, Method]


@dataclass(frozen=True, eq=False)
class Runner:
    trial: Trial
    workers: int = -1
    scheduler: str | None = None
    cache: MutableMapping[str, bytes] = field(default_factory=dict)

    def run(self, tasks: Sequence[Task], description: str) -> list[tuple[Task, Fit]]:
        if not tasks:
            return []
        trial = replace(self.trial, methods={name: _alone(method) for name, method in self.trial.methods.items()})
        common = digest(code_version(), trial.X, trial.y, trial.horizon_years)
        methods = {name: digest(method) for name, method in trial.methods.items()}
        keys = [digest(common, methods[t.method], t.train, t.test, t.layers, t.source_rows) + ".json" for t in tasks]
        fits = {key: fit for key in set(self.cache).intersection(keys) if (fit := self._recall(key))}
        # Methods differ a hundredfold in cost: mixing them keeps the estimate of the time left honest.
        pending = sorted({key: task for key, task in zip(keys, tasks) if key not in fits}.items())
        logger.info("%s: %d fits to do, %d done before", description, len(pending), len(fits))
        if pending:
            workers = affordable(self.workers, _WORKER_BYTES + 4 * 4 * trial.X.size)  # a few float32 copies each
            finished = on_workers(_run, trial, pending, workers, self.scheduler)
            for key, fit in track(finished, len(pending), description):
                fits[key] = fit
                if fit.error is None:
                    self.cache[key] = json.dumps(asdict(fit)).encode()
        return [(task, fits[key]) for task, key in zip(tasks, keys)]

    def _recall(self, key: str) -> Fit | None:
        try:
            return Fit(**json.loads(self.cache[key]))
        except (ValueError, KeyError):  # its writer was killed, or is still writing
            return None


def _alone(method: Method) -> Method:
    """Fits run side by side, so each keeps to one core."""
    return clone(method).set_params(**{name: 1 for name in method.get_params() if name.endswith("n_jobs")})


def _run(trial: Trial, item: tuple[str, Task]) -> tuple[str, Fit]:
    key, task = item
    try:
        with silenced(), threadpool_limits(1):
            return key, _fit(trial, task)
    except NetprogError as error:
        return key, Fit(error=str(error))
    except Exception as error:  # one method's fault must not lose the others' results
        return key, Fit(error=f"{type(error).__name__}: {error}")


def _fit(trial: Trial, task: Task) -> Fit:
    X = trial.X if task.layers is None else trial.X[task.layers]
    source = np.arange(len(X)) if task.source_rows is None else task.source_rows
    model = clone(trial.methods[task.method]).fit(X.iloc[source[task.train]], trial.y[task.train])
    risk = model.predict(X.iloc[source[task.test]])
    if not np.isfinite(risk).all():
        raise NetprogError("The model gave risks that are not numbers.")
    probability = model.predictor_.probability(risk, trial.horizon_years)
    return Fit(
        risk.tolist(),
        None if probability is None else probability.tolist(),
        model.predictor_.groups(risk).tolist(),
        model.signature_["gene"][is_gene(model.signature_)].unique().tolist(),
        getattr(model, "results_", pd.DataFrame()).to_dict("records"),
    )
