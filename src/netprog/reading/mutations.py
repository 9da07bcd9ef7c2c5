"""Mutations from a MAF, a long table or a 0/1 matrix."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError, examples
from netprog.core.ids import slug
from netprog.reading import synonyms
from netprog.reading.cells import by_value
from netprog.reading.intake import Intake
from netprog.reading.synonyms import positions
from netprog.reading.tables import MAX_CELLS, Table, limit


def read_variants(path: Path, intake: Intake, sequenced: Sequence[str] = ()) -> pd.DataFrame | None:
    """Genes x samples, 1 where a variant changes the protein; None where the file is not a list of variants.

    A sample counts as sequenced if it has any variant, even a silent one, or is in `sequenced`.
    """

    def columns(header: list[str]) -> list[list[int]]:
        wanted = synonyms.SYMBOL, synonyms.SAMPLE + synonyms.PATIENT, synonyms.EFFECT
        return [positions(header[:500], names)[:1] for names in wanted]

    table = Table(path)
    row = table.find_header(lambda header: all(columns(header)[:2]))
    if row is None:
        return None
    variants = table.text(row, [column for found in columns(table.header(row)) for column in found])
    variants = variants[variants.iloc[:, 1].notna() & (variants.iloc[:, 1] != variants.columns[1])]
    samples = pd.Index(variants.iloc[:, 1].unique()).union(pd.Index(sequenced, dtype="str"))
    variants = variants[variants.iloc[:, 0].notna()]
    genes = pd.Index(variants.iloc[:, 0].unique()).sort_values()
    if variants.shape[1] == 3:
        effect = by_value(variants.iloc[:, 2].fillna("not stated"), slug)
        changes = effect.str.contains(synonyms.PROTEIN_CHANGING)
        if not (changes | effect.str.contains(synonyms.SILENT)).any():
            raise NetprogError(
                f"{path}, column {variants.columns[2]!r}, holds {examples(effect.unique())}: use MAF or Sequence "
                "Ontology terms, or remove the column to count every variant."
            )
        dropped = [f"{name} ({count})" for name, count in effect[~changes].value_counts().items()]
        intake.note(path.name, "variant class", dropped, "dropped", "not known to change the protein")
        variants = variants[changes]
    else:
        intake.note(path.name, "file", [path.name], "read", "no effect column, so every variant counts")
    limit(path, len(genes) * len(samples), MAX_CELLS, "pairs of a gene and a sample")
    mutated = np.zeros((len(genes), len(samples)), np.float32)
    mutated[genes.get_indexer(variants.iloc[:, 0]), samples.get_indexer(variants.iloc[:, 1])] = 1
    return pd.DataFrame(mutated, index=genes, columns=samples, copy=False)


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
