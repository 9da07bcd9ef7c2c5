"""The file formats that kedro-datasets does not have as they are needed."""

import re
from pathlib import PurePosixPath

import pandas as pd
from fsspec import url_to_fs
from kedro.io import AbstractDataset
from kedro_datasets.pandas import CSVDataset

from netprog.archive.files import whole_or_nothing
from netprog.archive.format import read_archive, write_archive

_FORMULA = re.compile(r"^(?=[=+\-@\t\r'])")
_GUARDED = re.compile("^'")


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
        return _map_text(super().load(), _GUARDED, "")

    def save(self, data: pd.DataFrame) -> None:
        super().save(_map_text(data, _FORMULA, "'"))


def _map_text(table: pd.DataFrame, pattern: re.Pattern[str], replacement: str) -> pd.DataFrame:
    def change(cell: object) -> object:
        return pattern.sub(replacement, cell, count=1) if isinstance(cell, str) else cell

    text = [name for name, column in table.items() if column.dtype.kind == "O" and len(column)]
    return table.assign(
        **{name: table[name].map({cell: change(cell) for cell in table[name].unique().tolist()}) for name in text}
    )


class FolderDataset(AbstractDataset[dict[str, object], dict[str, object]]):
    """Files of one kind in a folder, by name. `each` is the catalog entry of what reads and writes one."""

    def __init__(self, filepath: str, credentials: dict[str, object], each: dict[str, object], ending: str) -> None:
        self._folder, self._credentials, self._each, self._ending = filepath, credentials, each, ending

    def _member(self, name: str) -> AbstractDataset:
        place = {"filepath": f"{self._folder}/{name}{self._ending}", "credentials": self._credentials}
        return AbstractDataset.from_config(name, self._each | place)

    def load(self) -> dict[str, object]:
        system, path = url_to_fs(self._folder, **self._credentials)
        files = [PurePosixPath(file) for file in system.ls(path, detail=False)] if system.exists(path) else []
        return {file.stem: self._member(file.stem).load() for file in files if file.suffix == self._ending}

    def save(self, data: dict[str, object]) -> None:
        for name, value in data.items():
            self._member(name).save(value)

    def _describe(self) -> dict[str, object]:
        return {"filepath": self._folder}
