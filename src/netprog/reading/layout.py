"""Where a matrix has its header, its names and its numbers."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from netprog.core.errors import NetprogError, examples
from netprog.core.ids import slug
from netprog.reading import synonyms
from netprog.reading.cells import clean, is_number
from netprog.reading.column_names import NAMED_AS_CLINICAL, is_clinical
from netprog.reading.intake import Intake
from netprog.reading.synonyms import positions
from netprog.reading.tables import Table

Recogniser = Callable[[str], bool]
_LABEL_NAMES = [*synonyms.SYMBOL, *synonyms.GENE_ID, *synonyms.FEATURE, *synonyms.SAMPLE, *synonyms.PATIENT]
_CELLS_JUDGED = 200


@dataclass(frozen=True)
class Layout:
    header: list[str]
    first_row: int
    labels: list[int]  # the columns that name a row
    values: list[int]
    text_rows: list[int]  # other rows of words above the numbers, such as the samples' types
    text_columns: list[int]


def find_layout(table: Table, is_sample: Recogniser, only_sample: str, intake: Intake) -> Layout:
    """`only_sample` names the sample of a file that holds just one and does not name it."""
    header_row, text_rows, first_row = _find_header(table, is_sample)
    header = _header_of_one_sample(table, first_row, only_sample) if header_row is None else table.header(header_row)
    slugs = [slug(name) for name in header]
    if {"seg_mean", "segment_mean", *synonyms.EFFECT} & set(slugs):
        raise NetprogError(f"{table.path} lists segments or variants: give a matrix of genes by samples instead.")
    if first_row >= len(table.head) and text_rows:
        raise NetprogError(f"{table.path} holds no rows of numbers: it should be a matrix of genes by samples.")
    table.require_rows(first_row)
    rows = [cells for cells in table.head[first_row:] if len(cells) == len(header)]

    text = [column for column in range(len(header)) if _is_text(cells[column] for cells in rows)]
    named = [slugs.index(name) for name in _LABEL_NAMES if name in slugs]
    gene_names = [column for column in named if slugs[column] in synonyms.SYMBOL + synonyms.GENE_ID]
    labels = gene_names or named[:1] or text[:1] or [0]
    if any(re.fullmatch(r"-?\d+[.,]\d*[1-9]", cells[labels[0]]) for cells in rows) and not named:
        raise NetprogError(f"{table.path} has no column of names: put genes or samples in its first column.")
    skipped = {*labels, *named, *(column for column in text if not is_sample(header[column]))}
    skipped |= {column for column, name in enumerate(slugs) if not name or name in synonyms.ANNOTATION}
    clinical = [column for column in range(len(header)) if column not in labels and is_clinical(header[column])]
    values = [column for column in range(len(header)) if column not in skipped and column not in clinical]

    measures = next((row for row in text_rows if positions(table.head[row][:9], synonyms.MEASURE)), None)
    said = slugs if measures is None else [slug(cell) for cell in table.header(measures)]
    if measure := next((name for name in synonyms.MEASURE if name in said), None):
        values = [column for column in values if said[column : column + 1] == [measure]]
        header = [only_sample if name == measure else cell for name, cell in zip(slugs, header)]
        intake.note(table.path.name, "file", [table.path.name], "read", f"as {measure}")
    else:
        unused = [header[column] for column in sorted(skipped - {*labels, *clinical}) if header[column]]
        intake.note(table.path.name, "column", unused, "ignored", "annotation, not measurements")
    intake.note(table.path.name, "feature", [header[column] for column in clinical], "dropped", NAMED_AS_CLINICAL)
    if not values:
        raise NetprogError(f"{table.path} has no columns of numbers, only {examples(header)}: give a matrix.")
    return Layout(
        header,
        first_row,
        labels,
        values,
        [row for row in text_rows if row != measures],
        [c for c in text if c not in labels],
    )


def _is_text(cells: Iterable[str]) -> bool:
    seen = False
    for cell in filter(clean, cells):
        if is_number(cell):
            return False
        seen = True
    return seen


def _find_header(table: Table, is_sample: Recogniser) -> tuple[int | None, list[int], int]:
    """The header's row, if there is one; the other rows of words; and the first row of data."""
    head = table.head
    filled = [sum(map(bool, cells)) + (cells[:1] == [""] and any(cells)) for cells in head]  # a corner may be blank
    rows = [row for row in range(len(head)) if filled[row] >= max(2, 0.3 * max(filled))]
    rows = [row for row in rows if not head[row][0].startswith(("#", "!")) or row == rows[-1] or _is_named(head[row])]
    if not rows:
        raise NetprogError(f"{table.path} has only one column: it should be a matrix of genes by samples.")

    def holds_data(row: int) -> bool:
        cells = [cell for cell in head[row][:_CELLS_JUDGED] if clean(cell)]
        return (
            filled[row] > 0.5 * max(filled)
            and sum(map(is_number, cells)) >= 0.4 * len(cells)
            and not _is_named(head[row])
        )

    first = next(filter(holds_data, rows), len(head))
    above = [row for row in rows if row < first]
    if not above and first and len(head[first - 1]) == len(head[first]) - 1 and _is_text(head[first - 1]):
        return first - 1, [], first  # R's header for one sample has one cell
    if not above:
        # Samples may be named by numbers. Then they are known from the clinical table, or have no name beside them.
        cells = table.header(first)
        is_header = not cells[0] or np.mean([is_sample(cell) for cell in cells[1:_CELLS_JUDGED]]) > 0.5
        return (first, [], first + 1) if is_header else (None, [], first)

    def merit(row: int) -> tuple[bool, float, bool, int]:
        cells = head[row][:_CELLS_JUDGED]
        known = round(sum(map(is_sample, cells)) / len(cells), 1)
        return (
            not positions(cells[:9], synonyms.MEASURE),
            known,
            filled[row] > 0.5 * max(filled) and _is_named(cells),
            len(set(head[row]) - {""}),
        )

    # Rows of missing values may come before the first numbers; rows of units or of groups are no data.
    words = [row for row in above if _is_text(head[row][1:_CELLS_JUDGED])]
    header = max(reversed([row for row in above if row in words or _is_named(head[row])] or above), key=merit)
    return header, [row for row in words if row != header], max(header, *words, 0) + 1


def _is_named(cells: list[str]) -> bool:
    return slug(cells[0]) in _LABEL_NAMES


def _header_of_one_sample(table: Table, first_row: int, name: str) -> list[str]:
    cells = table.head[first_row]
    if len(cells) != 2:
        raise NetprogError(
            f"{table.path} has no header, or one that is all numbers: "
            "add a first row that starts with `gene` and names the samples."
        )
    return ["gene", name]
