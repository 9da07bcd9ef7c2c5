"""The cache of finished fits, shared by all of a cohort's runs and keyed by everything that they depend on."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, fields
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from kedro.io import AbstractDataset

from netprog.archive.files import load, whole_or_nothing
from netprog.archive.format import write_archive
from netprog.core.errors import NetprogError
from netprog.evaluation.fits import Fit
from netprog.storage.runs import Runs

_FOLDER = ".fits"
_STEPS = ".steps"


class CachedFits(Mapping[str, Fit]):
    """Reads each fit when it is asked for."""

    def __init__(self, runs: Runs) -> None:
        self._runs = runs

    def __getitem__(self, key: str) -> Fit:
        """One that is gone or damaged lacks its fields, and so is a KeyError too."""
        stored = self._runs.read(_FOLDER, f"{key}.json")
        return Fit(**{item.name: stored[item.name] for item in fields(Fit)})

    def __iter__(self) -> Iterator[str]:
        system, folder = self._runs.system, self._runs.path(_FOLDER)
        files = map(PurePosixPath, system.ls(folder, detail=False) if system.exists(folder) else [])
        return (file.stem for file in files if file.suffix == ".json")

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def add(self, key: str, fit: Fit) -> None:
        self._runs.write_text(json.dumps(asdict(fit)), _FOLDER, f"{key}.json")


class CachedSteps:
    """The outputs of methods' steps on the whole cohort."""

    def __init__(self, runs: Runs) -> None:
        self._runs = runs

    def get(self, key: str) -> list[object] | None:
        """None where they are missing or damaged."""
        try:
            return load(self._runs.url(_STEPS, f"{key}.npz"), list, self._runs.options)
        except NetprogError:
            return None

    def add(self, key: str, outputs: list[object]) -> None:
        with whole_or_nothing(self._runs.system, self._runs.path(_STEPS, f"{key}.npz")) as file:
            write_archive(outputs, file)


class FitsDataset(AbstractDataset[dict[str, Fit], Mapping[str, Fit]]):
    """Until it is saved to, it loads the whole cache.

    A node saves its fits so far, again and again: first those from the cache, then with each new one added.
    New ones are written at once, so an interrupted run loses none. Failures are not written, and are tried again.
    """

    def __init__(
        self,
        runs: dict[str, Any],
        credentials: dict[str, object] | None = None,
        metadata: dict[str, object] | None = None,
    ) -> None:
        self._cache = CachedFits(Runs(**runs, credentials=credentials))
        self._fits: dict[str, Fit] | None = None
        self._seen = 0
        self.metadata = metadata

    def load(self) -> Mapping[str, Fit]:
        return self._cache if self._fits is None else self._fits

    def save(self, data: dict[str, Fit]) -> None:
        if self._fits is not None:
            for key, fit in islice(reversed(data.items()), len(data) - self._seen):
                if fit.error is None:
                    self._cache.add(key, fit)
        self._fits, self._seen = data, len(data)

    def _describe(self) -> dict[str, object]:
        return {"filepath": _FOLDER}
