"""All layers in one block of patients x features, filled straight from the files' matrices.

Copies are most of the cost of loading, and a large cohort has no room for them. So later steps work on views of it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netprog.core.gene_names import GeneNames
from netprog.core.parallel import side_by_side
from netprog.core.study import CLINICAL, RawStudy
from netprog.reading.genes import symbols_of_rows
from netprog.reading.intake import Intake


@dataclass(frozen=True)
class LayerView:
    """One layer's part of the whole."""

    values: np.ndarray  # a view: patients x features
    features: pd.Index
    measured: np.ndarray  # the positions of the patients who have the layer
    source: str
    merged: np.ndarray  # which features stand for several rows of the file
    kept: np.ndarray

    def drop(self, positions: np.ndarray, reason: str, intake: Intake) -> None:
        """Blank these features at once, so that they sway nothing, and mark them to be left out."""
        self.values[:, positions], self.kept[positions] = np.nan, False
        intake.note(self.source, "feature", self.features[positions], "dropped", reason)


def assemble(
    raw: RawStudy, samples: Mapping[str, pd.Series], patients: pd.Index, names: GeneNames, intake: Intake
) -> tuple[np.ndarray, pd.MultiIndex, dict[str, LayerView]]:
    """`samples` has, for each layer, the position of each patient's sample. NaN where a patient lacks a layer."""
    symbols = {
        layer: symbols_of_rows(raw.layers[layer].index, names, raw.sources[layer], intake, _merged_by(layer))
        for layer in samples
    }
    covariates = raw.covariates.reindex(patients).dropna(axis=1, how="all")
    features = {layer: found.drop_duplicates().sort_values() for layer, found in symbols.items()}
    features[CLINICAL] = covariates.columns.to_series().astype("str")
    sizes = [len(listed) for listed in features.values()]
    values = np.empty((len(patients), sum(sizes)), np.float32)
    blocks = dict(zip(features, np.split(values, np.cumsum(sizes), axis=1)))

    def fill(layer: str) -> LayerView:
        matrix, genes, block = raw.layers[layer], features[layer], blocks[layer]
        positions = samples[layer].reindex(patients, fill_value=-1).to_numpy()
        by_sample, rows = matrix.to_numpy().T, genes.index.to_numpy()
        for target, position in zip(block, positions):
            by_sample[position].take(rows, out=target, mode="wrap")
        tied = symbols[layer][symbols[layer].duplicated(keep=False)]
        merged = matrix.iloc[tied.index].groupby(tied.to_numpy()).agg(_merged_by(layer))
        block[:, pd.Index(genes).get_indexer(merged.index)] = merged.to_numpy(np.float32).T[positions]
        block[positions < 0] = np.nan
        return view(layer, np.flatnonzero(positions >= 0), merged.index)

    def view(layer: str, measured: np.ndarray, merged: Sequence[str] = ()) -> LayerView:
        listed = pd.Index(features[layer])
        return LayerView(
            blocks[layer], listed, measured, raw.sources.get(layer, ""), listed.isin(merged), np.ones(len(listed), bool)
        )

    views = side_by_side(fill, list(samples))
    if len(features[CLINICAL]):
        blocks[CLINICAL][:] = covariates.to_numpy()
        views[CLINICAL] = view(CLINICAL, np.arange(len(patients)))
    codes, unique = pd.factorize(pd.concat(features.values()))
    columns = pd.MultiIndex(
        [list(features), unique], [np.repeat(range(len(sizes)), sizes), codes], names=["layer", "feature"]
    )
    return values, columns, views


def _merged_by(layer: str) -> str:
    return "max" if layer == "mutation" else "mean"
