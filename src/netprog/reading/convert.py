"""Files that are not plain tables, written again as such."""

import csv
import re
import zipfile
from collections.abc import Callable
from itertools import dropwhile, islice, takewhile
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet
from python_calamine import CalamineWorkbook

from netprog.reading.streams import MAX_CELLS, limit, open_bytes, readable

MAX_WORKBOOK_BYTES = 1 << 30
TABLE_MARK = re.compile(rb'"?!\w+_table_(begin|end)')  # in GEO's files


def _parquet_to_text(source: Path, target: Path) -> None:
    file = pyarrow.parquet.ParquetFile(source)
    limit(source, file.metadata.num_rows * file.metadata.num_columns, MAX_CELLS, "cells")
    # pandas stores its index last.
    index = [name for name in (file.schema_arrow.pandas_metadata or {}).get("index_columns", []) if type(name) is str]
    order = list(dict.fromkeys(index + file.schema_arrow.names))
    with target.open("wb") as sink:
        for number, batch in enumerate(file.iter_batches(max(1, 20_000_000 // len(order)))):
            options = pyarrow.csv.WriteOptions(include_header=number == 0, delimiter="\t")
            pyarrow.csv.write_csv(batch.select(order), sink, options)


def _workbook_to_text(source: Path, target: Path) -> None:
    with zipfile.ZipFile(source) as archive:
        limit(source, sum(part.file_size for part in archive.infolist()), MAX_WORKBOOK_BYTES, "bytes unpacked")
    rows = CalamineWorkbook.from_path(source).get_sheet_by_index(0, load_merged_cells=False).to_python()
    with target.open("w", encoding="utf-8", newline="") as sink:
        csv.writer(sink, delimiter="\t").writerows(
            [int(cell) if type(cell) is float and cell.is_integer() else cell for cell in row] for row in rows
        )


def _geo_to_text(source: Path, target: Path) -> None:
    """The table within a series matrix or a platform, whose notes can run to megabytes."""
    with open_bytes(source) as lines, target.open("wb") as sink:
        rows = dropwhile(lambda line: not TABLE_MARK.match(line), lines)
        sink.writelines(takewhile(lambda line: not TABLE_MARK.match(line), islice(rows, 1, None)))


def is_from_geo(path: Path) -> bool:
    with readable(path), open_bytes(path) as stream:
        return bool(re.match(rb"\W{0,4}(![Ss](eries|ample)_|\^(PLATFORM|Annotation|DATABASE))", stream.read(40)))


def converter_for(path: Path) -> Callable[[Path, Path], None] | None:
    by_ending = {".parquet": _parquet_to_text, ".pq": _parquet_to_text, ".xlsx": _workbook_to_text}
    return by_ending.get(path.suffix.lower()) or (_geo_to_text if is_from_geo(path) else None)
