"""Where runs are kept: <storage>/<cohort>/<version>/."""

import json
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

from fsspec import url_to_fs

from netprog.archive.files import whole_or_nothing
from netprog.core.errors import NetprogError

RUN_RECORD = "run.json"


class Runs:
    """One cohort's runs. `named` is false where the user asked for no cohort, so that `cohort` is only the default."""

    def __init__(self, storage: str, cohort: str, named: bool, credentials: Mapping[str, object] | None = None) -> None:
        self.storage, self.cohort, self.named = storage, cohort, named
        # Listings are not cached: other runs write while this one reads.
        self.options = {"use_listings_cache": False, **(credentials or {})} if "://" in storage else {}
        try:
            self.system, self._root = url_to_fs(storage, **self.options)
        except (ImportError, ValueError) as error:
            raise NetprogError(
                f"`storage` cannot be opened ({error}): for s3:// install netprog's `s3` extra."
            ) from None

    def path(self, *parts: str) -> str:
        """For `system`."""
        return "/".join([self._root, self.cohort, *parts])

    def url(self, *parts: str) -> str:
        """For people, and for datasets that open their own file system."""
        return "/".join([self.storage, self.cohort, *parts])

    def versions(self) -> list[str]:
        """Newest first."""
        return sorted(self._folders(self.path()), reverse=True)

    def _folders(self, path: str) -> list[str]:
        entries = self.system.ls(path, detail=True) if self.system.exists(path) else []
        names = [PurePosixPath(entry["name"]).name for entry in entries if entry["type"] != "file"]
        return [name for name in names if not name.startswith(".")]

    def on_show(self) -> "Runs":
        """What kedro-viz previews: the cohort that was asked for, or else the one with the newest run."""
        if self.named:
            return self
        cohorts = [Runs(self.storage, cohort, True, self.options) for cohort in self._folders(self._root)]
        return max(cohorts, key=lambda runs: runs.recorded()[:1], default=self)

    def recorded(self) -> list[str]:
        """The versions that are runs, and not some other folder."""
        return [version for version in self.versions() if self.system.exists(self.path(version, RUN_RECORD))]

    def read(self, *parts: str) -> dict[str, Any]:
        """A record that is missing or damaged is empty."""
        try:
            return dict(json.loads(self.system.cat_file(self.path(*parts))))
        except (FileNotFoundError, ValueError, TypeError):
            return {}

    def write(self, record: Mapping[str, object], *parts: str) -> None:
        self.write_text(json.dumps(record, indent=2), *parts)

    def write_text(self, text: str, *parts: str) -> None:
        with whole_or_nothing(self.system, self.path(*parts)) as file:
            file.write(text.encode())

    def require_writable(self) -> None:
        try:
            with whole_or_nothing(self.system, self.path(".netprog")) as file:
                file.write(b"Each folder here is one run of netprog.\n")
        except Exception as error:  # every file system has its own
            raise NetprogError(
                f"{self.url()} cannot be written to ({error}): correct `storage`, or its credentials in "
                "conf/local/credentials.yml or the environment."
            ) from None
