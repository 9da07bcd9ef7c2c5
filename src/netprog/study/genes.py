"""Gene names of any kind and age, turned into current symbols."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from netprog.errors import NetprogError
from netprog.study.intake import Intake
from netprog.study.synonyms import SUMMARY_ROWS, positions
from netprog.study.tables import Table

_HGNC_COLUMNS = ["symbol", "locus_type", "prev_symbol", "entrez_id", "ensembl_gene_id"]
_MONTH = r"(JAN|FEB|MAR|MÄR|MRZ|APR|MAY|JUN|JUL|AUG|SEPT?|OCT|OKT|NOV|DEC|DEZ)\.?"
# No dash-free form: MARCH1 and SEPT2 are former symbols. Five digits among symbols are a date's serial number.
_DATE = re.compile(
    rf"\d\d?[-. /]+{_MONTH}([-. /]\d+)?|{_MONTH}[- /]\d+|\d{{4}}-\d\d-\d\d.*|\d\d?[./]\d\d?[./]\d+|\d{{5}}"
)
_VERSIONED = re.compile(r"(ENSG\d+|\d+(?=\.0$))\.\d+")
_NO_GENE = {"", "?", "UNKNOWN"}


@dataclass(frozen=True, eq=False)
class GeneNames:
    """HGNC's table. Without one, names are taken as they are."""

    table: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=_HGNC_COLUMNS, dtype="str"))

    @classmethod
    def read(cls, path: Path) -> Self:
        table = Table(path)
        columns = positions(table.header(0), _HGNC_COLUMNS)
        if len(columns) < len(_HGNC_COLUMNS):
            raise NetprogError(f"{path} lacks one of the columns {', '.join(_HGNC_COLUMNS)}: use HGNC's complete set.")
        return cls(table.text(0, columns).set_axis(_HGNC_COLUMNS, axis=1).dropna(subset="symbol"))

    @cached_property
    def _current(self) -> dict[str, str]:
        """Every known name in capitals. A former symbol of several genes stands for none of them."""
        rows = self.table.set_index("symbol", drop=False)
        former = rows["prev_symbol"].dropna().str.split("|").explode().drop_duplicates(keep=False)
        names = pd.concat([former, rows["entrez_id"], rows["ensembl_gene_id"], rows["symbol"]]).dropna()
        return dict(zip(names.astype("str").str.upper().tolist(), names.index.tolist()))

    @cached_property
    def coding(self) -> pd.Index:
        return pd.Index(self.table["symbol"][self.table["locus_type"] == "gene with protein product"])

    def or_else(self, genes: pd.Index) -> Self:
        """Without HGNC's table, these spellings are the standard, so that letter case still does not matter."""
        if len(self.table):
            return self
        spellings = pd.Series(genes.str.rstrip(".").sort_values(), dtype="str")
        symbols = spellings[~spellings.str.upper().duplicated()].to_frame("symbol")
        return type(self)(symbols.reindex(columns=_HGNC_COLUMNS).astype("str"))

    def knows(self, name: str) -> bool:
        return name.upper() in self._current

    def symbols(self, names: Sequence[str], source: str, intake: Intake) -> list[str | None]:
        """The current symbol for each name, the name itself where it is unknown, or None where it is no gene."""
        mostly_entrez = sum(name[:1].isdigit() for name in names) > len(names) / 2 and not any(
            _DATE.fullmatch(name.upper()) and not name.isdigit() for name in names
        )

        def resolve(name: str) -> str | None:
            symbol, action, reason = self._resolve(name, mostly_entrez)
            if symbol != name.partition("|")[0] or action == "kept":
                intake.note(source, "gene", [name if action != "renamed" else f"{name} -> {symbol}"], action, reason)
            return symbol

        return [name if self._current.get(name) == name else resolve(name) for name in names]

    def _resolve(self, name: str, mostly_entrez: bool) -> tuple[str | None, str, str]:
        parts = [_VERSIONED.sub(r"\1", part.strip().removesuffix(".")) for part in name.split("|")]
        dated = _DATE.fullmatch(parts[0].upper()) and not mostly_entrez
        # An id beside the symbol is the more stable of the two.
        for part in parts[1:] + ([] if dated else parts[:1]):
            if symbol := self._current.get(part.upper()):
                return symbol, "renamed", "current symbol"
        if dated:
            return None, "dropped", "a spreadsheet turned the symbol into a date; restore it from the source"
        if parts[0].upper() in _NO_GENE or parts[0].lower().strip("_").replace(" ", "_") in SUMMARY_ROWS:
            return None, "dropped", "not a gene"
        return parts[0], "kept" if len(self.coding) else "renamed", "not a known symbol or id"


def one_row_each(matrix: pd.DataFrame, names: GeneNames, source: str, intake: Intake, how: str) -> pd.DataFrame:
    """Rows under current symbols, sorted. A row that already had the symbol wins; remaining ties merge by `how`."""
    given = matrix.index
    rows = pd.DataFrame({"symbol": pd.Series(names.symbols(given.tolist(), source, intake), dtype="str")}).dropna()
    if rows.empty:
        raise NetprogError(f"No row of {source} is named for a gene: put symbols or ids in its first column.")
    if how == "mean":
        exact = given[rows.index].str.replace(r"\|.*", "", regex=True).str.upper() == rows["symbol"].str.upper()
        outranked = ~exact & exact.groupby(rows["symbol"]).transform("any")
        intake.note(source, "gene", given[rows.index[outranked]], "dropped", "another row has its current symbol")
        rows = rows[~outranked]
    tied = rows["symbol"].duplicated(keep=False)
    intake.note(source, "gene", rows["symbol"][tied].unique(), "merged", f"the {how} of its rows")
    single = rows["symbol"].drop_duplicates().sort_values()
    values = matrix.to_numpy().T.take(single.index, axis=1).T  # stays contiguous by sample
    if tied.any():
        merged = matrix.iloc[rows.index[tied]].groupby(rows["symbol"][tied].to_numpy()).agg(how)
        values[pd.Index(single).get_indexer(merged.index)] = merged.to_numpy(np.float32)
    return pd.DataFrame(values, index=pd.Index(single.to_numpy(), dtype="str"), columns=matrix.columns, copy=False)
