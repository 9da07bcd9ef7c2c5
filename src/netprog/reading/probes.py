"""Probes, and the genes that they measure."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from netprog.core.errors import NetprogError
from netprog.reading import synonyms
from netprog.reading.synonyms import positions
from netprog.reading.tables import Table

Block = tuple[pd.Index, np.ndarray]


def read_probe_map(path: Path) -> pd.Series:
    """The gene of each probe, with a row for each pair."""
    table = Table(path)
    row = table.find_header(lambda header: positions(header[1:], synonyms.SYMBOL))
    if row is None:
        raise NetprogError(f"{path} has no `gene` column: a probe map lists probes first and then their genes.")
    pairs = table.text(row, [0, 1 + positions(table.header(row)[1:], synonyms.SYMBOL)[0]]).dropna()
    genes = pairs.iloc[:, 1].set_axis(pairs.iloc[:, 0]).str.split(r"[,;]", regex=True).explode()
    genes = genes[~genes.isin([".", ""])]
    return genes[~pd.MultiIndex.from_arrays([genes.index, genes]).duplicated()]


def average_probes(blocks: Iterable[Block], probe_map: pd.Series, samples: int) -> Block:
    probe_codes, probes = pd.factorize(probe_map.index)
    gene_codes, genes = pd.factorize(probe_map, sort=True)
    links = sparse.csr_array((np.ones(len(probe_map), np.float32), (probe_codes, gene_codes)))
    totals, counts = np.zeros((2, len(genes), samples), np.float32)
    for labels, values in blocks:
        rows = probes.get_indexer(labels)
        members, values = links[rows[rows >= 0]].T.tocsr(), values[rows >= 0]
        touched = np.flatnonzero(np.diff(members.indptr))
        totals[touched] += members[touched] @ np.nan_to_num(values)
        counts[touched] += members[touched] @ ~np.isnan(values)
    seen = counts.any(axis=1)
    return pd.Index(genes[seen], dtype="str"), totals[seen] / np.where(counts[seen], counts[seen], np.nan)
