"""Fitted models reduced to plain arrays.

Every method ends in one of these three, so a stored model holds no library's objects: it cannot run code,
and it does not depend on the version of scikit-learn or torch that trained it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from netprog.core.errors import NetprogError
from netprog.core.outcome import event_and_time, has_times, make_outcome, round_times, strata_of
from netprog.core.storable import storable
from netprog.stats.cox import PartialLikelihood


@storable
@dataclass(frozen=True, eq=False)
class Linear:
    """A Cox model: the risk is the log hazard ratio."""

    weights: np.ndarray
    times: np.ndarray  # days at which the baseline's cumulative hazard is known, as far as follow-up went
    hazard: np.ndarray
    by_cohort: dict[str, list[np.ndarray]] = field(default_factory=dict)  # in a pool, each one's times and hazard
    stepped: bool = False  # whether it jumps at those times; otherwise it is linear between them

    def risk(self, values: np.ndarray) -> np.ndarray:
        return np.asarray(np.einsum("ij,j->i", values, self.weights))

    def survival(self, risk: np.ndarray, days: float, cohorts: np.ndarray | None = None) -> np.ndarray:
        """NaN beyond the follow-up of the training patients. A cohort that was not in the pool gets the whole's."""
        baseline = np.full(len(risk), self._hazard_by(days, self.times, self.hazard))
        for name, own in self.by_cohort.items() if cohorts is not None else ():
            baseline[cohorts == name] = self._hazard_by(days, *own)
        return np.asarray(np.exp(-np.exp(risk) * baseline))

    def _hazard_by(self, days: float, times: np.ndarray, hazard: np.ndarray) -> float:
        if days > times[-1] + 1e-6:
            return np.nan
        if self.stepped:
            return float(np.r_[0, hazard][np.searchsorted(times, days, side="right")])
        return float(np.interp(days, times, hazard))


@storable
@dataclass(frozen=True, eq=False)
class Layers:
    """A network of ReLU layers with one logistic output: the risk is the probability of a poor outcome."""

    weights: list[np.ndarray | sparse.csr_array]  # inputs x outputs
    biases: list[np.ndarray]

    def risk(self, values: np.ndarray) -> np.ndarray:
        for weights, bias in zip(self.weights, self.biases):
            total = values.astype(float) @ weights + bias
            values = np.maximum(total, 0)
        return np.asarray(expit(total[:, 0]))


@storable
@dataclass(frozen=True, eq=False)
class Trees:
    """A forest's nodes, end to end: the risk is the mean value of the leaves reached."""

    roots: np.ndarray
    children: np.ndarray  # nodes x (left, right); a leaf's children are itself
    feature: np.ndarray
    threshold: np.ndarray
    value: np.ndarray

    @classmethod
    def from_fitted(cls, trees: Sequence[Any], values: Sequence[np.ndarray]) -> Self:
        """From scikit-learn's `tree_` objects, and a value for each of their nodes."""
        roots = np.cumsum([0, *(tree.node_count for tree in trees)])[:-1]
        children = [
            root + np.where(tree.children_left < 0, range(tree.node_count), [tree.children_left, tree.children_right]).T
            for root, tree in zip(roots, trees)
        ]
        feature, threshold = (np.concatenate([getattr(t, name) for t in trees]) for name in ("feature", "threshold"))
        return cls(roots, np.concatenate(children), np.maximum(feature, 0), threshold, np.concatenate(values))

    def __post_init__(self) -> None:
        if (self.children < np.arange(len(self.children))[:, None]).any():
            raise NetprogError("A tree of this model loops back on itself: get a clean copy of the model file.")

    def risk(self, values: np.ndarray) -> np.ndarray:
        return np.asarray(self._votes(values).mean(axis=1))

    def out_of_bag(self, values: np.ndarray, bags: Sequence[np.ndarray]) -> np.ndarray:
        """Each training patient's risk from the trees that did not see them."""
        unseen = np.transpose([np.bincount(bag, minlength=len(values)) == 0 for bag in bags])
        return np.asarray(np.average(self._votes(values), axis=1, weights=unseen + 1e-9))

    def _votes(self, values: np.ndarray) -> np.ndarray:
        nodes, patients = np.tile(self.roots, (len(values), 1)), np.arange(len(values))[:, None]
        while True:
            right = values[patients, self.feature[nodes]] > self.threshold[nodes]
            nodes, before = self.children[nodes, right.astype(int)], nodes
            if np.array_equal(nodes, before):
                return np.asarray(self.value[nodes])


Head = Linear | Layers | Trees


def cox_head(weights: np.ndarray, y: np.ndarray, risk: np.ndarray) -> Linear:
    """These weights, with Breslow's baseline hazard for the training patients' risks."""
    by_cohort = {name: _baseline(y[rows], risk[rows]) for name, rows in strata_of(y).items() if name}
    times, hazard = _baseline(y, risk)
    return Linear(weights, times, hazard, by_cohort, stepped=not has_times(y))


def _baseline(y: np.ndarray, risk: np.ndarray) -> list[np.ndarray]:
    event, time = event_and_time(y)
    times, first = np.unique(time, return_index=True)
    hazard = (PartialLikelihood(make_outcome(event, time), risk).expected * np.exp(-risk))[first]
    if not has_times(y):
        return [times, hazard]
    days = round_times(times[-1])
    return [days, np.r_[0, hazard][np.searchsorted(times, days, side="right")]]


def ranking_head(weights: np.ndarray) -> Linear:
    """Without a baseline hazard, it gives no probability."""
    return Linear(weights, np.zeros(0), np.zeros(0))
