"""Matrices of measurements, in either orientation, with any number of header rows and label columns."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from netprog.core.errors import NetprogError, examples
from netprog.core.ids import slug
from netprog.reading import synonyms
from netprog.reading.cells import NUMBER, clean, to_numbers, to_text
from netprog.reading.intake import Intake
from netprog.reading.probes import Block, average_probes
from netprog.reading.synonyms import positions
from netprog.reading.tables import MAX_CELLS, Table

Recogniser = Callable[[str], bool]
_NUMBERISH = re.compile(rf"{NUMBER}|-?[\d.,]+([eE][+-]?\d+)?")
_LABEL_NAMES = [*synonyms.SYMBOL, *synonyms.GENE_ID, *synonyms.FEATURE, *synonyms.SAMPLE, *synonyms.PATIENT]


@dataclass(frozen=True)
class _Layout:
    header: list[str]
    first_row: int
    labels: list[int]  # the columns that name a row
    values: list[int]


def read_matrix(
    path: Path, intake: Intake, is_sample: Recogniser = lambda _: False, probe_map: pd.Series | None = None
) -> pd.DataFrame:
    """The numbers as the file lays them out, under its own names. Several names for one row are joined by "|".

    Rows that are probes of `probe_map` are averaged into genes while they are read.
    """
    table = Table(path)
    if (long := _read_long(table)) is not None:
        return long
    layout = _find_layout(table, is_sample, intake)
    columns = pd.Index([layout.header[column] for column in layout.values], dtype="str")
    first_rows = [cells for cells in table.head[layout.first_row :] if len(cells) == len(layout.header)]
    first_names = pd.Index([clean(cells[layout.labels[0]]) for cells in first_rows])
    if probe_map is not None and first_names.isin(probe_map.index).any():
        # Probes are never held whole, so they may be more numerous.
        rows, values = average_probes(_blocks(table, layout, 2 * MAX_CELLS), probe_map, len(columns))
        intake.note(path.name, "file", [path.name], "averaged", "each gene is the mean of its probes")
    else:
        rows, values = _joined(_blocks(table, layout, MAX_CELLS))
    if np.isnan(values).all():
        raise NetprogError(f"{path} holds no numbers: it should be a matrix of genes by samples.")
    return pd.DataFrame(values, index=rows, columns=columns, copy=False)


def _is_number(cell: str) -> bool:
    return bool(_NUMBERISH.fullmatch(clean(cell)))


def _find_header(table: Table) -> tuple[int, int, int | None]:
    """The rows of the header, of the first data, and of a second header that names each column's measure."""
    filled = [sum(map(bool, cells)) for cells in table.head]
    rows = [row for row, cells in enumerate(table.head) if filled[row] >= max(2, 0.3 * max(filled))]
    rows = [row for row in rows if not table.head[row][0].startswith("#") or row == rows[-1] or _is_named(table, row)]
    if not rows:
        raise NetprogError(f"{table.path} has only one column: it should be a matrix of genes by samples.")

    def holds_data(row: int) -> bool:
        cells = [cell for cell in table.head[row][:200] if clean(cell)]
        return filled[row] > 0.5 * max(filled) and sum(map(_is_number, cells)) >= 0.4 * len(cells)

    first = next((row for row in rows if holds_data(row) and not _is_named(table, row)), len(table.head))
    above = [row for row in rows if row < first] or [first]  # samples may be named by numbers
    measures = next((row for row in above[1:] if positions(table.head[row][:9], synonyms.MEASURE)), None)
    header = max(
        (row for row in reversed(above) if row != measures),
        key=lambda row: (filled[row] > 0.5 * max(filled) and _is_named(table, row), len(set(table.head[row]) - {""})),
    )
    # Rows of missing values may come before the first numbers; rows of units or of groups are no data.
    cells = {row: [cell for cell in table.head[row][1:200] if clean(cell)] for row in above}
    words = [row for row in above if cells[row] and not any(map(_is_number, cells[row]))]
    return header, max(header, measures or 0, *words) + 1, measures


def _is_named(table: Table, row: int) -> bool:
    return slug(table.head[row][0]) in _LABEL_NAMES


