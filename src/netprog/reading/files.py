"""Finding a study's files in a folder or an archive."""

import hashlib
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, Self

from netprog.core.errors import NetprogError, examples
from netprog.reading import synonyms
from netprog.reading.tables import limit, readable

MAX_ARCHIVE_BYTES = 32 << 30
MAX_ARCHIVE_FILES = 10_000
_TARBALL = re.compile(r"\.(tar(\.\w+)?|tgz)$", re.IGNORECASE)
_ROLES = {role: rf"{stem}\..+" for role, stem in synonyms.LAYER_FILES.items()} | {
    "clinical": r"clinical\..+",
    "samples": r"samples\..+",
    "follow_up": r"follow_up\..+",
    "probe_map": r".*probe_?map.*",
    "sequenced": r"cases_sequenced\.txt",
}


@dataclass(frozen=True)
class Files:
    """Input files by their role."""

    name: str
    paths: dict[str, Path]
    simulated: bool = False
    scratch: list[tempfile.TemporaryDirectory] = field(default_factory=list)  # removed when this object goes

    def without(self, roles: Collection[str]) -> Self:
        return replace(self, paths={role: path for role, path in self.paths.items() if role not in roles})

    @cached_property
    def checksums(self) -> dict[str, str]:
        def sha256(path: Path) -> str:
            with readable(path), path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()

        return {path.name: sha256(path) for path in sorted(self.paths.values())}


def source_name(source: str | Path) -> str:
    return re.sub(r"\.zip$", "", _TARBALL.sub("", Path(source).expanduser().absolute().resolve().name))


def visible_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_file() and not path.name.startswith((".", "~$")))


def only_match(candidates: list[Path], pattern: str) -> Path | None:
    found = [path for path in candidates if re.fullmatch(pattern, path.name, re.IGNORECASE)]
    if len(found) > 1:
        raise NetprogError(f"{found[0].parent} has both {examples(path.name for path in found)}: keep one of them.")
    return found[0] if found else None


def find_study(source: str | Path) -> Files:
    folder, scratch = Path(source).expanduser(), list[tempfile.TemporaryDirectory]()
    if not folder.exists():
        raise NetprogError(f"The study {folder} does not exist: correct `study`.")
    if folder.is_file():
        if not (_TARBALL.search(folder.name) or folder.suffix.lower() == ".zip"):
            raise NetprogError(f"{folder} is a single file: set `study` to the folder that holds it.")
        folder = _unpack(folder, scratch)
    candidates = visible_files(folder) + list(folder.glob("case_lists/*"))
    paths = {role: path for role, pattern in _ROLES.items() if (path := only_match(candidates, pattern))}
    paths = _cbioportal(folder) | paths
    if "clinical" in paths and _TARBALL.search(paths["clinical"].name):  # GDC's download
        inner = visible_files(_unpack(paths.pop("clinical"), scratch))
        paths |= {role: path for role in ("clinical", "follow_up") if (path := only_match(inner, _ROLES[role]))}
    if not paths.keys() & synonyms.LAYER_FILES.keys():
        raise NetprogError(
            f"{source} has no omics: name its files mrna.*, cna.*, methylation.* or mutations.* "
            f"(it holds {examples((path.name for path in candidates), 6) or 'no files'})."
        )
    return Files(source_name(source), paths, scratch=scratch)


def read_key_values(path: Path) -> dict[str, str]:
    """cBioPortal's `key: value` files."""
    pairs = (line.partition(":") for line in path.read_text(encoding="utf-8-sig", errors="replace").splitlines())
    return {key.strip(): value.strip() for key, _, value in pairs}


def _cbioportal(folder: Path) -> dict[str, Path]:
    metas = {path: read_key_values(path) for path in visible_files(folder) if path.name.lower().startswith("meta_")}
    paths = {}
    for role, (kind, datatypes) in synonyms.CBIOPORTAL.items():
        ranked = sorted(
            # Among equals: genes before miRNA, sequencing before arrays, the denser methylation array.
            (datatypes.index(meta["datatype"]), "mirna" in name, "normal" in name, not re.search("seq|450", name), name)
            for meta in metas.values()
            if meta.get("genetic_alteration_type") == kind and meta.get("datatype") in datatypes
            if (name := PurePosixPath(meta.get("data_filename", "")).name)
        )
        if ranked:
            paths[role] = folder / ranked[0][-1]
            if not paths[role].is_file():
                raise NetprogError(f"{paths[role]} is named by a meta file but is missing: download the study again.")
    return paths


def _members(archive: Path) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    """Regular files only: links are never followed or made."""
    if _TARBALL.search(archive.name):
        with tarfile.open(archive) as tar:
            yield from ((item.name, item.size, tar.extractfile(item) if item.isfile() else None) for item in tar)
    else:
        with zipfile.ZipFile(archive) as zipped:
            limit(archive, sum(item.file_size for item in zipped.infolist()), MAX_ARCHIVE_BYTES, "bytes unpacked")
            yield from ((i.filename, i.file_size, None if i.is_dir() else zipped.open(i)) for i in zipped.infolist())


def _unpack(archive: Path, scratch: list[tempfile.TemporaryDirectory]) -> Path:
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
