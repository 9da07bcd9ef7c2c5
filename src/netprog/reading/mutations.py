"""Mutations from a MAF, a long table or a 0/1 matrix. What was not measured is unknown, never wild type."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError, examples
from netprog.core.ids import id_key, slug
from netprog.reading import synonyms
from netprog.reading.cells import NUMBER, by_value, spelling
from netprog.reading.intake import Intake
from netprog.reading.streams import MAX_CELLS, limit
from netprog.reading.synonyms import positions
from netprog.reading.tables import Table

_COLUMNS = {
    "gene": synonyms.SYMBOL,
    "sample": synonyms.SAMPLE + synonyms.PATIENT,
    "effect": synonyms.EFFECT,
    "filter": ["filter"],
    "status": ["mutation_status"],
    "carried": synonyms.CARRIED,
}


def read_variants(path: Path, intake: Intake, sequenced: Sequence[str] = ()) -> pd.DataFrame | None:
    """Genes x samples, 1 where a variant changes the protein; None where the file is not a list of variants.

    A sample counts as sequenced if it has any variant, even a silent one, or is listed: in `sequenced`, or in a
    comment of the file.
    """

    def columns(header: list[str]) -> dict[str, int]:
        return {role: found[0] for role, names in _COLUMNS.items() if (found := positions(header[:500], names))}

    table = Table(path)
    row = table.find_header(lambda header: {"gene", "sample"} <= columns(header).keys())
    if row is None:
        return None
    found = columns(table.header(row))
    variants = table.text(row, list(found.values()), as_typed=[found.get("status", -1)])
    repeated_header = variants.iloc[:, 1] == variants.columns[1]
    variants = variants.set_axis(list(found), axis=1)[~repeated_header].dropna(subset="sample")

    comments = " ".join(cell for cells in table.head[:row] for cell in [*cells, "\n"])
    listed = " ".join(re.findall(r"#\s*sequenced_samples:(.*)", comments, re.IGNORECASE)).split()
    samples = pd.Index(variants["sample"].unique())
    more = {id_key(name): name for name in [*sequenced, *listed]}
    samples = samples.union(pd.Index([more[key] for key in more.keys() - set(map(id_key, samples))], dtype="str"))
    variants = variants.dropna(subset="gene")
    genes = pd.Index(variants["gene"].unique()).sort_values()
    limit(path, len(genes) * len(samples), MAX_CELLS, "pairs of a gene and a sample")

    carried = _carried(variants, path)
    # A table that lists wild types has not measured what it leaves out.
    mutated = np.full((len(genes), len(samples)), np.nan if (carried == 0).any() else 0, np.float32, order="F")
    values = carried.mask(~_counts(variants, path, intake), 0).to_numpy(np.float32)
    cells = genes.get_indexer(variants["gene"]), samples.get_indexer(variants["sample"])
    mutated[cells] = np.nan
    np.fmax.at(mutated, cells, values)
    return pd.DataFrame(mutated, index=genes, columns=samples, copy=False)


def _carried(variants: pd.DataFrame, path: Path) -> pd.Series:
    """1 for a variant, 0 for a row that says there is none, and NaN for one that does not know."""

    def flag(cell: str) -> float | None:
        return float(spelling(cell) != "0") if re.fullmatch(NUMBER, cell) else synonyms.IS_CARRIER.get(slug(cell))

    for column in variants.columns.intersection(["carried", "status"]):
        flags = by_value(variants[column].dropna(), flag).astype(float)
        # In a MAF, these columns hold other things, such as a change of amino acid or "Somatic".
        if flags.notna().any() and (column == "carried" or flags.notna().all()):
            return flags.fillna(1).reindex(variants.index)
    return pd.Series(1.0, variants.index)


def _counts(variants: pd.DataFrame, path: Path, intake: Intake) -> pd.Series:
    """Which rows are variants that passed the caller's filters and change the protein."""
    counted = pd.Series(True, variants.index)

    def drop(kind: str, words: pd.Series, dropped: pd.Series, why: str) -> None:
        tally = [f"{name} ({count})" for name, count in words[dropped & counted].value_counts().items()]
        intake.note(path.name, kind, tally, "dropped", why)
        counted[dropped] = False

    if "filter" in variants:
        filters = variants["filter"].fillna("pass")
        passed = by_value(filters, lambda cell: {*map(slug, re.split("[,;]", cell))} <= {*synonyms.PASSED}).astype(bool)
        if not passed.any():
            raise NetprogError(
                f"No variant of {path} has the FILTER `PASS`, only {examples(filters.unique())}: "
                "remove that column to count them."
            )
        drop("variant filter", filters, ~passed, "it did not pass the caller's filter")
    if "status" in variants:
        status = by_value(variants["status"].fillna(""), slug)
        unfilled = (status == "none").all()  # as Python writes an empty column
        drop("mutation status", status, status.isin(synonyms.NOT_A_VARIANT) & ~unfilled, "not a variant")
    if "effect" not in variants:
        intake.note(path.name, "file", [path.name], "read", "no effect column, so every variant counts")
        return counted
    effect = by_value(variants["effect"].fillna("not stated"), slug)
    changes = by_value(effect, lambda words: bool(re.search(synonyms.PROTEIN_CHANGING, words))).astype(bool)
    if not changes.any() and not effect.str.contains(synonyms.SILENT).any():
        raise NetprogError(
            f"{path} gives the effects {examples(effect.unique())}: use MAF or Sequence Ontology terms, or remove "
            "that column to count every variant."
        )
    in_tert = variants["gene"].str.upper() == "TERT"
    changes[in_tert] |= effect[in_tert].str.contains(synonyms.PROMOTER)
    drop("variant class", effect, ~changes, "not known to change the protein")
    return counted


def as_indicators(matrix: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Counts of variants become 0 or 1."""
    values = matrix.to_numpy()
    if len(wrong := np.argwhere((values < 0) | (values % 1 > 0))):
        row, column = wrong[0]
        raise NetprogError(
            f"{path}, row {matrix.index[row]!r}, column {matrix.columns[column]!r}, holds {values[row, column]:g}: "
            "give mutations as a MAF or as a matrix of 0 and 1."
        )
    return matrix.clip(upper=1)
