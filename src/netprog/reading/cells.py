"""Cells as people type them: stray spaces, words for "missing", decimal commas."""

import re
import unicodedata
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa

from netprog.core.errors import NetprogError
from netprog.core.ids import slug
from netprog.reading.synonyms import MISSING

NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
_NUMBERISH = re.compile(r"[+\u2212-]?(\d[\d.,' ]*|\.\d+|inf(inity)?)(e[+-]?\d+)?", re.IGNORECASE)
_GROUPED = r"[+-]?[1-9]\d{{0,2}}(?:[{}]\d{{3}})+"


def clean(cell: str) -> str:
    """The cell's text, or "" where it says that there is no value."""
    cell = unicodedata.normalize("NFKC", cell).strip(" \t\r\n\0\ufeff")
    return "" if cell.lower() in MISSING else cell


def is_number(cell: str) -> bool:
    """In any spelling, right or wrong."""
    return bool(_NUMBERISH.fullmatch(clean(cell)))


def spelling(cell: str) -> str:
    """What is left of a value without case, punctuation and idle decimals."""
    number = cell.replace(",", ".")
    return f"{float(number):g}" if re.fullmatch(NUMBER, number) else slug(cell)


def by_value(cells: pd.Series, convert: Callable[[str], object]) -> pd.Series:
    """Apply a function once to each distinct cell."""
    codes, distinct = pd.factorize(cells)
    return pd.Series([*map(convert, distinct.tolist()), None]).take(codes).set_axis(cells.index)


def to_text(cells: pa.ChunkedArray | pa.Array) -> pd.Series:
    """`clean` for a column, with NaN where there is no value."""
    codes, distinct = pd.factorize(cells.to_pandas().astype("str"), use_na_sentinel=False)
    text = pd.Series(distinct)
    if (odd := text.str.contains(r"[^ -~]|^ | $")).any():
        text[odd] = by_value(text[odd], clean)
    return text.mask(text.str.lower().isin(MISSING)).take(codes).reset_index(drop=True)


def to_numbers(
    cells: pa.ChunkedArray | pd.Series, place: Callable[[int], str], semicolons: bool = False, dtype: type = float
) -> np.ndarray:
    """Floats, with NaN where missing. `place` describes the cell at a position, for messages."""
    cells = pa.array(cells, pa.string()) if isinstance(cells, pd.Series) else cells
    kind = pa.from_numpy_dtype(dtype)
    try:
        # Spreadsheets that separate with semicolons also write 1.234 for 1234, which needs the closer look.
        numbers = (_respelt(cells, place, semicolons) if semicolons else cells).cast(kind)
    except pa.ArrowInvalid:
        numbers = _respelt(cells, place, semicolons).cast(kind)
    return finite(numbers.to_numpy(zero_copy_only=False), place)


def finite(values: np.ndarray, place: Callable[[int], str]) -> np.ndarray:
    if (endless := np.isinf(values)).any():
        raise NetprogError(f"{place(int(endless.argmax()))} is infinite: correct it or leave the cell empty.")
    return values


def _respelt(cells: pa.ChunkedArray, place: Callable[[int], str], semicolons: bool) -> pa.Array:
    typed = text = to_text(cells).str.replace("\u2212", "-")
    spaced = text.str.fullmatch(_GROUPED.format(" '") + r"(?:[.,]\d+)?")
    text = text.mask(spaced, text.str.replace(" ", "").str.replace("'", ""))

    def refuse(wrong: pd.Series, why: str) -> None:
        if wrong.any():
            at = int(wrong.argmax())
            raise NetprogError(f"{place(at)} holds {typed.iloc[at][:40]!r}, {why}")

    comma, point = text.str.contains(",", regex=False), text.str.contains(".", regex=False)
    either = "which could be a decimal or a thousands separator: save the file without thousands separators, "
    either += "with decimal points, and with tabs or commas between cells."
    if comma.any() and text[comma].str.fullmatch(_GROUPED.format(",") + r"(?:\.\d+)?").all():
        if not point.any():
            refuse(comma, either)
        text = text.str.replace(",", "")
    elif comma.any():
        grouped = text.str.fullmatch(_GROUPED.format(".") + r"(?:,\d+)?")
        text = text.mask(grouped, text.str.replace(".", "")).str.replace(",", ".")
    elif semicolons and (text.notna() & ~point).any() and text[point].str.fullmatch(_GROUPED.format(".")).all():
        refuse(point, either)
    refuse(text.notna() & ~text.str.fullmatch(NUMBER), "which is not a number: correct it or leave the cell empty.")
    return pa.array(text, pa.string())
