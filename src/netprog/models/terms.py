"""The terms of NetworkCox: groups of standardised features whose weights share one ridge penalty."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from netprog.core.arrays import column_blocks, moments, standardised, take_columns
from netprog.core.features import layer_of, layers_of, usable
from netprog.core.study import CLINICAL
from netprog.models.predictor import Inputs

CLIP = 4.0
_KEPT_CELLS = 1 << 25


@dataclass(frozen=True, eq=False)
class Term:
    """Standardises a block of columns at a time, so a large cohort is never copied whole. A small one is, once."""

    values: np.ndarray  # patients x the layer's features, as given
    kept: np.ndarray  # the positions of the usable ones
    inputs: Inputs
    shares: np.ndarray  # each feature's share of the term's variance

    @classmethod
    def of_genes(cls, X: pd.DataFrame, layer: str) -> Self | None:
        block = layer_of(X, layer)
        if not len(kept := np.flatnonzero(usable(block, layer))):
            return None
        _, mean, spread = (part[kept] for part in moments(block.to_numpy()))
        # A gene that barely varies is mostly noise, which standardising would blow up.
        shares = (spread / (spread + np.median(spread))) ** 2
        inputs = Inputs(pd.MultiIndex.from_product([[layer], block.columns[kept]]), mean, spread, CLIP)
        return cls(block.to_numpy(), kept, inputs, shares / shares.sum())

    @classmethod
    def of_columns(cls, values: np.ndarray, columns: pd.MultiIndex) -> Self | None:
        """Each column has the term's whole variance."""
        inputs = Inputs.learn(columns, values, CLIP)
        kept = np.flatnonzero(inputs.scale > 1e-6)
        return cls(values, kept, inputs.take(kept), np.ones(len(kept))) if len(kept) else None

    @classmethod
    def of_covariates(cls, X: pd.DataFrame) -> Self | None:
        if CLINICAL not in layers_of(X):
            return None
        block = layer_of(X, CLINICAL)
        return cls.of_columns(block.to_numpy(), pd.MultiIndex.from_product([[CLINICAL], block.columns]))

    def scores(self, features: slice | np.ndarray, rows: slice | np.ndarray = slice(None)) -> np.ndarray:
        values = take_columns(self.values, self.kept[features])[rows]
        return standardised(values, self.inputs.center[features], self.inputs.scale[features], CLIP, in_place=True)

    def _weighted(self, rows: slice | np.ndarray = slice(None)) -> Iterator[tuple[slice, np.ndarray]]:
        """Blocks of z-scores, each times the root of its share."""
        for block in column_blocks(len(self.values), len(self.kept)):
            scores = self.scores(block, rows)
            scores *= self._roots[block]
            yield block, scores

    @cached_property
    def _roots(self) -> np.ndarray:
        return np.sqrt(self.shares).astype(np.float32)

    @cached_property
    def _kept_blocks(self) -> list[tuple[slice, np.ndarray]]:
        return list(self._weighted()) if len(self.values) * len(self.kept) <= _KEPT_CELLS else []

    def _blocks(self) -> Iterable[tuple[slice, np.ndarray]]:
        return self._kept_blocks or self._weighted()

    def kernel(self, rows: np.ndarray | None = None) -> np.ndarray:
        size = len(self.values if rows is None else rows)
        kernel = np.zeros((size, size), np.float32)
        for _, scores in self._blocks() if rows is None else self._weighted(rows):
            kernel += scores @ scores.T
        return kernel

    def times(self, weights: np.ndarray) -> np.ndarray:
        """The z-scores times these weights, which may have several columns."""
        rescaled = (weights.T / self._roots).T.astype(np.float32)
        return np.asarray(sum(scores @ rescaled[block] for block, scores in self._blocks()), float)

    def against(self, by_patient: np.ndarray) -> np.ndarray:
        """The transposed product: features x the columns of `by_patient`."""
        products = [by_patient.T.astype(np.float32) @ scores for _, scores in self._blocks()]
        return np.asarray((np.concatenate(products, axis=-1, dtype=float) / self._roots).T)

    def weights_of(self, duals: np.ndarray) -> np.ndarray:
        """The weights on features whose score is the kernel times these weights on patients."""
        return np.asarray((self.against(duals).T * self.shares).T)
