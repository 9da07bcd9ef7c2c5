"""Saving and loading single files, anywhere that fsspec reaches."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import IO, TypeVar

from fsspec import AbstractFileSystem, url_to_fs
from fsspec.implementations.local import LocalFileSystem

from netprog.archive.format import read_archive
from netprog.core.errors import NetprogError

Stored = TypeVar("Stored")


@contextmanager
def whole_or_nothing(system: AbstractFileSystem, path: str) -> Iterator[IO[bytes]]:
    """Object stores show a file only once it is whole; a folder needs the rename."""
    local = isinstance(system, LocalFileSystem)
    target = f"{path}.{token_hex(4)}.part" if local else path
    if local:
        system.makedirs(Path(path).parent, exist_ok=True)
    with system.open(target, "wb") as file:
        yield file
    if local:
        Path(target).replace(path)


def load(path: str | Path, kind: type[Stored], credentials: Mapping[str, object] | None = None) -> Stored:
    system, where = url_to_fs(str(path), **(credentials or {} if "://" in str(path) else {}))
    if not system.isfile(where):
        raise NetprogError(f"There is no {kind.__name__.lower()} file {path}: correct the path.")
    with system.open(where, "rb") as file:
        value = read_archive(file, str(path))
    if not isinstance(value, kind):
        raise NetprogError(f"{path} holds a {type(value).__name__}, not a {kind.__name__}: correct the path.")
    return value
