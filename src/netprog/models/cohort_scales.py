"""Putting the cohorts of a pool on one scale, gene by gene."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from netprog.core.arrays import moments
from netprog.core.cohorts import cohorts_of, own_ids, rows_by_cohort
from netprog.core.errors import NetprogError
from netprog.core.features import layers_of, measured, usable
from netprog.core.study import CLINICAL, Study

LEAST_IN_COHORT = 10
_LEAST_TO_LEARN = 3
_WITHOUT_A_PLATFORM = (CLINICAL, "mutation")


@dataclass(frozen=True, eq=False)
class CohortScales:
    """Means (row 0) and standard deviations (row 1) by column; NaN for a gene that a cohort cannot speak for.

    The common scale is the first cohort's, so a later patient from its platform can be scored alone.
    """

    columns: pd.MultiIndex
    own: dict[str, np.ndarray]
    common: np.ndarray

    @classmethod
    def learn(cls, X: pd.DataFrame) -> Self:
        columns = X.columns[~X.columns.get_level_values(0).isin(_WITHOUT_A_PLATFORM)]
        own = {name: _scale_of(X.iloc[rows], columns) for name, rows in rows_by_cohort(X.index).items()}
        common = np.full((2, len(columns)), np.nan, np.float32)
        for scale in own.values():
            for layer in columns.unique(0):
                _fill_gaps(common, scale, np.asarray(columns.get_level_values(0) == layer))
        return cls(columns, own, common)

    def __call__(self, X: pd.DataFrame) -> pd.DataFrame:
        """A cohort that was not learnt from is standardised by its own patients, without their outcomes."""
        if cohorts_of(X.index) is None:
            return X
        values, at = X.to_numpy(np.float32, copy=True), X.columns.get_indexer(self.columns)
        present = at >= 0
        for name, rows in rows_by_cohort(X.index).items():
            if name not in self.own and len(rows) < LEAST_IN_COHORT:
                raise NetprogError(
                    f"The model has not seen {name}, and standardising it needs {LEAST_IN_COHORT} patients, not "
                    f"{len(rows)}: score more of them together."
                )
            mean, spread = self.own[name] if name in self.own else _scale_of(X.iloc[rows], self.columns)
            factor, shift = np.ones(X.shape[1], np.float32), np.zeros(X.shape[1], np.float32)
            factor[at[present]] = (self.common[1] / spread)[present]
            shift[at[present]] = (self.common[0] - mean * self.common[1] / spread)[present]
            values[rows] = values[rows] * factor + shift
        return pd.DataFrame(values, X.index, X.columns, copy=False)


def _scale_of(X: pd.DataFrame, columns: pd.MultiIndex) -> np.ndarray:
    """Of one cohort. Its unexpressed genes get none: standardising would blow their noise up."""
    scale = np.full((2, len(columns)), np.nan, np.float32)
    for layer in (layer for layer in layers_of(X) if layer in columns.unique(0)):
        block = X[[layer]].set_axis(own_ids(X.index))
        if measured(block).sum() >= _LEAST_TO_LEARN:
            at = columns.get_indexer(block.columns)
            kept = usable(block, layer) & (at >= 0)
            scale[:, at[kept]] = np.array(moments(block.to_numpy(np.float32))[1:])[:, kept]
    scale[:, ~(scale[1] > 0)] = np.nan
    return scale


def _fill_gaps(common: np.ndarray, scale: np.ndarray, in_layer: np.ndarray) -> None:
    """Genes that only a later cohort has take its values, in the units of the genes that it shares."""
    known, offered = in_layer & ~np.isnan(common[1]), in_layer & ~np.isnan(scale[1])
    shared, new = known & offered, offered & ~known
    factor = np.median(common[1, shared] / scale[1, shared]) if shared.any() else 1
    shift = np.median(common[0, shared] - factor * scale[0, shared]) if shared.any() else 0
    common[:, new] = factor * scale[0, new] + shift, factor * scale[1, new]


def on_one_scale(study: Study) -> Study:
    """For what is made from all of a pool's patients. Any other study stays as it is."""
    return study if cohorts_of(study.X.index) is None else replace(study, X=CohortScales.learn(study.X)(study.X))
