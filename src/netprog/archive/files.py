"""Saving and loading single files, anywhere that fsspec reaches."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import IO, TypeVar

from fsspec import AbstractFileSystem, url_to_fs
from fsspec.implementations.local import LocalFileSystem

from netprog.archive.format import read_archive
from netprog.core.errors import NetprogError

Stored = TypeVar("Stored")


@contextmanager
def whole_or_nothing(system: AbstractFileSystem, path: str) -> Iterator[IO[bytes]]:
    """What is written goes aside first: closing an object store's file would publish it, however far it had got."""
    if not isinstance(system, LocalFileSystem):
        with TemporaryDirectory() as folder:
            with (aside := Path(folder, "whole")).open("wb") as file:
                yield file
            system.put_file(str(aside), path)
        return
    aside = Path(f"{path}.{token_hex(4)}.part")
    aside.parent.mkdir(parents=True, exist_ok=True)
    try:
        with aside.open("wb") as file:
            yield file
        aside.replace(path)
    finally:
        aside.unlink(missing_ok=True)


def load(path: str | Path, kind: type[Stored], credentials: Mapping[str, object] | None = None) -> Stored:
    system, where = url_to_fs(str(path), **(credentials or {} if "://" in str(path) else {}))
    if not system.isfile(where):
        raise NetprogError(f"There is no {kind.__name__.lower()} file {path}: correct the path.")
    with system.open(where, "rb") as file:
        value = read_archive(file, str(path))
    if not isinstance(value, kind):
        raise NetprogError(f"{path} holds a {type(value).__name__}, not a {kind.__name__}: correct the path.")
    return value