def _find_layout(table: Table, is_sample: Recogniser, intake: Intake) -> _Layout:
    header_row, first_row, measure_row = _find_header(table)
    header = table.header(header_row)
    slugs = [slug(name) for name in header]
    if {"seg_mean", "segment_mean", *synonyms.EFFECT} & set(slugs):
        raise NetprogError(f"{table.path} lists segments or variants: give a matrix of genes by samples instead.")
    if first_row >= len(table.head) and header_row < len(table.head) - 1:
        raise NetprogError(f"{table.path} holds no rows of numbers: it should be a matrix of genes by samples.")
    table.require_rows(first_row)
    rows = [cells for cells in table.head[first_row:] if len(cells) == len(header)]

    def is_text(column: int) -> bool:
        return not any(_is_number(cells[column]) for cells in rows) and any(clean(cells[column]) for cells in rows)

    text = [column for column in range(len(header)) if is_text(column)]
    named = [slugs.index(name) for name in _LABEL_NAMES if name in slugs]
    gene_names = [column for column in named if slugs[column] in synonyms.SYMBOL + synonyms.GENE_ID]
    labels = gene_names or named[:1] or text[:1] or [0]
    skipped = {*labels, *named, *(column for column in text if not is_sample(header[column]))}
    skipped |= {column for column, name in enumerate(slugs) if not name or name in synonyms.ANNOTATION}
    values = [column for column in range(len(header)) if column not in skipped]
    if measure_row is not None:
        measures = [slug(cell) for cell in table.header(measure_row)]
        chosen = next(name for name in synonyms.MEASURE if name in measures)
        values = [column for column in values if measures[column : column + 1] == [chosen]]
        skipped &= set(labels)
        intake.note(table.path.name, "file", [table.path.name], "read", f"the {chosen} columns")
    unused = [header[column] for column in sorted(skipped - set(labels)) if header[column]]
    intake.note(table.path.name, "column", unused, "ignored", "annotation, not measurements")
    if any(re.fullmatch(r"-?\d+[.,]\d*[1-9]", cells[labels[0]]) for cells in rows) and not named:
        raise NetprogError(f"{table.path} has no column of names: put genes or samples in its first column.")
    if not values:
        raise NetprogError(f"{table.path} has no columns of numbers, only {examples(header)}: give a matrix.")
    return _Layout(header, first_row, labels, values)


def _batches(table: Table, layout: _Layout, max_cells: int) -> Iterator[pa.RecordBatch]:
    """Parsed as numbers while that works; from there on as text, which `to_numbers` mends or explains."""
    read, done = partial(table.batches, layout.first_row, len(layout.header), max_cells=max_cells), 0
    if table.separator != ";":
        with suppress(NetprogError):
            for batch in read(layout.labels, layout.values):
                yield batch
                done += 1
            return
    yield from islice(read(layout.labels + layout.values), done, None)


def _blocks(table: Table, layout: _Layout, max_cells: int) -> Iterator[Block]:
    for batch in _batches(table, layout, max_cells):
        cells = batch.columns
        names = [to_text(column).fillna("") for column in cells[: len(layout.labels)]]
        labels = pd.Index(names[0].str.cat(names[1:], sep="|") if names[1:] else names[0], dtype="str")

        def place(at: int, labels: pd.Index = labels) -> str:
            column, row = divmod(at, len(labels))
            return f"{table.path}, row {labels[row]!r}, column {layout.header[layout.values[column]]!r},"

        numbers = to_numbers(pa.chunked_array(cells[len(names) :]), place, table.separator == ";", np.float32)
        values = numbers.reshape(len(layout.values), -1).T
        empty = (labels.str.strip("|") == "") & np.isnan(values).all(axis=1)
        yield (labels[~empty], values[~empty]) if empty.any() else (labels, values)


def _joined(blocks: Iterator[Block]) -> Block:
    labels, values = zip(*blocks)
    return labels[0].append(list(labels[1:])), np.concatenate(values)


def _read_long(table: Table) -> pd.DataFrame | None:
    """A table with a row for each gene and sample, or None where the file is not one."""

    def columns(header: list[str]) -> list[int]:
        found = [positions(header[:20], names)[:1] for names in (synonyms.SYMBOL, synonyms.SAMPLE, ["value"])]
        return [column for (column,) in found] if all(found) else []

    row = next((row for row, cells in enumerate(table.head) if columns(cells)), None)
    if row is None:
        return None
    long = table.text(row, columns(table.header(row))).set_axis(["gene", "sample", "value"], axis=1)
    long["value"] = to_numbers(long["value"], lambda at: f"{table.path}, gene {long['gene'].iloc[at]!r},")
    return long.groupby(["gene", "sample"])["value"].mean().unstack().astype(np.float32)
