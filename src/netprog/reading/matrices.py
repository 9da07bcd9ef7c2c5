"""Matrices of measurements, in either orientation, with any number of header rows and label columns."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from netprog.core.errors import NetprogError
from netprog.reading import synonyms
from netprog.reading.cells import clean, finite, is_number, to_numbers, to_text
from netprog.reading.intake import Intake
from netprog.reading.layout import Layout, Recogniser, find_layout
from netprog.reading.probes import AVERAGED, Block, average_probes
from netprog.reading.streams import MAX_CELLS
from netprog.reading.synonyms import positions
from netprog.reading.tables import Table

_WORDS = "words, not measurements"


def read_matrix(
    path: Path,
    intake: Intake,
    is_sample: Recogniser = lambda _: False,
    probe_map: pd.Series | None = None,
    only_sample: str = "sample",
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The numbers as the file lays them out, and the words that it has about its samples or genes, a row for each.

    Several names for one row are joined by "|". Rows that are probes of `probe_map` are averaged into genes as they
    are read.
    """
    table = Table(path)
    if (long := _read_long(table)) is not None:
        return long, pd.DataFrame()
    layout = find_layout(table, is_sample, only_sample, intake)
    columns = pd.Index([layout.header[column] for column in layout.values], dtype="str")
    first_rows = [cells for cells in table.head[layout.first_row :] if len(cells) == len(layout.header)]
    first_names = pd.Index([clean(cells[layout.labels[0]]) for cells in first_rows])
    if probe_map is not None and first_names.isin(probe_map.index).any():
        # Probes are never held whole, so they may be more numerous.
        rows, values = average_probes(_blocks(table, layout, 2 * MAX_CELLS, intake), probe_map, len(columns))
        intake.note(path.name, "file", [path.name], "averaged", AVERAGED)
    else:
        rows, values = _joined(_blocks(table, layout, MAX_CELLS, intake))
    if np.isnan(values[:1]).all() and np.isnan(values).all():
        raise NetprogError(f"{path} holds no numbers: it should be a matrix of genes by samples.")
    samples_are_rows = any(map(is_sample, first_names))
    words = _words_in_columns(table, layout) if samples_are_rows else _words_in_rows(table, layout, intake)
    return pd.DataFrame(values, index=rows, columns=columns, copy=False), words


def _words_in_rows(table: Table, layout: Layout, intake: Intake) -> pd.DataFrame:
    rows = [cells for row in layout.text_rows if len(cells := table.head[row]) == len(layout.header)]
    words = {
        clean(cells[layout.labels[0]]) or "type": [clean(cells[at]) or None for at in layout.values] for cells in rows
    }
    intake.note(table.path.name, "row", words, "ignored", _WORDS)
    return pd.DataFrame({"sample": [layout.header[at] for at in layout.values], **words}, dtype="str")


def _words_in_columns(table: Table, layout: Layout) -> pd.DataFrame:
    if not layout.text_columns:
        return pd.DataFrame()
    columns = [layout.labels[0], *layout.text_columns]
    names = ["sample", *(layout.header[at] for at in layout.text_columns)]
    return table.text(layout.first_row, columns, headed=False).set_axis(names, axis=1)


def _batches(table: Table, layout: Layout, max_cells: int) -> Iterator[pa.RecordBatch]:
    """Parsed as numbers while that works; from there on as text, which `to_numbers` mends or explains."""
    read, done = partial(table.batches, layout.first_row, len(layout.header), max_cells=max_cells), 0
    if table.separator != ";":
        with suppress(NetprogError):
            for batch in read(layout.labels, layout.values):
                yield batch
                done += 1
            return
    yield from islice(read(layout.labels + layout.values), done, None)


def _blocks(table: Table, layout: Layout, max_cells: int, intake: Intake) -> Iterator[Block]:
    named = len(layout.labels)
    for batch in _batches(table, layout, max_cells):
        is_text = pa.types.is_string(batch.schema[named].type)
        if is_text:
            batch = _without_rows_of_words(batch, layout, table.path.name, intake)
        names = [to_text(batch.column(at)).fillna("") for at in range(named)]
        labels = pd.Index(names[0].str.cat(names[1:], sep="|") if names[1:] else names[0], dtype="str")

        def place(at: int, labels: pd.Index = labels) -> str:
            column, row = divmod(at, len(labels))
            return f"{table.path}, row {labels[row]!r}, column {layout.header[layout.values[column]]!r},"

        cells = batch.select(range(named, batch.num_columns))
        if is_text:
            numbers = to_numbers(pa.chunked_array(cells.columns), place, table.separator == ";", np.float32)
        else:
            numbers = finite(cells.to_tensor(null_to_nan=True, row_major=False).to_numpy().ravel("F"), place)
        values = numbers.reshape(len(layout.values), -1).T
        empty = labels.str.strip("|") == ""
        empty[empty] = np.isnan(values[empty]).all(axis=1)
        yield (labels[~empty], values[~empty]) if empty.any() else (labels, values)


def _without_rows_of_words(batch: pa.RecordBatch, layout: Layout, source: str, intake: Intake) -> pa.RecordBatch:
    """Such as a row of subtypes, or the header again where two files were joined. One word alone is a mistake."""
    columns = batch.columns[len(layout.labels) :]
    cells = np.transpose([to_text(column) for column in columns[:20]])
    given = [[cell for cell in row if isinstance(cell, str)] for row in cells]
    is_words = np.array([len(row) > 1 and not any(map(is_number, row)) for row in given], bool)
    intake.note(source, "row", batch.column(0).filter(is_words).to_pylist(), "ignored", _WORDS)
    return batch.filter(~is_words)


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
    long["value"] = to_numbers(
        long["value"], lambda at: f"{table.path}, gene {long['gene'].iloc[at]!r},", dtype=np.float32
    )
    return long.groupby(["gene", "sample"])["value"].mean().unstack().astype(np.float32)
