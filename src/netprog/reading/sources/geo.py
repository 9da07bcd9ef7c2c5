"""GEO's series: a matrix with its samples' characteristics above it, and a platform that names its probes' genes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Self

import pandas as pd

from netprog.core.errors import NetprogError
from netprog.reading import synonyms
from netprog.reading.cells import clean
from netprog.reading.convert import TABLE_MARK
from netprog.reading.files import PROBE_MAP, one_profile, only_match
from netprog.reading.intake import Intake
from netprog.reading.sheets import Sheet, tidy
from netprog.reading.sources.download import Downloads, Remote
from netprog.reading.streams import decode, open_bytes, readable
from netprog.reading.tables import Table

ACCESSION = r"(?i)GSE\d+"
_FTP, _WWW = "https://ftp.ncbi.nlm.nih.gov/geo", "https://www.ncbi.nlm.nih.gov/geo"
_PASSING = (403, 429)
_LAYERS = {"methylation": "methylation", "genome variation": "cna"}  # by the series' type; any other is mRNA


@dataclass(frozen=True)
class Series:
    """The lines above a series matrix's table."""

    path: Path
    lines: list[list[str]]

    @classmethod
    def read(cls, path: Path) -> Self:
        with readable(path), open_bytes(path) as stream:
            above = b"".join(takewhile(lambda line: not TABLE_MARK.match(line), stream))
        # A note may hold a bare carriage return, which ends no line.
        lines = decode(above, path)[0].replace("\r", " ").split("\n")
        return cls(path, [[cell.strip(' "') for cell in line.split("\t")] for line in lines])

    def cells(self, key: str) -> list[str]:
        return next(([cell for cell in cells if cell] for name, *cells in self.lines if name == f"!{key}"), [])

    @property
    def platform(self) -> str:
        return next(iter(self.cells("Sample_platform_id") + self.cells("Series_platform_id")), "")

    @property
    def has_values(self) -> bool:
        """An RNA-seq series has none."""
        return set(self.cells("Sample_data_row_count")) != {"0"}

    @property
    def layer(self) -> str:
        kinds = " ".join(cells[1] for cells in self.lines if cells[0] == "!Series_type").lower()
        return next((layer for words, layer in _LAYERS.items() if words in kinds and "expression" not in kinds), "mrna")

    def sheet(self) -> Sheet:
        """The samples' ids and characteristics, as a clinical table."""
        size = len(self.cells("Sample_geo_accession"))
        wanted = r"!Sample_(geo_accession|title|(source_name|characteristics)_ch\d)"
        lines = [[name, *cells, *[""] * size][: size + 1] for name, *cells in self.lines if re.fullmatch(wanted, name)]
        if not size:
            raise NetprogError(f"{self.path} has no line !Sample_geo_accession: download it again.")
        # In a two-colour series, one channel has the same reference for all, and the other has the patient.
        varied = {cells[0][-3:] for cells in lines if len(set(cells[1:])) > 1} & {"ch1", "ch2"} or {"ch1"}
        lines = [cells for cells in lines if cells[0][-3:] in varied or not re.search(r"_ch\d$", cells[0])]
        rows = pd.DataFrame([cells[1:] for cells in lines], [cells[0].removeprefix("!Sample_") for cells in lines]).T
        return Sheet(self.path, tidy(rows.map(clean).replace("", None).astype("str"), self.path))


def find_series(matrices: list[Path], beside: list[Path], asked: Sequence[str], intake: Intake) -> dict[str, Path]:
    """The series, and the files for its values. `beside` has the files that lie with it."""
    series = _one_platform(matrices, asked, intake)
    if not series.has_values:
        counts = only_match(beside, r".*raw_counts.*NCBI.*")
        return {"series": series.path} | ({"mrna": counts} if counts else {})
    paths = {"series": series.path, series.layer: series.path}
    if platforms := [
        path for path in beside if re.match(rf"{series.platform or 'GPL[0-9]+'}\D", path.name, re.IGNORECASE)
    ]:
        return paths | {"probe_map": platforms[0]}
    first_ids = [cells[0] for cells in Table(series.path).head[1:] if cells]
    if any(re.fullmatch(rf"\d+|{synonyms.PROBE}", name) for name in first_ids) and not only_match(beside, PROBE_MAP):
        raise NetprogError(
            f"{series.path} holds probes, not genes: put its platform beside it as {series.platform}.txt, "
            f"from {_platform_table(series.platform).urls[0]}"
        )
    return paths


def _one_platform(matrices: list[Path], asked: Sequence[str], intake: Intake) -> Series:
    """Never several: they are different scales, or the halves of one chip, whose patients would count twice."""
    series = {path: Series.read(path) for path in matrices}
    sizes = {path: len(series[path].cells("Sample_geo_accession")) for path in matrices}
    largest_first = sorted(
        matrices, key=lambda path: (series[path].layer != "mrna", -sizes[path], len(path.name), path.name)
    )
    return series[one_profile({path: f"{sizes[path]} samples" for path in largest_first}, asked, intake)]


def _folder_of(accession: str) -> str:
    return f"{re.sub(r'[0-9]{1,3}$', 'nnn', accession)}/{accession}"


def _platform_table(platform: str) -> Remote:
    return Remote(f"{platform}.txt", [f"{_WWW}/query/acc.cgi?targ=self&acc={platform}&form=text&view=full"])


def download_geo(accession: str, asked: Sequence[str], downloads: Downloads) -> Path:
    """A folder with the series' matrices, and the platform or the counts of the one that will be read."""
    address, quiet = f"{_FTP}/series/{_folder_of(accession)}/matrix/", Intake()
    (listing,) = downloads.fetch(accession, [Remote(".listing.html", [address], passing=_PASSING)], quiet).values()
    names = sorted(set(re.findall(rf"{accession}(?:-GPL\d+)?_series_matrix\.txt\.gz", listing.read_text("latin-1"))))
    if not names:
        listing.unlink()
        raise NetprogError(f"{address} lists no series matrix: check the accession, or try again later.")
    matrices = downloads.fetch(accession, [Remote(name, [address + name], passing=_PASSING) for name in names], quiet)
    series = _one_platform(list(matrices.values()), asked, quiet)
    if series.has_values:
        name = f"{series.platform}.annot.gz"
        annotation = Remote(
            name, [f"{_FTP}/platforms/{_folder_of(series.platform)}/annot/{name}"], optional=True, passing=_PASSING
        )
        if not downloads.fetch(accession, [annotation], quiet):
            downloads.fetch(accession, [_platform_table(series.platform)], quiet)
    else:
        name = f"{accession}_raw_counts_GRCh38.p13_NCBI.tsv.gz"
        url = f"{_WWW}/download/?type=rnaseq_counts&acc={accession}&format=file&file={name}"
        downloads.fetch(accession, [Remote(name, [url], optional=True)], quiet)
    return downloads.folder(accession)
