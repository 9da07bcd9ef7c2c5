"""The wrapper that keeps any Kedro dataset in a run's folder, pins its version and marks it complete.

A dataset counts as stored only once its record, <version>/.records/<file>.json, has been written after it.
The record holds the dataset's lineage: the parameters and input files that it was made from.
"""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from kedro.io import AbstractDataset, AbstractVersionedDataset, Version

from netprog.archive.format import FORMAT
from netprog.core.errors import Failure, NetprogError
from netprog.storage.runs import Runs

Lineage = dict[str, object]


class RunDataset(AbstractVersionedDataset[object, object]):
    """`dataset` is the catalog entry of what reads and writes `file`.

    `record` tells apart datasets of different pipelines that use one file name. `optional` marks one method's
    result, without which a single stage can still serve the other methods. `patient_level` marks what may show
    single patients, as anything under steps/ may.
    """

    def __init__(
        self,
        runs: dict[str, Any],
        file: str,
        dataset: dict[str, object],
        record: str | None = None,
        optional: bool = False,
        patient_level: bool = False,
        version: Version | None = None,
        credentials: dict[str, object] | None = None,
        metadata: dict[str, object] | None = None,
    ) -> None:
        self.runs = Runs(**runs, credentials=credentials)
        self.file, self.optional, self.metadata = file, optional, metadata
        self.patient_level = patient_level or file.startswith("steps/")
        self._entry, self._record = dataset, f".records/{record or file}.json"
        self._lineage: Lineage | None = None
        self._kept: tuple[str, object] | None = None
        super().__init__(PurePosixPath(file), version or Version(None, None), self.runs.system.exists)

    def pin(self, version: str, lineage: Lineage | None = None) -> None:
        """Read and write this version only, whatever other runs store meanwhile."""
        self._version, self._lineage = Version(version, version), lineage

    def versions(self) -> list[str]:
        """The complete ones, newest first."""
        return self._complete(self.runs)

    def _complete(self, runs: Runs) -> list[str]:
        return [version for version in runs.versions() if self._is_whole(runs, version)]

    def _is_whole(self, runs: Runs, version: str) -> bool:
        """A record may have been emptied since, or its file deleted. An empty folder was never made."""
        record, is_folder = runs.read(version, self._record), "each" in self._entry
        return "format" in record and (
            "failure" in record or is_folder or runs.system.exists(runs.path(version, self.file))
        )

    def record(self, version: str) -> dict[str, Any]:
        if not self._is_whole(self.runs, version):
            raise NetprogError(f"Run {version} did not finish storing {self.file}, or lost it: choose another version.")
        record = self.runs.read(version, self._record)
        if record["format"] > FORMAT:
            raise NetprogError(f"Run {version} was stored by a later netprog: upgrade to open it.")
        return record

    def _inner(self, runs: Runs, version: str) -> AbstractDataset:
        place = {"filepath": runs.url(version, self.file), "credentials": runs.options}
        return AbstractDataset.from_config(self.file, self._entry | place)

    def load(self) -> object:
        version = str(self.resolve_load_version())
        if self._kept and self._kept[0] == version:
            return self._kept[1]
        if reason := self.record(version).get("failure"):
            return Failure(reason)
        return self._inner(self.runs, version).load()

    def save(self, data: object) -> None:
        version = str(self.resolve_save_version())
        record: dict[str, object] = {"format": FORMAT, "lineage": self._lineage}
        if isinstance(data, Failure):
            record["failure"] = data.reason
        elif self.runs.system.exists(self.runs.path(version, self._record)):
            raise NetprogError(f"Run {version} has stored {self.file} already, and a run is never changed.")
        else:
            self._inner(self.runs, version).save(data)
        self.runs.write(record, version, self._record)
        self._kept = version, data

    @property
    def preview(self) -> Callable[..., object]:
        """For kedro-viz: the inner dataset's method, where it has one and something is stored."""
        runs = self.runs.on_show()
        for version in self._complete(runs):
            return self._inner(runs, version).preview  # type: ignore[attr-defined]
        raise AttributeError("preview")

    def _describe(self) -> dict[str, object]:
        """For kedro-viz: the path names the cohort and the run."""
        runs = self.runs.on_show()
        return {"filepath": runs.url(*self._complete(runs)[:1] or ["<no run yet>"], self.file)}

    def __repr__(self) -> str:
        return f"RunDataset({self.file})"  # Kedro asks at every load and save, so this must not list the storage

    def _get_versions(self) -> list[str]:
        return [self.runs.path(version, PurePosixPath(self.file).name) for version in self.versions()]

    def _exists(self) -> bool:
        return self.resolve_load_version() in self.versions()

    def _release(self) -> None:
        super()._release()
        self._kept = None
