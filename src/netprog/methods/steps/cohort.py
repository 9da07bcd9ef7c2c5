"""The labelled patients and usable genes that a two-class method learns from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from netprog.core.arrays import moments, take_columns
from netprog.core.errors import NetprogError, examples
from netprog.core.features import layer_of, layers_of, measured, usable
from netprog.core.network import Network
from netprog.core.outcome import POOR, UNLABELLED, require_classes
from netprog.core.study import CLINICAL
from netprog.methods.steps.signatures import direction

LEAST_PER_CLASS = 3


@dataclass(frozen=True, eq=False)
class Cohort:
    layers: dict[str, pd.DataFrame]  # patients x genes, NaN where not measured
    poor: np.ndarray

    @classmethod
    def build(
        cls, X: pd.DataFrame, labels: np.ndarray, horizon_years: float, network: Network | None, all_layers: bool
    ) -> Self:
        """Keep the first omics layer, or all; given a network, only its genes."""
        layers, seen = {}, list[str]()
        for layer in (layer for layer in layers_of(X) if layer != CLINICAL):
            block = layer_of(X, layer)
            seen += block.columns[:3].tolist()
            kept = usable(block, layer) & (True if network is None else network.genes.get_indexer(block.columns) >= 0)
            if kept.any():
                layers[layer] = block, kept
            if not all_layers and measured(block).any():
                break
        if not layers and network is not None and seen:
            raise NetprogError(
                f"No varying gene of the study ({examples(seen)}) is in the network ({examples(network.genes)}): "
                "use the same gene names in both, or add HGNC's table to the `reference` folder."
            )
        if not layers:
            raise NetprogError("X has no omics that vary between patients: give at least one omics layer.")
        rows = (labels != UNLABELLED) & np.any([measured(block) for block, _ in layers.values()], axis=0)
        require_classes(labels[rows], LEAST_PER_CLASS, horizon_years)
        frames = {
            layer: pd.DataFrame(
                take_columns(block.to_numpy(), np.flatnonzero(kept))[rows],
                X.index[rows],
                block.columns[kept],
                copy=False,
            )
            for layer, (block, kept) in layers.items()
        }
        return cls(frames, labels[rows] == POOR)

    @property
    def layer(self) -> str:
        """What single-layer methods use: mRNA where there is any."""
        return next(iter(self.layers))

    @property
    def genes(self) -> pd.Index:
        return self.layers[self.layer].columns

    @cached_property
    def values(self) -> np.ndarray:
        """The first layer, with each gene's mean in place of missing values."""
        values = self.layers[self.layer].to_numpy()
        return (
            np.where(gaps, moments(values)[1].astype(np.float32), values)
            if (gaps := np.isnan(values)).any()
            else values
        )

    @cached_property
    def t(self) -> dict[str, pd.Series]:
        """Each layer's t statistics, positive where the gene is higher in poor patients."""
        return {
            name: pd.Series(t_test(block.to_numpy(), self.poor), block.columns) for name, block in self.layers.items()
        }

    def take(self, columns: pd.MultiIndex) -> np.ndarray:
        values, layers = np.empty((len(self.poor), len(columns)), np.float32), columns.get_level_values(0)
        for layer in layers.unique():
            values[:, layers == layer] = self.layers[layer][columns[layers == layer].get_level_values(1)]
        return values

    def signature(self, chosen: pd.DataFrame) -> pd.DataFrame:
        """The standard table, from rows indexed by gene that have a `score` and perhaps a `layer`."""
        table = chosen.rename_axis("gene").reset_index()
        table["layer"] = table.get("layer", self.layer)
        t = pd.concat(self.t).reindex(pd.MultiIndex.from_frame(table[["layer", "gene"]])).to_numpy()
        table = table.assign(direction=direction(t), t=t)
        first = ["gene", "layer", "score", "direction"]
        return table[first + [column for column in table if column not in first]]


def t_test(values: np.ndarray, poor: np.ndarray) -> np.ndarray:
    """The pooled two-sample t of each column, ignoring NaN; 0 where it is undefined."""
    (n1, mean1, sd1), (n0, mean0, sd0) = moments(values[poor]), moments(values[~poor])
    with np.errstate(all="ignore"):
        pooled = ((n1 - 1) * sd1**2 + (n0 - 1) * sd0**2) / (n1 + n0 - 2)
        t = (mean1 - mean0) / np.sqrt(pooled * (1 / n1 + 1 / n0))
    return np.asarray(np.nan_to_num(t, nan=0, posinf=0, neginf=0))


def best(scores: pd.Series, count: int) -> pd.Series:
    """The highest scores, with ties in their given order."""
    return scores.sort_values(ascending=False, kind="stable").head(count)
