"""cBioPortal's studies: a folder of data files, each described by a `meta_*` file."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from netprog.core.errors import NetprogError
from netprog.reading.files import one_profile
from netprog.reading.intake import Intake
from netprog.reading.sources.download import Downloads, Remote
from netprog.reading.streams import read_key_values
from netprog.reading.tables import Table

_HOST = "https://datahub.assets.cbioportal.org"
# The kinds of file that can fill each role, from best to worst.
_KINDS = {
    "mrna": ["MRNA_EXPRESSION CONTINUOUS", "MRNA_EXPRESSION Z-SCORE"],
    "cna": [f"COPY_NUMBER_ALTERATION {kind}" for kind in ("LOG2-VALUE", "CONTINUOUS", "DISCRETE", "DISCRETE_LONG")],
    "methylation": ["METHYLATION CONTINUOUS", "METHYLATION LIMIT-VALUE"],
    "mutation": ["MUTATION_EXTENDED MAF"],
    "clinical": ["CLINICAL PATIENT_ATTRIBUTES"],
    "samples": ["CLINICAL SAMPLE_ATTRIBUTES"],
    "panel_matrix": ["GENE_PANEL_MATRIX GENE_PANEL_MATRIX"],
}
STUDY_ID = r"[a-z0-9]+(_[a-z0-9]+)+"


def find_cbioportal(candidates: list[Path], asked: Sequence[str], intake: Intake) -> dict[str, Path]:
    kinds = {}
    for path in (path for path in candidates if path.name.lower().startswith("meta_")):
        meta = read_key_values(path)
        if name := PurePosixPath(meta.get("data_filename", "")).name:
            alteration = meta.get("generic_assay_type") or meta.get("genetic_alteration_type")
            kinds[path.with_name(name)] = f"{alteration} {meta.get('datatype')}"
    paths = {}
    for role, wanted in _KINDS.items():
        if ranks := {path: wanted.index(kind) for path, kind in kinds.items() if kind in wanted}:
            paths[role] = _best(ranks, asked, intake)
    if kinds.get(paths.get("methylation", Path())) == "METHYLATION LIMIT-VALUE":
        paths["probe_map"] = paths["methylation"]  # a generic assay names each probe's gene itself
    return paths


def _best(ranks: dict[Path, int], asked: Sequence[str], intake: Intake) -> Path:
    present = [path for path in ranks if path.is_file()]
    if not present:
        raise NetprogError(f"{next(iter(ranks))} is named by a meta file but is missing: download the study again.")
    if len(present) == 1:
        return present[0]
    columns = {path: max(map(len, Table(path).head)) for path in present}
    of_genes = [path for path in present if not re.search("mirna|normal", path.name)] or present

    def demerit(path: Path) -> tuple[bool, bool, int, bool, int, str]:
        is_small = columns[path] < max(columns[other] for other in of_genes) / 2
        # Among equals: sequencing before arrays, and the denser methylation array.
        return (
            path not in of_genes,
            is_small,
            ranks[path],
            not re.search("seq|450", path.name),
            -columns[path],
            path.name,
        )

    return one_profile({path: f"{columns[path]} columns" for path in sorted(present, key=demerit)}, asked, intake)


def download_cbioportal(study: str, downloads: Downloads) -> Path:
    """The study's archive. Its id is first looked up in the public list, so a mistyped folder's name is never sent."""
    archive = Remote(f"{study}.tar.gz", [f"{_HOST}/{study}.tar.gz"])
    if not (downloads.folder("cbioportal") / archive.name).exists():
        listing = Remote("study_list.json", [f"{_HOST}/study_list.json"], optional=True)
        try:
            found = downloads.fetch("cbioportal", [listing], Intake()).values()
        except NetprogError as error:
            raise NetprogError(f"There is no folder {study}, so it was taken for a cBioPortal id: {error}") from None
        for path in found:
            ids = path.read_bytes()
            path.unlink()  # the list grows
            if f'"{study}"'.encode() not in ids:
                raise NetprogError(f"{study} is neither a folder nor a study of cBioPortal: correct `study`.")
    return downloads.fetch("cbioportal", [archive], Intake())[archive.name]
