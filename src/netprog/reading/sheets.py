"""A clinical table as text."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError
from netprog.core.ids import slug
from netprog.reading import synonyms
from netprog.reading.cells import clean, is_number, to_numbers
from netprog.reading.column_names import is_clinical, parse_name
from netprog.reading.tables import Table

_CLINICAL_AT_EITHER_END = 100
_WITH_GENES = 2000
_PAIR = r"^\s*([^:]+?)\s*:\s*(.*)$"


@dataclass(frozen=True)
class Sheet:
    """Indexed by patient once `by_patient` has seen it, with perhaps several rows each."""

    path: Path
    rows: pd.DataFrame
    semicolons: bool = False
    row_name: str = "patient"

    def find(self, names: list[str]) -> list[str]:
        """The columns with these names that hold anything, best first."""
        found = [self.rows.columns[at] for at in synonyms.positions(self.rows.columns, names)]
        return [column for column in found if self.rows[column].notna().any()]

    def named(self, name: str, parameter: str) -> str:
        if not (found := synonyms.positions(self.rows.columns, [slug(name)])):
            raise NetprogError(f"{self.path} has no column {name!r}: correct `intake.{parameter}`.")
        return str(self.rows.columns[found[0]])

    def place(self, column: str, at: int) -> str:
        return f"{self.path}, {self.row_name} {self.rows.index[at]!r}, column {column!r},"

    def numbers(self, column: str, cells: pd.Series | None = None) -> pd.Series:
        cells = self.rows[column] if cells is None else cells
        return pd.Series(to_numbers(cells, lambda at: self.place(column, at), semicolons=self.semicolons), cells.index)

    def refuse(self, column: str, wrong: pd.Series, why: str) -> None:
        if wrong.any():
            at = int(wrong.argmax())
            raise NetprogError(f"{self.place(column, at)} holds {self.rows[column].iloc[at]!r}, {why}")


def read_sheet(path: Path) -> Sheet:
    """A table may also be the matrix. Its thousands of genes are then not read as text."""
    table = Table(path)
    row = _find_header(table)
    header = table.header(row)
    ends = range(_CLINICAL_AT_EITHER_END, len(header) - _CLINICAL_AT_EITHER_END)
    columns = [at for at, name in enumerate(header) if len(header) < _WITH_GENES or at not in ends or is_clinical(name)]
    return Sheet(path, tidy(table.text(row, columns), path), table.separator == ";")


def _find_header(table: Table) -> int:
    """Of the wide rows above the first that holds a number, the one with most familiar names. Comments come last."""
    filled = [sum(map(bool, cells)) for cells in table.head]
    wide = [row for row, count in enumerate(filled) if count >= max(2, max(filled) / 2)]
    plain = [row for row in wide if not table.head[row][0].startswith("#")]
    first_data = next((row for row in plain if any(map(is_number, table.head[row]))), len(filled))

    def merit(row: int) -> tuple[bool, int, int]:
        familiar = sum(
            slug(name) in synonyms.PATIENT + synonyms.SAMPLE or is_clinical(name) for name in table.head[row][:500]
        )
        return familiar >= 2 and row in plain, familiar, filled[row]

    # A header may hold a number too, such as a year or a gene's id.
    candidates = [row for row in wide if row < first_data or (row == first_data and merit(row)[1] >= 2)]
    if not candidates:
        raise NetprogError(f"{table.path} has no header: name its columns, such as patient, time_days and event.")
    return max(candidates, key=merit)


def tidy(rows: pd.DataFrame, path: Path) -> pd.DataFrame:
    """One column for each name, with GEO's `key: value` cells under their keys."""
    paired = [
        at
        for at, name in enumerate(rows.columns)
        if "characteristics" in name.lower() or _holds_pairs(rows.iloc[:, at])
    ]
    if paired:
        # A sample that lacks a key has its later cells shifted left, so a column's position means nothing.
        pairs = pd.concat([rows.iloc[:, at] for at in paired]).dropna().str.extract(_PAIR).dropna()
        keys = pairs[0].groupby(pairs[0].map(slug)).transform("first")
        values = pairs[1].map(clean).replace("", None).groupby([pairs.index, keys.to_numpy()]).first().unstack()
        rows = pd.concat([rows.iloc[:, np.setdiff1d(range(rows.shape[1]), paired)], values.astype("str")], axis=1)
    rows = rows.rename(columns=lambda name: re.sub(r"[:.]ch[12]$", "", name))  # as GEOquery names them
    for name in rows.columns[rows.columns.duplicated()].unique():
        if parse_name(name) and len(rows[name].T.drop_duplicates()) > 1:
            raise NetprogError(f"{path} has two different columns called {name!r}: rename or remove one.")
    return rows.loc[:, ~rows.columns.duplicated()]


def _holds_pairs(cells: pd.Series) -> bool:
    first = cells.head(20).dropna()
    return len(first) > 1 and bool(first.str.match(r"[A-Za-z][^:]*: ").all()) and not is_clinical(str(cells.name))
