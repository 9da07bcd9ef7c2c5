"""From what a user calls a study to its files: a folder, an archive, one table, or a public name."""

import re
from collections.abc import Sequence
from pathlib import Path

from netprog.core.errors import NetprogError, examples
from netprog.reading import synonyms
from netprog.reading.convert import is_from_geo
from netprog.reading.files import PROBE_MAP, TARBALL, Files, only_match, source_name, unpack, visible_files
from netprog.reading.intake import PASSED_OVER
from netprog.reading.sources.cbioportal import STUDY_ID, download_cbioportal, find_cbioportal
from netprog.reading.sources.download import Downloads
from netprog.reading.sources.gdc import SAMPLE_SHEET, files_by_sample, is_counts_file
from netprog.reading.sources.geo import ACCESSION, download_geo, find_series
from netprog.reading.sources.xena import download_tcga, tcga_code

_ROLES = {role: rf"{stem}\..+" for role, stem in synonyms.LAYER_FILES.items()} | {
    "clinical": r"clinical\..+",
    "samples": r"samples\..+",
    "follow_up": r"follow_up\..+",
    "probe_map": PROBE_MAP,
    "sequenced": r"(cases_)?sequenced\..+",
}
_NO_DATA = r"(?i)meta_.*|cases_.*|readme.*|licen[cs]e.*|manifest.*"


def find_study(source: str | Path, profiles: Sequence[str] = (), downloads: Downloads | None = None) -> Files:
    """What lies on disk goes before a public name. `profiles` is the parameter `intake.profiles`."""
    path, name, downloads = Path(source).expanduser(), str(source), downloads or Downloads()
    if path.exists():
        return _on_disk(path, profiles)
    if code := tcga_code(name):
        return download_tcga(code, downloads)
    if re.fullmatch(ACCESSION, name):
        return _on_disk(download_geo(name.upper(), profiles, downloads), profiles)
    if re.fullmatch(STUDY_ID, name):
        return _on_disk(download_cbioportal(name, downloads), profiles)
    raise NetprogError(
        f"The study {path} does not exist, and is no TCGA code, GEO accession or cBioPortal id: correct its name."
    )


def _on_disk(path: Path, profiles: Sequence[str]) -> Files:
    files = Files(source_name(path).removesuffix("_series_matrix"), {})
    if path.is_dir():
        _find_in(path, files, profiles)
    elif TARBALL.search(path.name) or path.suffix.lower() == ".zip":
        _find_in(unpack(path, files.scratch), files, profiles)
    elif is_from_geo(path):
        files.paths.update(find_series([path], visible_files(path.parent), profiles, files.notes))
        if probe_map := only_match(visible_files(path.parent), PROBE_MAP):
            files.paths.setdefault("probe_map", probe_map)
    else:
        files.paths["mrna"] = path
    if "series" in files.paths and not files.paths.keys() & synonyms.LAYER_FILES.keys():
        raise NetprogError(
            f"{files.paths['series']} has no values, and NCBI's counts for it are not there: put those, or the "
            "authors' matrix as mrna.*, in a folder with it."
        )
    for part in profiles:
        if not any(part.lower() in file.name.lower() for file in files.paths.values()):
            raise NetprogError(f"{path} has no profile with {part!r} in its name: correct `intake.profiles`.")
    return files


def _find_in(folder: Path, files: Files, profiles: Sequence[str]) -> None:
    """Fills `files`. One that is named for its role goes before what a source's own layout gives."""
    candidates = visible_files(folder) + sorted(folder.glob("case_lists/*"))
    named = {role: path for role, pattern in _ROLES.items() if (path := only_match(candidates, pattern))}
    paths = files.paths
    paths |= find_cbioportal(candidates, profiles, files.notes)
    paths |= {f"panel:{path.name}": path for path in candidates if re.match(r"data_gene_panel_(?!matrix)", path.name)}
    may_be_series = [path for path in candidates if "series_matrix" in path.name or path in named.values()]
    if matrices := [path for path in may_be_series if path != named.get("probe_map") and is_from_geo(path)]:
        paths |= find_series(matrices, candidates, profiles, files.notes)
    elif platform := only_match(candidates, r"GPL\d+.*"):
        paths["probe_map"] = platform
    paths |= {role: path for role, path in named.items() if path not in matrices}
    if "clinical" in paths and TARBALL.search(paths["clinical"].name):  # GDC's download
        inner = visible_files(unpack(paths.pop("clinical"), files.scratch))
        paths |= {role: path for role in ("clinical", "follow_up") if (path := only_match(inner, _ROLES[role]))}

    carts = [path for path in candidates if re.match(r"gdc_download.*\.tar", path.name)]
    if (sheet := only_match(candidates, SAMPLE_SHEET)) and "mrna" not in paths:
        roots = [folder, *(unpack(cart, files.scratch) for cart in carts)]
        counts = [path for root in roots for path in root.rglob("*") if is_counts_file(path)]
        files.parts.update(files_by_sample(sheet, counts, files.notes))
        paths["mrna"] = paths["sample_sheet"] = sheet

    used = {*paths.values(), *named.values(), *carts, *files.parts.values()}
    unused = [path for path in candidates if path not in used and not re.fullmatch(_NO_DATA, path.name)]
    if not paths.keys() & {*synonyms.LAYER_FILES, "series"}:
        if carts or any(map(is_counts_file, folder.glob("*/*"))):
            raise NetprogError(
                f"{files.name} is a GDC cart, whose files name no patient: "
                "put it in a folder with its gdc_sample_sheet."
            )
        tables = [path for path in candidates if not re.fullmatch(_NO_DATA, path.name)]
        if len(tables) != 1:
            raise NetprogError(
                f"{files.name} has no omics: name its files mrna.*, cna.*, methylation.* or mutations.* "
                f"(it holds {examples((path.name for path in candidates), 6) or 'no files'})."
            )
        paths["mrna"], unused = tables[0], []
    explained = {source for source, *_ in files.notes.rows}
    files.notes.note(
        files.name,
        "file",
        [path.name for path in unused if path.name not in explained],
        PASSED_OVER,
        "its name gives it no role",
    )
