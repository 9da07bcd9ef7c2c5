"""The command that builds an atlas."""

import logging
from collections.abc import Mapping
from itertools import chain
from pathlib import Path

from netprog.core.errors import NetprogError
from netprog.core.gene_names import GeneNames
from netprog.core.study import OMICS, Study
from netprog.models.atlas.atlas import load_atlas
from netprog.models.atlas.build import AtlasEntry, build_atlas
from netprog.models.atlas.manifest import read_manifest
from netprog.models.files import save
from netprog.project.parameters import complete
from netprog.reading.files import listed_sources
from netprog.reading.find import find_study
from netprog.reading.load import study_from
from netprog.reading.options import IntakeOptions
from netprog.reading.raw import open_study
from netprog.reading.reference import find_reference, read_gene_names
from netprog.reading.sources.download import Downloads
from netprog.storage.sources import NO_ATLAS


def write_atlas(parameters: Mapping[str, object], cohorts: Path | None, data: Path | None, onto: str, out: str) -> str:
    """Returns what to tell the user."""
    given = complete(parameters)
    if not (cohorts or (given["study"] and given["cancer"])) or (given["study"] and not given["cancer"]):
        raise NetprogError("Say what to add: give --study with --cancer, or a table as --cohorts.")
    base = None if onto.lower() == NO_ATLAS else load_atlas(onto)
    names = base.gene_names if base else GeneNames()
    if given["reference"]:
        names = read_gene_names(find_reference(given["reference"]))
    options = IntakeOptions(**given["intake"] | {"covariates": []})
    downloads = Downloads(**given["downloads"] | {"layers": ["mrna"]})

    def read(source: str) -> Study:
        files = find_study(source, options.profiles, downloads).without(OMICS[1:])
        return study_from(open_study(files), names, options)

    logging.basicConfig(format="%(message)s")
    logging.getLogger("netprog").setLevel(logging.INFO)
    listed = read_manifest(cohorts, data or cohorts.parent, names, read) if cohorts else ()
    named = (AtlasEntry(given["cancer"], read(source)) for source in listed_sources(given["study"]))
    atlas = build_atlas(chain(listed, named), base)
    save(atlas, out)
    told = f"Wrote {out}: {len(atlas.names)} cohorts, {atlas.cohorts['patients'].sum()} patients. Use it with --atlas."
    if atlas.patient_level:
        told += "\nIt is PATIENT-LEVEL: it holds a sketch of each of your patients, so keep it as you keep their data."
    return told
