"""Opening a file, compressed or not, within limits and with a message if it is damaged."""

import csv
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from lzma import LZMAError
from pathlib import Path
from typing import IO, Any

import charset_normalizer
import pyarrow as pa
from fsspec.compression import compr
from fsspec.utils import infer_compression
from isal.igzip_lib import IsalError
from python_calamine import CalamineError

from netprog.core.errors import NetprogError

MAX_CELLS = 1_000_000_000
MAX_TEXT_BYTES = 256 << 20
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of preference
_DAMAGE: tuple[Any, ...] = (
    OSError,
    EOFError,
    zlib.error,
    IsalError,
    LZMAError,
    zipfile.BadZipFile,
    tarfile.TarError,
    csv.Error,
    UnicodeError,
    pa.ArrowException,
    CalamineError,
)


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Turn what libraries raise on a damaged file into a message."""
    try:
        yield
    except _DAMAGE as error:
        raise NetprogError(
            f"{path} is damaged, cut short or not what its name says ({str(error)[:120]}): download or save it again."
        ) from error


def limit(path: Path, amount: float, most: int, what: str) -> None:
    if amount > most:
        raise NetprogError(f"{path} has about {amount:,.0f} {what} and the limit is {most:,}: use a part of it.")


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    with path.open("rb") as raw:
        yield compr[infer_compression(path.name)](raw, mode="rb")


def decode(content: bytes, path: Path) -> tuple[str, str]:
    """The text, and its encoding."""
    matches = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1, enable_fallback=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or re.match(r"\s*(<[!?h]|%PDF|\{)|PK\x03", str(match), re.IGNORECASE):
        raise NetprogError(
            f"{path} is not a table but a web page or another kind of file: "
            "download it again, or save it as TSV, CSV, Parquet or xlsx with that ending."
        )
    return str(match).removeprefix("\ufeff"), match.encoding


def read_lines(path: Path) -> list[str]:
    """A whole file that is not a table, such as gene sets."""
    with readable(path), open_bytes(path) as stream:
        content = stream.read(MAX_TEXT_BYTES + 1)
    limit(path, len(content), MAX_TEXT_BYTES, "bytes")
    return decode(content, path)[0].splitlines()


def read_key_values(path: Path) -> dict[str, str]:
    """cBioPortal's `key: value` files."""
    pairs = (line.partition(":") for line in read_lines(path))
    return {key.strip(): value.strip() for key, _, value in pairs}
