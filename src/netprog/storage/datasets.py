"""Kedro datasets that keep each run in a folder of its own: <root>/<version>/<file>.

A dataset counts as stored only once its record, <version>/.records/<file>.json, has been written after it.
The record holds the dataset's lineage: the parameters and input files that it was made from.
"""

import json
from collections.abc import MutableMapping
from pathlib import PurePosixPath
from typing import IO, Any, NewType

import pandas as pd
from fsspec import url_to_fs
from kedro.io import AbstractDataset, AbstractVersionedDataset, Version

from netprog.errors import NetprogError
from netprog.storage.archive import FORMAT, read_archive, write_archive
from netprog.storage.files import read_table, whole_or_nothing, write_table

# kedro-viz tells previews apart by the names of these types.
TablePreview = NewType("TablePreview", dict)
PlotlyPreview = NewType("PlotlyPreview", dict)


def open_storage(url: str, credentials: dict[str, Any] | None) -> tuple[Any, str]:
    try:
        # Listings are not cached: other runs write while this one reads.
        return url_to_fs(url, **{"use_listings_cache": False, **(credentials or {})} if "://" in url else {})
    except (ImportError, ValueError) as error:
        raise NetprogError(f"`storage` cannot be opened ({error}): for s3:// install netprog's `s3` extra.") from None


class RunDataset(AbstractVersionedDataset[Any, Any]):
    def __init__(
        self,
        root: str,
        file: str,
        record: str | None = None,
        version: Version | None = None,
        credentials: dict[str, Any] | None = None,
        metadata: dict[str, Any] | None = None,
    ) -> None:
        """`record` tells apart datasets of different pipelines that use one file name."""
        self.system, self.root = open_storage(root, credentials)
        self.file, self._record, self.metadata = file, record or file, metadata
        self._lineage: dict[str, Any] | None = None
        self._kept: tuple[str, Any] | None = None
        super().__init__(PurePosixPath(file), version or Version(None, None), self.system.exists)

    def _write(self, value: Any, file: IO[bytes]) -> None:
        raise NotImplementedError

    def _read(self, file: IO[bytes]) -> Any:
        raise NotImplementedError

    def pin(self, version: str, lineage: dict[str, Any] | None = None) -> None:
        """Read and write this version only, whatever other runs store meanwhile."""
        self._version, self._lineage = Version(version, version), lineage

    def require_storage(self) -> None:
        try:
            with whole_or_nothing(self.system, f"{self.root}/.netprog") as file:
                file.write(b"Each folder here is one run of netprog.\n")
        except Exception as error:  # every file system has its own
            raise NetprogError(
                f"{self.root} cannot be written to ({error}): correct `storage`, or its credentials in "
                "conf/local/credentials.yml or the environment."
            ) from None

    def versions(self) -> list[str]:
        """The complete ones, newest first."""
        runs = self.system.ls(self.root, detail=False) if self.system.exists(self.root) else []
        names = sorted((PurePosixPath(run).name for run in runs), reverse=True)
        return [name for name in names if not name.startswith(".") and self.system.exists(self._record_path(name))]

    def lineage(self, version: str) -> dict[str, Any] | None:
        record = json.loads(self.system.cat_file(self._record_path(version)))
        if record["format"] > FORMAT:
            raise NetprogError(f"Run {version} was stored by a later netprog: upgrade to open it.")
        return record["lineage"]

    def _record_path(self, version: str) -> str:
        return f"{self.root}/{version}/.records/{self._record}.json"

    def _get_versioned_path(self, version: str) -> PurePosixPath:
        return PurePosixPath(self.root, super()._get_versioned_path(version).parent.name, self.file)

    def _get_versions(self) -> list[str]:
        return [f"{self.root}/{version}/{PurePosixPath(self.file).name}" for version in self.versions()]

    def load(self) -> Any:
        version = str(self.resolve_load_version())
        if self._kept and self._kept[0] == version:
            return self._kept[1]
        if not self.system.exists(self._record_path(version)):
            raise NetprogError(f"Run {version} did not finish storing {self.file}: choose another version.")
        self.lineage(version)
        with self.system.open(str(self._get_load_path()), "rb") as file:
            return self._read(file)

    def save(self, data: Any) -> None:
        version = str(self.resolve_save_version())
        with whole_or_nothing(self.system, str(self._get_save_path())) as file:
            self._write(data, file)
        with whole_or_nothing(self.system, self._record_path(version)) as file:
            file.write(json.dumps({"format": FORMAT, "lineage": self._lineage}).encode())
        self._kept = version, data

    def _exists(self) -> bool:
        return bool(self.system.exists(self._record_path(str(self.resolve_load_version()))))

    def _release(self) -> None:
        super()._release()
        self._kept = None

    def _describe(self) -> dict[str, Any]:
        return {"filepath": self.file}


class ArchiveDataset(RunDataset):
    """A study, network, model, prior or table, as a NumPy archive."""

    def _write(self, value: Any, file: IO[bytes]) -> None:
        write_archive(value, file)

    def _read(self, file: IO[bytes]) -> Any:
        return read_archive(file, self.file)


class TableDataset(RunDataset):
    def _write(self, value: pd.DataFrame, file: IO[bytes]) -> None:
        write_table(value, file)

    def _read(self, file: IO[bytes]) -> pd.DataFrame:
        return read_table(file)

    def preview(self) -> TablePreview:
        return TablePreview(json.loads(self.load().head(20).to_json(orient="split", double_precision=4)))


class TextDataset(RunDataset):
    def _write(self, value: str, file: IO[bytes]) -> None:
        file.write(value.encode())

    def _read(self, file: IO[bytes]) -> str:
        return file.read().decode()


class FigureDataset(RunDataset):
    """A plotly figure, as JSON."""

    def _write(self, value: Any, file: IO[bytes]) -> None:
        file.write(value.to_json().encode())

    def _read(self, file: IO[bytes]) -> Any:
        from plotly.io import from_json

        return from_json(file.read())

    def preview(self) -> PlotlyPreview:
        return PlotlyPreview(json.loads(self.load().to_json()))


class CacheDataset(AbstractDataset[None, MutableMapping[str, bytes]]):
    """Finished fits, shared by all of a cohort's runs and keyed by everything that they depend on."""

    def __init__(
        self, root: str, credentials: dict[str, Any] | None = None, metadata: dict[str, Any] | None = None
    ) -> None:
        self.system, self.root = open_storage(root, credentials)
        self.metadata = metadata

    def load(self) -> MutableMapping[str, bytes]:
        return self.system.get_mapper(f"{self.root}/.fits")

    def save(self, data: None) -> None:
        raise NetprogError("The cache of fits is written through the mapping that it loads.")

    def _describe(self) -> dict[str, Any]:
        return {"filepath": ".fits"}
