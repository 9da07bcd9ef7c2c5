"""Recognising a model's training patients under other names, without storing who they are or their values."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from netprog.core.cohorts import own_ids
from netprog.core.features import aligned, layer_of, layers_of, moments, standardised, z_scores
from netprog.core.storable import storable
from netprog.stats.fingerprints import fingerprints

_PAIRS, _LEAST_PAIRS = 1024, 90
_LEAST_TO_STANDARDISE = 20
_CLOSER, _LEAST_APART = 0.4, 0.1
_PUBLIC_ID = r"(?i)TCGA[-._]\w\w[-._]\w{4}|TARGET[-._]\d|GSM\d{4}"


def telling_fingerprints(X: pd.DataFrame) -> np.ndarray:
    """Without ids that any study might use, such as P1, and without values that quantile normalising made alike."""
    prints = fingerprints(X)
    prints[~own_ids(X.index).astype(str).str.match(_PUBLIC_ID), 0] = 0
    prints[pd.Index(prints[:, 1]).duplicated(keep=False), 1] = 0
    return prints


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
            to_others = _distances(stored[distances.argmin(axis=1)], stored)
            apart = np.partition(to_others, 1, axis=1)[:, 1]
            found |= (distances.min(axis=1) < _CLOSER * apart) & (apart >= _LEAST_APART)
        return found


def _distances(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The share of bits that differ."""
    agreement = (2 * some.astype(np.float32) - 1) @ (2 * others.astype(np.float32) - 1).T
    return np.asarray((1 - agreement / some.shape[1]) / 2)


@dataclass(frozen=True, eq=False)
class KnownPatients:
    """One cohort's patients, to be found again in another."""

    sketches: Sketches
    prints: np.ndarray

    @classmethod
    def of(cls, X: pd.DataFrame) -> Self:
        return cls(Sketches.of(X), np.setdiff1d(telling_fingerprints(X), 0))

    def among(self, X: pd.DataFrame) -> np.ndarray:
        return np.asarray(self.sketches.recognise(X) | np.isin(telling_fingerprints(X), self.prints).any(axis=1))
