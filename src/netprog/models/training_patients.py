"""Recognising a model's training patients under other names, without storing who they are or their values."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from netprog.core.arrays import moments, standardised, z_scores
from netprog.core.cohorts import own_ids, rows_by_cohort
from netprog.core.errors import NetprogError
from netprog.core.features import aligned, layer_of, layers_of
from netprog.core.storable import storable
from netprog.stats.fingerprints import fingerprints, id_hashes

_PAIRS, _LEAST_PAIRS = 1024, 90
_LEAST_TO_STANDARDISE = 20
_CLOSER, _LEAST_APART = 0.4, 0.1
_PUBLIC_ID = r"(?i)TCGA[-._]\w\w[-._]\w{4}|TARGET[-._]\d|GSM\d{4}"


def prints_of(X: pd.DataFrame) -> np.ndarray:
    """The fingerprints to store, in no order of patients."""
    return np.setdiff1d(fingerprints(X), 0)


def has_public_id(X: pd.DataFrame) -> np.ndarray:
    """Any study might use an id such as P1."""
    return np.asarray(own_ids(X.index).astype(str).str.match(_PUBLIC_ID))


@storable
@dataclass(frozen=True, eq=False)
class Sketches:
    """For pairs of genes, which of the two has the higher z-score: one bit a pair, in no order of patients."""

    columns: pd.MultiIndex
    center: np.ndarray
    scale: np.ndarray
    pairs: np.ndarray
    bits: np.ndarray

    @classmethod
    def of(cls, X: pd.DataFrame) -> Self:
        layer = layers_of(X)[0]
        block = layer_of(X, layer)
        count, center, scale = moments(block.to_numpy())
        chosen = np.argsort(-scale * (count >= count.max() / 2), kind="stable")[: 2 * _PAIRS]
        chosen = chosen[scale[chosen] > 0]
        pairs = np.array(np.triu_indices(len(chosen), 1))
        pairs = pairs[:, np.random.default_rng(0).choice(pairs.shape[1], min(_PAIRS, pairs.shape[1]), replace=False)]
        scores = standardised(block.to_numpy()[:, chosen], center[chosen], scale[chosen])
        bits = np.packbits(scores[:, pairs[0]] > scores[:, pairs[1]], axis=1)
        columns = pd.MultiIndex.from_product([[layer], block.columns[chosen]])
        in_no_order = np.lexsort(bits.T) if bits.size else np.arange(0)
        return cls(columns, center[chosen], scale[chosen], pairs, bits[in_no_order])

    def recognise(self, X: pd.DataFrame) -> np.ndarray:
        """The patients who are far closer to one sketch than any other sketch is."""
        values, found = aligned(X, self.columns), np.zeros(len(X), bool)
        usable = (~np.isnan(values)).any(axis=0)[self.pairs].all(axis=0)
        if usable.sum() < _LEAST_PAIRS:
            return found
        first, second = self.pairs[:, usable]
        stored = np.unpackbits(self.bits, axis=1, count=len(usable))[:, usable]
        versions = [standardised(values, self.center, self.scale)]
        if len(X) >= _LEAST_TO_STANDARDISE:  # the same tumours, on another scale
            versions.append(z_scores(values))
        for scores in versions:
            distances = _distances(scores[:, first] > scores[:, second], stored)
            close = np.flatnonzero(distances.min(axis=1) < _CLOSER)
            to_others = _distances(stored[distances[close].argmin(axis=1)], stored)
            apart = np.partition(to_others, 1, axis=1)[:, 1]
            found[close] |= (distances[close].min(axis=1) < _CLOSER * apart) & (apart >= _LEAST_APART)
        return found


def _distances(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The share of bits that differ."""
    agreement = (2 * some.astype(np.float32) - 1) @ (2 * others.astype(np.float32) - 1).T
    return np.asarray((1 - agreement / some.shape[1]) / 2)


def marks_of(X: pd.DataFrame) -> np.ndarray:
    """For each patient, their fingerprints and a hash of their public id; 0 where they have none."""
    return np.c_[fingerprints(X), np.where(has_public_id(X), id_hashes(X.index), 0)]


def recognise(
    X: pd.DataFrame, prints: np.ndarray, sketches: Sequence[Sketches], marks: np.ndarray | None = None
) -> np.ndarray:
    """Which of these patients the prints or the sketches were made from. `marks` are X's, if they are at hand."""
    known = np.asarray(np.isin(marks_of(X) if marks is None else marks, prints).any(axis=1))
    for rows in rows_by_cohort(X.index).values():
        for own in sketches:
            known[rows] |= own.recognise(X if len(rows) == len(X) else X.iloc[rows])
    return known


def refuse_known(X: pd.DataFrame, barred: np.ndarray | None, sketches: Sequence[Sketches]) -> None:
    """For a prior's patients. One of format 1 knows those that were prepared otherwise by their ids alone."""
    if barred is None:
        return
    by_id = np.isin(id_hashes(X.index), barred)
    if (known := by_id | recognise(X, barred, sketches)).any():
        raise NetprogError(
            f"The prior was learnt from {known.sum()} of these patients, which would flatter the result: take their "
            f"cohort out of `prior`{', or rename them if they only share ids' * bool(by_id.any())}."
        )


class KnownPatients:
    """Cohorts' patients, to be found again in later ones. It is never stored, so it may know their public ids."""

    def __init__(self) -> None:
        self._cohorts: dict[str, tuple[np.ndarray, list[Sketches]]] = {}

    def add(self, name: str, X: pd.DataFrame) -> None:
        self._cohorts[name] = np.setdiff1d(marks_of(X), 0), [Sketches.of(X)]

    def among(self, X: pd.DataFrame) -> dict[str, np.ndarray]:
        """For each cohort, which of these patients it has."""
        marks = marks_of(X)
        return {name: recognise(X, prints, sketches, marks) for name, (prints, sketches) in self._cohorts.items()}
