"""What a patient's risk is made of."""

import numpy as np
import pandas as pd
from scipy import sparse

from netprog.core.features import DERIVED, aligned, covariate_behind, patient_blocks
from netprog.core.study import CLINICAL
from netprog.models.coverage import Covariation
from netprog.models.heads import Linear
from netprog.models.predictor import Predictor

_DRIVERS, _SHOWN = 5, 10
_MOST_PATHWAYS, _PATHWAY_SIZES = 200, (2, 500)


def explain(predictor: Predictor, X: pd.DataFrame) -> pd.DataFrame:
    """The share of features measured and, for a Cox model, each layer's and the largest features' part in the risk."""
    columns = predictor.inputs.columns
    table = pd.DataFrame({"measured": (~np.isnan(aligned(X, columns))).mean(axis=1)})
    if isinstance(predictor.head, Linear):
        parts = predictor.inputs(X) * predictor.head.weights
        for layer in columns.unique(0):
            table[f"part_{layer}"] = parts @ (columns.get_level_values(0) == layer)
        terms, members = _grouping(_term_names(columns))
        table["drivers"] = [
            "; ".join(f"{terms[at]} {row[at]:+.3f}" for at in np.argsort(-abs(row))[:_DRIVERS])
            for row in parts @ members
        ]
    return table


def linear_weights(predictor: Predictor, covariation: dict[str, Covariation] | None) -> np.ndarray:
    """A Cox model's own; for a forest or a network those that imitate it, which format 1 did not record."""
    if isinstance(predictor.head, Linear):
        return predictor.head.weights
    weights = np.zeros(len(predictor.inputs.columns))
    for layer, own in (covariation or {}).items():
        weights[predictor.inputs.columns.get_level_values(0) == layer] = own.weights
    return weights


def weightiest_pathways(columns: pd.MultiIndex, weights: np.ndarray, gene_sets: pd.DataFrame) -> pd.DataFrame:
    """The model's genes in the sets that weigh most for their size, less KEGG's, which may not be passed on."""
    genes = (columns.get_level_values(0) != CLINICAL) & (weights != 0)
    by_gene = pd.Series(weights[genes]).groupby(columns.get_level_values(1)[genes]).sum()
    free = ~(gene_sets["collection"] + gene_sets["set"]).str.contains("kegg", case=False)
    members = gene_sets.loc[free & gene_sets["gene"].isin(by_gene.index), ["set", "gene"]].drop_duplicates()
    totals = members["gene"].map(by_gene).astype(float).groupby(members["set"]).agg(["sum", "size"])
    totals = totals[totals["size"].between(*_PATHWAY_SIZES)]
    chosen = (totals["sum"].abs() / np.sqrt(totals["size"])).nlargest(_MOST_PATHWAYS)
    return members[members["set"].isin(chosen.index)].reset_index(drop=True)


def contributions(
    predictor: Predictor, weights: np.ndarray, pathways: pd.DataFrame | None, X: pd.DataFrame
) -> pd.DataFrame:
    """For each patient: each layer's and covariate's part in the risk, and the largest pathways' and genes'."""
    columns, rows = predictor.inputs.columns, []
    layers, names = columns.get_level_values(0), columns.get_level_values(1)
    omics = np.asarray(layers != CLINICAL)
    kinds = {
        "layer": _grouping(layers.where(omics)),
        "covariate": _grouping(
            pd.Index([None if layer != CLINICAL else covariate_behind(name) for layer, name in columns])
        ),
        "gene": _grouping(_term_names(columns).where(omics & ~columns.isin(DERIVED))),
    }
    if pathways is not None and len(pathways):
        pairs = pd.DataFrame({"gene": names, "at": range(len(names))})[omics].merge(pathways)
        sets, in_sets = _grouping(pd.Index(pairs["set"]))
        to_pairs = sparse.csr_array((np.ones(len(pairs)), (pairs["at"], range(len(pairs)))), (len(names), len(pairs)))
        kinds["pathway"] = sets, to_pairs @ in_sets
    for block in patient_blocks(X) if weights.any() else []:
        values = predictor.inputs(block)
        parts = (values - (values.shape[1] + 1) / 2 if predictor.inputs.ranked else values) * weights
        for kind, (terms, members) in kinds.items():
            for patient, row in zip(block.index, parts @ members):
                largest = np.argsort(-abs(row))[: _SHOWN if kind in ("gene", "pathway") else None]
                rows += [(patient, kind, terms[at], row[at]) for at in largest]
    return pd.DataFrame(rows, columns=["patient", "kind", "term", "contribution"])


def _term_names(columns: pd.MultiIndex) -> pd.Index:
    """A covariate's square and its levels count as the covariate."""
    return pd.Index([f"{covariate_behind(name) if layer == CLINICAL else name} ({layer})" for layer, name in columns])


def _grouping(labels: pd.Index) -> tuple[list[str], sparse.csr_array]:
    """The distinct labels, and features x labels with a 1 for each feature's own. Missing labels belong to none."""
    codes, distinct = labels.factorize()
    at = np.flatnonzero(codes >= 0)
    return distinct.tolist(), sparse.csr_array((np.ones(len(at)), (at, codes[at])), (len(labels), len(distinct)))
