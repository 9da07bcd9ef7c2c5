"""The reference files that are downloaded where no folder is given."""

from dataclasses import replace

from netprog.reading.files import Files
from netprog.reading.intake import Intake
from netprog.reading.reference import find_reference
from netprog.reading.sources.download import Downloads, Remote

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
        optional=True,
    ),
    Remote(
        "hgnc_complete_set.tsv",
        [
            "https://storage.googleapis.com/public-download-files/hgnc/archive/archive/quarterly/tsv/"
            "hgnc_complete_set_2025-10-07.tsv"
        ],
        "30c2a235934e0f2ec579cb5a7158b8df0091a6674793341d08b8ea9e42e797e5",
    ),
    Remote(
        "IntOGen-Drivers.zip", ["https://www.intogen.org/download?file=IntOGen-Drivers-20240920.zip"], optional=True
    ),
]


def download_reference(downloads: Downloads) -> Files:
    notes = Intake()
    downloads.fetch("reference", REFERENCE, notes)
    return replace(find_reference(downloads.folder("reference")), notes=notes)
