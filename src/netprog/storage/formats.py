"""The file formats that kedro-datasets does not have as they are needed."""

import re
from pathlib import PurePosixPath

import pandas as pd
from fsspec import url_to_fs
from kedro.io import AbstractDataset
from kedro_datasets.pandas import CSVDataset

from netprog.archive.files import whole_or_nothing
from netprog.archive.format import read_archive, write_archive

_FORMULA = r"^(?=[=+\-@\t\r'])"


class ArchiveDataset(AbstractDataset[object, object]):
    """A study, network, model, prior or table, as a NumPy archive."""

    def __init__(self, filepath: str, credentials: dict[str, object]) -> None:
        self._system, self._path = url_to_fs(filepath, **credentials)

    def load(self) -> object:
        with self._system.open(self._path, "rb") as file:
            return read_archive(file, self._path)

    def save(self, data: object) -> None:
        with whole_or_nothing(self._system, self._path) as file:
            write_archive(data, file)

    def _describe(self) -> dict[str, object]:
        return {"filepath": self._path}


class TableDataset(CSVDataset):
    """Text that a spreadsheet would run as a formula gets a leading apostrophe, which loading removes."""

    def load(self) -> pd.DataFrame:
        return _map_text(super().load(), "^'", "")

    def save(self, data: pd.DataFrame) -> None:
        super().save(_map_text(data, _FORMULA, "'"))


def _map_text(table: pd.DataFrame, pattern: str, replacement: str) -> pd.DataFrame:
    def change(cell: object) -> object:
        return re.sub(pattern, replacement, cell, count=1) if isinstance(cell, str) else cell

    text = [name for name, column in table.items() if column.dtype.kind == "O" and len(column)]
    return table.assign(
        **{name: table[name].map({cell: change(cell) for cell in table[name].unique()}) for name in text}
    )


class ArchivesDataset(AbstractDataset[dict[str, object], dict[str, object]]):
    """A folder of archives, by name."""

    def __init__(self, filepath: str, credentials: dict[str, object]) -> None:
        self._folder, self._credentials = filepath, credentials

    def _member(self, name: str) -> ArchiveDataset:
        return ArchiveDataset(f"{self._folder}/{name}.npz", self._credentials)

    def load(self) -> dict[str, object]:
        system, path = url_to_fs(self._folder, **self._credentials)
        names = [PurePosixPath(file).stem for file in system.glob(f"{path}/*.npz")]
        return {name: self._member(name).load() for name in names}

    def save(self, data: dict[str, object]) -> None:
        for name, value in data.items():
            self._member(name).save(value)

    def _describe(self) -> dict[str, object]:
        return {"filepath": self._folder}
