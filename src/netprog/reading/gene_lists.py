"""A published signature's file: genes, with weights, with directions or with neither."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError, examples
from netprog.core.ids import slug
from netprog.reading import synonyms
from netprog.reading.cells import NUMBER
from netprog.reading.sheets import Sheet, tidy
from netprog.reading.tables import Table

_GENE = [*synonyms.SYMBOL, "gene", "genes", "gene_id", "entrez_id", "ensembl_gene_id"]
_WEIGHT = ["weight", "weights", "coefficient", "coefficients", "coef", "coeff", "beta"]
_DIRECTION = ["direction", "sign"]
_SIGNS = dict.fromkeys(["up", "+", "1", "+1", "1.0", "positive", "poor", "risk"], 1.0) | dict.fromkeys(
    ["down", "-", "-1", "-1.0", "negative", "good", "protective"], -1.0
)


def read_gene_list(path: Path) -> pd.Series:
    """Each gene's weight; NaN for all where the file gives none."""
    sheet = _sheet(path)
    genes = sheet.rows[sheet.find(_GENE)[0]].dropna()
    genes = genes[~genes.map(slug).isin(synonyms.SUMMARY_ROWS)]
    sheet = replace(sheet, rows=sheet.rows.loc[genes.index].set_axis(genes.tolist()), row_name="gene")
    if genes.empty:
        raise NetprogError(f"{path} lists no genes: give one on each line.")
    weights = pd.Series(_weights(sheet), pd.Index(genes, dtype="str", name="gene"))
    by_gene = weights.groupby(level=0, sort=False)
    if (differ := by_gene.nunique() > 1).any():
        raise NetprogError(
            f"{path} gives {examples(differ.index[differ])} more than one weight: keep one row for each."
        )
    return by_gene.first()


def _sheet(path: Path) -> Sheet:
    table = Table(path)
    row = table.find_header(lambda header: any(slug(cell) in _GENE for cell in header))
    if row is None and len(table.header(0)) > 1:
        raise NetprogError(
            f"{path} has no column `gene`: name its columns gene and, if it has them, weight or direction."
        )
    rows = table.text(0, headed=False).set_axis(["gene"], axis=1) if row is None else table.text(row)
    return Sheet(path, tidy(rows, path), table.separator == ";")


def _weights(sheet: Sheet) -> np.ndarray:
    for column in sheet.find(_WEIGHT):
        sheet.refuse(column, sheet.rows[column].isna(), "so its gene has no weight: give one, or remove the row.")
        return np.asarray(sheet.numbers(column), float)
    for column in sheet.find(_DIRECTION):
        signs = sheet.rows[column].str.lower().str.rstrip(".").str.replace("\u2212", "-").map(_SIGNS)
        sheet.refuse(column, signs.isna(), "which is neither up nor down: correct it.")
        return np.asarray(signs, float)
    # Weights under another name must not be ignored in silence.
    for column, cells in sheet.rows.items():
        if cells.dropna().str.fullmatch(NUMBER).all() and cells.str.contains(r"[-.,]").any():
            raise NetprogError(f"{sheet.path} has numbers in {column!r}: call the column weight, or remove it.")
    return np.full(len(sheet.rows), np.nan)
