"""Input files by their role, and the folders and archives that hold them."""

import hashlib
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import IO, Self

from netprog.core.errors import NetprogError, examples
from netprog.reading.intake import PASSED_OVER, Intake
from netprog.reading.streams import limit, readable

MAX_ARCHIVE_BYTES = 32 << 30
PROBE_MAP = r".*probe_?map.*"
MAX_ARCHIVE_FILES = 10_000
TARBALL = re.compile(r"\.(tar(\.\w+)?|tgz)$", re.IGNORECASE)


@dataclass(frozen=True)
class Files:
    """Input files by their role."""

    name: str
    paths: dict[str, Path]
    simulated: bool = False
    scratch: list[tempfile.TemporaryDirectory] = field(default_factory=list)  # removed when this object goes

    parts: dict[str, Path] = field(default_factory=dict)  # by sample, where each has an mRNA file of its own
    notes: Intake = field(default_factory=Intake)

    def without(self, roles: Collection[str]) -> Self:
        return replace(self, paths={role: path for role, path in self.paths.items() if role not in roles})

    @cached_property
    def checksums(self) -> dict[str, str]:
        def sha256(path: Path) -> str:
            with readable(path), path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()

        checksums = {path.name: sha256(path) for path in sorted(set(self.paths.values()))}
        if self.parts:
            together = "".join(sha256(path) for _, path in sorted(self.parts.items()))
            checksums[f"{len(self.parts)} files of single samples"] = hashlib.sha256(together.encode()).hexdigest()
        return checksums


def source_name(source: str | Path) -> str:
    return re.sub(
        r"(?i)(\.(tsv|csv|txt|xlsx|parquet))?(\.(zip|gz|bz2|xz))?$",
        "",
        TARBALL.sub("", Path(source).expanduser().absolute().resolve().name),
    )


def visible_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_file() and not path.name.startswith((".", "~$")))


def only_match(candidates: list[Path], pattern: str) -> Path | None:
    found = [path for path in candidates if re.fullmatch(pattern, path.name, re.IGNORECASE)]
    if len(found) > 1:
        raise NetprogError(f"{found[0].parent} has both {examples(path.name for path in found)}: keep one of them.")
    return found[0] if found else None


def one_profile(profiles: Mapping[Path, str], asked: Sequence[str], intake: Intake) -> Path:
    """Of several files for one layer, best first and each with a word on its size: the one asked for, or the best."""
    chosen = next(
        (path for part in asked for path in profiles if part.lower() in path.name.lower()), next(iter(profiles))
    )
    for path, size in profiles.items():
        if path != chosen:
            why = f"it has {size}, and {chosen.name} was read; intake.profiles chooses"
            intake.note(path.name, "file", [path.name], PASSED_OVER, why)
    return chosen


def _members(archive: Path) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    """Regular files only: links are never followed or made."""
    if TARBALL.search(archive.name):
        with tarfile.open(archive) as tar:
            yield from ((item.name, item.size, tar.extractfile(item) if item.isfile() else None) for item in tar)
    else:
        with zipfile.ZipFile(archive) as zipped:
            limit(archive, sum(item.file_size for item in zipped.infolist()), MAX_ARCHIVE_BYTES, "bytes unpacked")
            yield from ((i.filename, i.file_size, None if i.is_dir() else zipped.open(i)) for i in zipped.infolist())


def unpack(archive: Path, scratch: list[tempfile.TemporaryDirectory]) -> Path:
    """Unpack into a private temporary folder, and return the topmost folder that holds files."""
    scratch.append(tempfile.TemporaryDirectory(prefix="netprog-"))
    root, total = Path(scratch[-1].name).resolve(), 0
    with readable(archive):
        for count, (name, size, content) in enumerate(_members(archive), start=1):
            limit(archive, total := total + size, MAX_ARCHIVE_BYTES, "bytes unpacked")
            limit(archive, count, MAX_ARCHIVE_FILES, "files")
            target = (root / name).resolve()
            if not target.is_relative_to(root):
                raise NetprogError(f"{archive} would write outside its folder ({name!r}): get a clean copy of it.")
            if content and "__MACOSX" not in name:
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as sink:
                    shutil.copyfileobj(content, sink)
    while not visible_files(root) and len(folders := [path for path in root.iterdir() if path.is_dir()]) == 1:
        root = folders[0]
    return root


def listed_sources(given: str | Sequence[str] | None) -> list[str]:
    """The command line writes a list as a+b, but a file's own name may hold a + too."""
    if isinstance(given, str):
        return [given] if Path(given).expanduser().exists() else [part for part in given.split("+") if part]
    return list(given or [])
