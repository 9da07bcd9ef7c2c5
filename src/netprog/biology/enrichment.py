"""Over-representation of gene sets in a signature, plainly and allowing for network degree."""

from functools import lru_cache, reduce

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.stats import false_discovery_control, hypergeom

from netprog.core.features import is_gene, layer_of, usable
from netprog.core.parameters import Section
from netprog.core.study import Study
from netprog.methods.registry import estimator_of

COLUMNS = [
    *("method", "collection", "set", "size", "overlap", "expected", "p_value", "fdr"),
    *("expected_by_degree", "p_value_by_degree", "fdr_by_degree", "genes"),
]
INTOGEN_CODES = {
    "KIRC": "CCRCC", "KIRP": "PRCC", "KICH": "CHRCC", "LIHC": "HCC", "LGG": "LGGNOS", "SKCM": "MEL", "LAML": "AML",
    "OV": "OVT", "THCA": "WDTC", "UVM": "UM", "DLBC": "DLBCLNOS", "MESO": "PLMESO", "PCPG": "PGNG", "TGCT": "MGCT",
    "READ": "COADREAD",
}  # fmt: skip


class Enrichment(Section):
    min_size: int = Field(5, gt=0, description="The fewest genes in the background that a tested gene set has.")
    max_size: int = Field(500, gt=0, description="The most.")


def driver_sets(drivers: pd.DataFrame, cancer: str | None) -> pd.DataFrame:
    """The drivers of any cancer, and those of this one, as gene sets."""
    code = INTOGEN_CODES.get((cancer or "").upper(), (cancer or "").upper())
    own = drivers[drivers["cancer_type"] == code].assign(set=f"drivers of {code}")
    sets = pd.concat([drivers.assign(set="drivers of any cancer"), own]).assign(collection="drivers")
    return sets[["collection", "set", "gene"]].drop_duplicates(ignore_index=True)


def enrich(study: Study, signatures: pd.DataFrame, sets: pd.DataFrame, sizes: tuple[int, float]) -> pd.DataFrame:
    """Test every set with `sizes` genes in the background: the measured genes that the method could choose."""
    tables = []
    for method, signature in signatures[is_gene(signatures)].groupby("method", sort=False):
        blocks = {layer: layer_of(study.X, layer) for layer in signature["layer"].unique()}
        measured = pd.Index(np.concatenate([b.columns[usable(b, layer)] for layer, b in blocks.items()])).unique()
        degree = pd.Series(0, measured.union(signature["gene"].unique()))
        if study.network is not None:
            inside = study.network.among(degree.index)
            degree[inside.genes] = inside.degree
            degree = degree[inside.genes] if estimator_of(str(method)).needs_network() else degree
        for collection, members in sets.groupby("collection"):
            table = over_representation(signature["gene"], members, degree, sizes)
            tables.append(table.assign(method=method, collection=collection))
    return pd.concat(tables, ignore_index=True).reindex(columns=COLUMNS) if tables else pd.DataFrame(columns=COLUMNS)


def over_representation(
    genes: pd.Series, members: pd.DataFrame, degree: pd.Series, sizes: tuple[int, float]
) -> pd.DataFrame:
    """`degree` is indexed by the background. Sets without overlap count towards the FDR but are not listed.

    Hubs are in every pathway. So the second null draws as many genes from each band of degree as the signature
    has there; its overlap is a sum of hypergeometric variables, whose distribution is exact.
    """
    band = np.floor(2 * np.log2(degree.to_numpy() + 1)).astype(int)
    chosen = pd.Index(genes).unique().get_indexer(degree.index) >= 0
    at = degree.index.get_indexer(members["gene"])
    members = members.assign(band=band[at], chosen=chosen[at])[at >= 0]
    members = members[members.groupby("set")["gene"].transform("size").between(*sizes)]
    if members.empty:
        return pd.DataFrame()
    pool, drawn = np.bincount(band), np.bincount(band[chosen], minlength=band.max() + 1)
    counts = (
        members.groupby(["set", "band"]).size().unstack(fill_value=0).reindex(columns=range(len(pool)), fill_value=0)
    )
    size, overlap = counts.sum(axis=1), members.groupby("set")["chosen"].sum()

    def matched(by_band: np.ndarray, found: int) -> float:
        parts = [_hypergeometric(pool[b], by_band[b], drawn[b]) for b in np.flatnonzero(by_band * drawn)]
        return min(float(reduce(np.convolve, parts)[found:].sum()), 1.0) if found else 1.0

    p_plain = hypergeom.sf(overlap - 1, len(degree), size, chosen.sum())
    p_matched = [matched(by_band, found) for by_band, found in zip(counts.to_numpy(), overlap)]
    table = pd.DataFrame({"size": size, "overlap": overlap, "expected": size * chosen.mean()}).assign(
        p_value=p_plain,
        fdr=false_discovery_control(p_plain),
        expected_by_degree=counts @ (drawn / np.maximum(pool, 1)),
        p_value_by_degree=p_matched,
        fdr_by_degree=false_discovery_control(p_matched),
        genes=members[members["chosen"]].groupby("set")["gene"].agg(" ".join),
    )
    listed = (table["overlap"] > 0) | (len(table) <= 2)
    return table[listed].sort_values("p_value", kind="stable").reset_index()


@lru_cache(maxsize=1 << 14)
def _hypergeometric(pool: int, marked: int, drawn: int) -> np.ndarray:
    return np.asarray(np.exp(hypergeom.logpmf(np.arange(min(marked, drawn) + 1), pool, marked, drawn)))
