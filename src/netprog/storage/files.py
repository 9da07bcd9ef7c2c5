"""Saving and loading single files, anywhere that fsspec reaches."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import IO, Any, TypeVar

import pandas as pd
from fsspec import AbstractFileSystem, url_to_fs
from fsspec.implementations.local import LocalFileSystem

from netprog.errors import NetprogError
from netprog.methods.prior import Prior
from netprog.prediction.model import Model
from netprog.storage.archive import read_archive, write_archive

Stored = TypeVar("Stored")
_FORMULA = r"^(?=[=+\-@\t\r'])"
_TEXT_COLUMNS = dict.fromkeys(["patient", "gene", "set", "item", "term"], "str")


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


def save(value: Model | Prior, path: str | Path) -> None:
    """Store a model or a prior; by convention the name ends in .npz."""
    if not isinstance(value, Model | Prior):
        raise NetprogError("Save a Model or a Prior: wrap an estimator with Model.from_estimator(estimator, study).")
    with whole_or_nothing(*url_to_fs(str(path))) as file:
        write_archive(value, file)


def load(path: str | Path, kind: type[Stored], credentials: dict[str, Any] | None = None) -> Stored:
    system, where = url_to_fs(str(path), **(credentials or {} if "://" in str(path) else {}))
    if not system.isfile(where):
        raise NetprogError(f"There is no {kind.__name__.lower()} file {path}: correct the path.")
    with system.open(where, "rb") as file:
        value = read_archive(file, str(path))
    if not isinstance(value, kind):
        raise NetprogError(f"{path} holds a {type(value).__name__}, not a {kind.__name__}: correct the path.")
    return value


def load_model(path: str | Path) -> Model:
    return load(path, Model)


def load_prior(path: str | Path) -> Prior:
    return load(path, Prior)


def _map_text(table: pd.DataFrame, pattern: str, replacement: str) -> pd.DataFrame:
    def change(cell: Any) -> Any:
        return re.sub(pattern, replacement, cell, count=1) if isinstance(cell, str) else cell

    text = [name for name, column in table.items() if column.dtype.kind == "O"]
    return table.assign(
        **{name: table[name].map({cell: change(cell) for cell in table[name].unique()}) for name in text}
    )


def write_table(table: pd.DataFrame, file: IO[bytes]) -> None:
    """TSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    _map_text(table, _FORMULA, "'").to_csv(file, sep="\t", index=False, lineterminator="\n")


def read_table(file: IO[bytes]) -> pd.DataFrame:
    table = pd.read_csv(file, sep="\t", dtype=_TEXT_COLUMNS, keep_default_na=False, na_values=[""])
    return _map_text(table, "^'", "") if len(table) else table
