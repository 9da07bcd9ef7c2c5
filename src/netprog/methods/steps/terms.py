"""The terms of NetworkCox: groups of standardised features whose weights share one ridge penalty."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from netprog.core.features import column_blocks, layer_of, layers_of, moments, standardised, take_columns, usable
from netprog.core.study import CLINICAL
from netprog.models.predictor import Inputs

CLIP = 4.0


@dataclass(frozen=True, eq=False)
class Term:
    """Standardises a block of columns at a time, so a large cohort is never copied whole."""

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
        return standardised(values, self.inputs.center[features], self.inputs.scale[features], CLIP)

    def _blocks(self, rows: slice | np.ndarray = slice(None)) -> Iterator[tuple[slice, np.ndarray]]:
        return ((block, self.scores(block, rows)) for block in column_blocks(len(self.values), len(self.kept)))

    def add_kernel(self, kernel: np.ndarray, variance: float, rows: slice | np.ndarray = slice(None)) -> np.ndarray:
        for block, scores in self._blocks(rows):
            scores *= np.sqrt(variance * self.shares[block]).astype(np.float32)
            kernel += scores @ scores.T
        return kernel

    def times(self, weights: np.ndarray) -> np.ndarray:
        return np.asarray(sum(scores @ weights[block].astype(np.float32) for block, scores in self._blocks()), float)

    def against(self, by_patient: np.ndarray) -> np.ndarray:
        """The transposed product: features x the columns of `by_patient`."""
        return np.concatenate([scores.T @ by_patient.astype(np.float32) for _, scores in self._blocks()], dtype=float)
