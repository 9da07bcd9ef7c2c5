"""Downloading TCGA cohorts and the reference files into a cache. Only requests for public files leave the machine."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import Field

from netprog.core.errors import NetprogError
from netprog.core.parameters import Listed, Section
from netprog.core.progress import track
from netprog.core.study import OMICS, Layer
from netprog.reading.files import Files, find_study

TCGA_CODES = """ACC BLCA BRCA CESC CHOL COAD DLBC ESCA GBM HNSC KICH KIRC KIRP LAML LGG LIHC LUAD LUSC MESO OV PAAD
    PCPG PRAD READ SARC SKCM STAD TGCT THCA THYM UCEC UCS UVM""".split()  # noqa: SIM905
_XENA = ["https://tcga.xenahubs.net/download/", "https://tcga-xena-hub.s3.us-east-1.amazonaws.com/download/"]
_LAYERS = {
    "mrna": {"mrna.tsv.gz": "TCGA.{}.sampleMap%2FHiSeqV2.gz"},
    "cna": {"cna.tsv.gz": "TCGA.{}.sampleMap%2FGistic2_CopyNumber_Gistic2_all_data_by_genes.gz"},
    "methylation": {
        "methylation.tsv.gz": "TCGA.{}.sampleMap%2FHumanMethylation450.gz",
        "probemap.tsv": "probeMap%2FilluminaMethyl450_hg19_GPL16304_TCGAlegacy",
    },
    "mutation": {"mutations.tsv.gz": "mc3_gene_level%2F{}_mc3_gene_level.txt.gz"},
}
_CHUNK_BYTES, _TIMEOUT_SECONDS = 1 << 20, (10, 60)


@dataclass(frozen=True)
class Remote:
    name: str
    urls: list[str]
    sha256: str | None = None


CLINICAL_DATA_RESOURCE = Remote(
    "clinical.xlsx", ["https://api.gdc.cancer.gov/data/1b5f413e-a8d1-4d10-92eb-7c4ae739ed81"]
)
REFERENCE = [
    Remote(
        "FIsInGene_04142025_with_annotations.txt.zip",
        ["https://reactome.org/download/tools/ReactomeFIs/FIsInGene_04142025_with_annotations.txt.zip"],
        "e5c373e3baff9764c07edb36c1adc8b714a3e1b44dfe6f8892bafaeb05fb2335",
    ),
    Remote(
        "ReactomePathways.gmt.zip",
        ["https://download.reactome.org/97/ReactomePathways.gmt.zip"],
        "8c1dbc8578431da5d2d5118262718c60b553a9be3398e93658daa069e4a9afd4",
    ),
    Remote(
        "hgnc_complete_set.tsv",
        [
            "https://storage.googleapis.com/public-download-files/hgnc/archive/archive/quarterly/tsv/"
            "hgnc_complete_set_2025-10-07.tsv"
        ],
        "30c2a235934e0f2ec579cb5a7158b8df0091a6674793341d08b8ea9e42e797e5",
    ),
    Remote("IntOGen-Drivers.zip", ["https://www.intogen.org/download?file=IntOGen-Drivers-20240920.zip"]),
]


class _Refused(Exception):
    """The server's answer will not change on another try. Not a ValueError, which pooch would retry."""


def is_tcga_code(name: str) -> bool:
    return name.upper().removeprefix("TCGA-") in TCGA_CODES


class Downloads(Section):
    cache: str | None = Field(None, description="The folder for downloads; by default your user cache.")
    mirror: str | None = Field(None, description="With one, https://host/path is fetched from <mirror>/host/path.")
    layers: Annotated[list[Layer], Listed] = Field(list(OMICS), min_length=1, description="The layers to download.")
    retries: int = Field(2, ge=0, description="Further tries after a failed download.")

    def study(self, cancer: str, layers: Sequence[str] | None = None) -> Files:
        """The files of this TCGA cohort."""
        if not is_tcga_code(cancer):
            raise NetprogError(
                f"{cancer!r} is not a TCGA cohort: set `study`, or `cancer` to one of {' '.join(TCGA_CODES)}."
            )
        code, layers = cancer.upper().removeprefix("TCGA-"), layers or self.layers
        remotes = [
            Remote(name, [host + path.format(code) for host in _XENA])
            for layer in layers
            for name, path in _LAYERS[layer].items()
        ]
        found = find_study(self._fetch(code, [*remotes, CLINICAL_DATA_RESOURCE]))
        # The cache may hold more layers, from other runs.
        return found.without({*OMICS} - {*layers})

    def reference(self) -> Path:
        return self._fetch("reference", REFERENCE)

    def _fetch(self, folder_name: str, remotes: list[Remote]) -> Path:
        import pooch

        pooch.get_logger().setLevel("ERROR")
        folder = Path(self.cache or pooch.os_cache("netprog")).expanduser() / folder_name
        for remote in remotes:
            causes = []
            for url in remote.urls:
                address = re.sub(r"^https://", f"{self.mirror.rstrip('/')}/", url) if self.mirror else url
                store = pooch.Pooch(folder, "", {remote.name: remote.sha256}, {remote.name: address}, self.retries)
                try:
                    # pooch moves a download into place only after `_download` and the checksum accept it.
                    store.fetch(remote.name, downloader=partial(_download, remote.name))
                    break
                except (_Refused, ValueError, OSError) as error:
                    causes.append(_cause(error))
            else:
                wanted = [other for other in remotes if other is remote or not (folder / other.name).exists()]
                raise NetprogError(
                    f"{remote.name} could not be downloaded ({causes[0]}). Try again, leave a layer out with "
                    "`downloads.layers`, or fetch these files elsewhere and put them in place:\n"
                    + "\n".join(f"  {other.urls[0]}\n    as {folder / other.name}" for other in wanted)
                )
        return folder


def _cause(error: Exception) -> str:
    import requests

    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return "the server cannot be reached"
    return "its checksum is wrong" if "hash of downloaded" in str(error) else str(error)


def _download(name: str, url: str, target: str, _: object) -> None:
    import requests
    import urllib3

    with requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response, Path(target).open("wb") as file:
        if not response.ok:
            temporary = response.status_code >= 500 or response.status_code == 429
            raise (ValueError if temporary else _Refused)(f"the server answered {response.status_code}")
        chunks = 1 + int(response.headers.get("Content-Length", -_CHUNK_BYTES)) // _CHUNK_BYTES
        # A .gz served with Content-Encoding must stay compressed, to match its name.
        content = response.raw.stream(_CHUNK_BYTES, decode_content=not name.endswith(".gz"))
        try:
            file.writelines(track(content, chunks, name))
        except urllib3.exceptions.HTTPError as error:
            raise ValueError("the transfer was cut short") from error
    if not _is_whole(Path(target), name):
        raise ValueError("the server sent a web page or part of the file")


def _is_whole(path: Path, name: str) -> bool:
    """Servers do not always say how long a file is, and some answer 200 with an error page."""
    if name.endswith((".zip", ".xlsx")):
        return zipfile.is_zipfile(path)
    try:
        with gzip.open(path) if name.endswith(".gz") else path.open("rb") as file:
            first = last = file.read(_CHUNK_BYTES)
            while chunk := file.read(_CHUNK_BYTES):
                last = chunk
    except (OSError, EOFError, zlib.error):
        return False
    return b"\t" in first and not first.lstrip().startswith(b"<") and (name.endswith(".gz") or last.endswith(b"\n"))
