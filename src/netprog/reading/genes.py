"""Gene names of any kind and age, turned into current symbols."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from netprog.core.errors import NetprogError
from netprog.core.gene_names import HGNC_COLUMNS, GeneNames
from netprog.core.ids import slug
from netprog.reading.cells import by_value
from netprog.reading.intake import Intake
from netprog.reading.synonyms import SUMMARY_ROWS, positions
from netprog.reading.tables import Table

_MONTH = r"(JAN|FEB|MAR|MÄR|MRZ|APR|MAY|JUN|JUL|AUG|SEPT?|OCT|OKT|NOV|DEC|DEZ)\.?"
# No dash-free form: MARCH1 and SEPT2 are former symbols. Five digits among symbols are a date's serial number.
_DATE = re.compile(
    rf"\d\d?[-. /]+{_MONTH}([-. /]\d+)?|{_MONTH}[- /]\d+|\d{{4}}-\d\d-\d\d.*|\d\d?[./]\d\d?[./]\d+|\d{{5}}"
)
_VERSIONED = re.compile(r"(ENSG\d+|\d+(?=\.0$))\.\d+")
_NO_GENE = {"", "?", "UNKNOWN"}


def read_hgnc(path: Path) -> pd.DataFrame:
    table = Table(path)
    columns = positions(table.header(0), HGNC_COLUMNS)
    if len(columns) < len(HGNC_COLUMNS):
        raise NetprogError(f"{path} lacks one of the columns {', '.join(HGNC_COLUMNS)}: use HGNC's complete set.")
    return table.text(0, columns).set_axis(HGNC_COLUMNS, axis=1).dropna(subset="symbol")


def current_symbols(given: Sequence[str], names: GeneNames, source: str, intake: Intake) -> list[str | None]:
    """The current symbol for each name, the name itself where it is unknown, or None where it is no gene."""
    mostly_entrez = sum(name[:1].isdigit() for name in given) > len(given) / 2 and not any(
        _DATE.fullmatch(name.upper()) and not name.isdigit() for name in given
    )

    def resolve(name: str) -> str | None:
        symbol, action, reason = _resolve(name, names, mostly_entrez)
        if symbol != name.partition("|")[0] or action == "kept":
            intake.note(source, "gene", [name if action != "renamed" else f"{name} -> {symbol}"], action, reason)
        return symbol

    return [name if names.current.get(name) == name else resolve(name) for name in given]


def _resolve(name: str, names: GeneNames, mostly_entrez: bool) -> tuple[str | None, str, str]:
    parts = [_VERSIONED.sub(r"\1", part.strip().removesuffix(".")) for part in name.split("|")]
    dated = _DATE.fullmatch(parts[0].upper()) and not mostly_entrez
    # An id beside the symbol is the more stable of the two.
    as_before_r = [parts[0].replace(".", "-"), re.sub(r"^X(?=\d)", "", parts[0]).replace(".", "-")]
    for part in parts[1:] + ([] if dated else [parts[0], *as_before_r]):
        if symbol := names.current.get(part.upper()):
            return symbol, "renamed", "current symbol"
    if dated:
        return None, "dropped", "a spreadsheet turned the symbol into a date; restore it from the source"
    if parts[0].upper() in _NO_GENE or slug(parts[0]) in SUMMARY_ROWS:
        return None, "dropped", "not a gene"
    return parts[0], "kept" if len(names.coding) else "renamed", "not a known symbol or id"


def symbols_of_rows(given: pd.Index, names: GeneNames, source: str, intake: Intake, how: str) -> pd.Series:
    """The current symbol of each row that is kept, by its position. Rows that share one will be merged by `how`.

    Where they are averaged, a row that already had the symbol wins.
    """
    symbols = pd.Series(current_symbols(given.tolist(), names, source, intake), dtype="str").dropna()
    if symbols.empty:
        raise NetprogError(f"No row of {source} is named for a gene: put symbols or ids in its first column.")
    if how == "mean":
        exact = given[symbols.index].str.replace(r"\|.*", "", regex=True).str.upper() == symbols.str.upper()
        outranked = ~exact & exact.groupby(symbols).transform("any")
        intake.note(source, "gene", given[symbols.index[outranked]], "dropped", "another row has its current symbol")
        symbols = symbols[~outranked]
    intake.note(source, "gene", symbols[symbols.duplicated(keep=False)].unique(), "merged", f"the {how} of its rows")
    return symbols


def to_symbols(genes: pd.Series, names: GeneNames, source: str, intake: Intake) -> pd.Series:
    given = genes.dropna().unique().tolist()
    return by_value(genes, dict(zip(given, current_symbols(given, names, source, intake))).get).astype("str")
