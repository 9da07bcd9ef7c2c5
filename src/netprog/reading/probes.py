"""Probes, and the genes that they measure."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from netprog.core.errors import NetprogError
from netprog.core.ids import slug
from netprog.reading import synonyms
from netprog.reading.synonyms import positions
from netprog.reading.tables import Table

Block = tuple[pd.Index, np.ndarray]


AVERAGED = "each gene is the mean of its probes"
_BETWEEN_GENES = r"\s*(?:///|[,;])\s*"


def read_probe_map(path: Path) -> pd.Series:
    """The gene of each probe, as SYMBOL or SYMBOL|ENTREZ, with a row for each pair. A probe without one has NaN."""
    table = Table(path)
    wanted = [*synonyms.PROBE_SYMBOL, *synonyms.PROBE_ENTREZ, "gene_assignment"]
    row = table.find_header(lambda header: positions(header, wanted) and sum(map(bool, header)) > 1)
    if row is None:
        raise NetprogError(f"{path} has no `gene` column: a probe map lists probes first and then their genes.")
    header = table.header(row)
    genes = list(dict.fromkeys(positions(header, wanted)))
    ids = positions(header, ["id", "id_ref", "probe", "probe_id", "probe_set_id", "ilmnid"])
    probes = next((at for at in [*ids, *range(len(header))] if header[at] and at not in genes[:1]), 0)
    cells = table.text(row, [probes, *(at for at in genes if at != probes)]).dropna(subset=header[probes])
    if cells.iloc[:, 1:].isna().all(axis=None):
        raise NetprogError(f"{path} gives no probe a gene: use a map whose column {header[genes[0]]!r} is filled in.")
    pairs = _pairs(cells.set_index(header[probes]).rename(columns=slug).reset_index(names="probe"))
    labels = pairs["symbol"].fillna("?").str.cat(pairs["entrez"], "|").fillna(pairs["symbol"])
    links = pd.DataFrame({"probe": pairs["probe"], "gene": labels}).drop_duplicates()
    return pd.Series(links["gene"].to_numpy(), pd.Index(links["probe"].to_numpy(), dtype="str"), dtype="str")


def _pairs(cells: pd.DataFrame) -> pd.DataFrame:
    """A row for each probe and gene. A platform's symbols are old, so the Entrez id goes with them."""
    if "gene_assignment" in cells:  # accession // symbol // title // band // Entrez id
        genes = cells["gene_assignment"].str.split("///").explode().astype("str").str.split("//")
        found = {"symbol": genes.str[1], "entrez": genes.str[4]}
    else:
        given = cells.drop(columns="probe").dropna(axis=1, how="all")
        numeric = [
            name for name, column in given.items() if column.dropna().head(200).str.match(r"\d+($|[ /,;])").all()
        ]
        columns = {"symbol": [name for name in given if name not in numeric], "entrez": numeric}
        found = {
            kind: given[names[0]].str.split(_BETWEEN_GENES, regex=True).explode()
            for kind, names in columns.items()
            if names
        }
    parts = {}
    for kind, values in found.items():
        values = values.astype("str").str.strip()
        parts[kind] = values.mask(values.isin(synonyms.MISSING)).set_axis(
            [values.index, values.groupby(level=0).cumcount()]
        )
    pairs = pd.DataFrame(parts, columns=["symbol", "entrez"]).astype("str").droplevel(1)
    return pairs.join(cells["probe"])


def average_probes(blocks: Iterable[Block], probe_map: pd.Series, samples: int) -> Block:
    probe_codes, probes = pd.factorize(probe_map.index)
    gene_codes, genes = pd.factorize(probe_map, sort=True)
    mapped = gene_codes >= 0
    ends = probe_codes[mapped], gene_codes[mapped]
    links = sparse.csr_array((np.ones(mapped.sum(), np.float32), ends), shape=(len(probes), len(genes)))
    totals, counts = np.zeros((2, len(genes), samples), np.float32)
    for labels, values in blocks:
        rows = probes.get_indexer(labels)
        members, values = links[rows[rows >= 0]].T.tocsr(), values[rows >= 0]
        touched = np.flatnonzero(np.diff(members.indptr))
        totals[touched] += members[touched] @ np.nan_to_num(values)
        counts[touched] += members[touched] @ ~np.isnan(values)
    seen = counts.any(axis=1)
    return pd.Index(genes[seen], dtype="str"), totals[seen] / np.where(counts[seen], counts[seen], np.nan)
