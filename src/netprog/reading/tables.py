"""The one table reader: delimited text, compressed or not, Parquet and Excel."""

import csv
import gzip
import io
import re
import tempfile
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate, islice
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from fsspec.compression import compr
from fsspec.utils import infer_compression

from netprog.core.errors import NetprogError
from netprog.reading.cells import clean, to_text
from netprog.reading.convert import converter_for
from netprog.reading.streams import MAX_CELLS, decode, limit, readable

MAX_COLUMNS = 200_000
MAX_ROWS = 20_000_000
_BLOCK_BYTES = 4 << 20
_HEAD_ROWS = 40
_NOT_ASCII = bytes(range(128, 256))
_OPEN_CELL = re.compile(r'(^|[\t;,])"[^"]*$')
_LINES_IN_A_HEADER = 50


class Table:
    """A file's first rows, for finding its header, and then its columns in batches."""

    def __init__(self, path: Path, member: str | None = None) -> None:
        """`member` picks a file in a zip; by default the first."""
        self.path = self._text_path = path
        self._member = {"filename": member} if member else {}
        with readable(path):
            if convert := converter_for(path):
                self._scratch = tempfile.TemporaryDirectory(prefix="netprog-")
                self._text_path = Path(self._scratch.name, "table.tsv")
                convert(path, self._text_path)
            # The faster gzip reads too far ahead to tell what share of the file the first block was.
            with self._open(compr | {"gzip": gzip.open}) as (raw, stream):
                start = stream.read(_BLOCK_BYTES)
                whole = len(start) < _BLOCK_BYTES
                share_read = 1 if whole else raw.tell() / self._text_path.stat().st_size
            # A block may end within a character.
            text, self._encoding = decode(start if whole else start.rstrip(_NOT_ASCII), path)
            lines = self._first_lines(text, whole)
            self._lines_before = [0, *accumulate(1 + line.count("\n") for line in lines)]
            self._expected_rows = start.count(b"\n") / share_read
            self.separator = _separator(lines[-_HEAD_ROWS:])
            self.head = [next(csv.reader([line], delimiter=self.separator), []) for line in lines]
        limit(path, max(map(len, self.head)), MAX_COLUMNS, "columns")

    @contextmanager
    def _open(self, codecs: Mapping[str | None, Any] = compr) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        with self._text_path.open("rb") as raw:
            yield raw, codecs[infer_compression(self._text_path.name)](raw, mode="rb", **self._member)

    def _first_lines(self, text: str, whole: bool) -> list[str]:
        """A line for each row: where a quoted cell has a line break, that line goes on."""
        physical = (line.rstrip("\n") for line in io.StringIO(text, newline=None) if whole or line.endswith("\n"))
        pending = deque(islice(physical, 20 * _HEAD_ROWS))
        lines, wanted = list[str](), _HEAD_ROWS
        while pending and wanted:
            line = pending.popleft()
            if line.count('"') % 2 and _OPEN_CELL.search(line):
                ahead = enumerate(islice(pending, _LINES_IN_A_HEADER), start=1)
                more = next((count for count, later in ahead if later.count('"') % 2), 0)
                line = "\n".join([line, *(pending.popleft() for _ in range(more))])
            lines.append(line)
            wanted -= line[:1] not in ("#", "!", "")  # comments and empty lines can be many
        if not any(line.strip() for line in lines):
            cause = "is empty" if whole else "has no row in its first 4 MB"
            raise NetprogError(f"{self.path} {cause}: download or save it again.")
        return lines

    def header(self, row: int) -> list[str]:
        """That row's cells as column names, as wide as the rows below it."""
        names = [clean(" ".join(cell.split())) for cell in self.head[row]]
        below = [cells for cells in self.head[row + 1 :] if len(cells) > 1]
        if below and all(len(cells) == len(names) + 1 for cells in below):
            # Either a separator ends each row, or R left its row names without a heading.
            return ["", *names] if any(cells[-1] for cells in below) else [*names, ""]
        return names

    def find_header(self, accepts: Callable[[list[str]], object]) -> int | None:
        """The first row that passes, preferring one that is not a comment."""
        comment = ["".join(cells[:1]).startswith("#") for cells in self.head]
        rows = sorted(range(len(self.head)), key=comment.__getitem__)
        return next((row for row in rows if accepts(self.header(row))), None)

    def batches(
        self,
        first_row: int,
        width: int,
        text: Sequence[int],
        numbers: Sequence[int] = (),
        *,
        max_cells: int = MAX_CELLS,
        ragged: bool = False,
    ) -> Iterator[pa.RecordBatch]:
        """The text columns, then the number columns. With `ragged`, rows may leave out their last, empty cells."""
        columns = [*text, *numbers]
        most = min(MAX_ROWS, max_cells // len(columns))
        what = f"rows of {len(columns):,} columns"
        limit(self.path, self._expected_rows, most, what)
        uneven: list[tuple[int, list[str]]] = []

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            if row.text.strip(f" \t`{self.separator}") and not row.text.startswith(("#", "!")):
                uneven.append((row.number, next(csv.reader([row.text], delimiter=self.separator))))
            return "skip"

        names = [str(column) for column in columns]
        types, total = dict(zip(names, [pa.string()] * len(text) + [pa.float32()] * len(numbers))), 0
        with readable(self.path), self._open() as (_, stream):
            for batch in pyarrow.csv.open_csv(
                stream,
                pyarrow.csv.ReadOptions(
                    use_threads=False, block_size=4 * _BLOCK_BYTES, skip_rows=self._lines_before[first_row],
                    column_names=[str(column) for column in range(width)],
                    encoding="utf8" if self._encoding == "utf_8" else self._encoding,
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.separator, newlines_in_values=ragged, invalid_row_handler=set_aside
                ),
                pyarrow.csv.ConvertOptions(column_types=types, include_columns=names, strings_can_be_null=True),
            ):  # fmt: skip
                limit(self.path, (total := total + len(batch)) + len(uneven), most, what)
                if uneven and not ragged:
                    break
                yield batch
        for number, cells in uneven:
            # One short row among whole ones is a cut file rather than a habit of the program that wrote it.
            if not ragged or any(cells[width:]) or (len(cells) < width and len(uneven) == 1):
                raise NetprogError(
                    f"{self.path}, row {number} ({cells[0][:40]!r}), has {len(cells)} cells where the header has "
                    f"{width}: the file is cut short or a separator is misplaced, so correct it or save it again."
                )
        if uneven:
            padded = [cells + [""] * width for _, cells in uneven]
            yield pa.record_batch([[cells[column] for cells in padded] for column in columns], names=names)

    def text(
        self,
        header_row: int,
        columns: Sequence[int] | None = None,
        *,
        headed: bool = True,
        as_typed: Collection[int] = (),
    ) -> pd.DataFrame:
        """Cleaned text from that row on, without empty rows. Unless `headed`, the row is itself data.

        In the columns `as_typed`, words such as "None" are values, and not ways to say that there is none.
        """
        header, first_row = self.header(header_row), header_row + headed
        columns = range(len(header)) if columns is None else columns
        self.require_rows(first_row)
        whole = pa.Table.from_batches(self.batches(first_row, len(header), columns, ragged=True))
        frame = pd.concat(
            [cells.to_pandas() if at in as_typed else to_text(cells) for at, cells in zip(columns, whole.columns)],
            axis=1,
        )
        return frame.set_axis([header[column] for column in columns], axis=1).dropna(how="all")

    def require_rows(self, first_row: int) -> None:
        if not any(map(any, self.head[first_row:])):
            raise NetprogError(f"{self.path} has a header but no rows of data: download or save it again.")


def _separator(lines: list[str]) -> str:
    """The first candidate found in most lines: tabs and semicolons go first, as commas also occur in numbers."""
    bare = [re.sub(r'"[^"]*"', "", line) for line in lines if line.strip()]
    bare = [line for line in bare if not line.startswith(("#", "!"))] or bare
    found = {mark: sum(mark in line for line in bare) / len(bare) for mark in "\t;, "}
    return next((mark for mark in "\t;," if found[mark] >= max(0.3, 0.9 * found[","] * (mark == ";"))), " ")
