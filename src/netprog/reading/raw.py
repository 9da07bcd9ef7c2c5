"""Opening a study's files, and then making sense of each."""

from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd

from netprog.core.errors import NetprogError
from netprog.core.gene_names import GeneNames
from netprog.core.ids import id_key, is_barcode
from netprog.core.parallel import side_by_side
from netprog.core.study import OMICS, RawStudy
from netprog.reading.clinical import Clinical, by_patient, interpret_clinical, read_sheet
from netprog.reading.files import Files, read_key_values
from netprog.reading.intake import Intake
from netprog.reading.matrices import Recogniser, read_matrix
from netprog.reading.mutations import as_indicators, read_variants
from netprog.reading.options import IntakeOptions
from netprog.reading.orientation import genes_by_samples
from netprog.reading.outcomes import Sheet
from netprog.reading.probes import read_probe_map


@dataclass(frozen=True)
class StudyTables:
    """What a study's files hold, as they lay it out."""

    name: str
    sources: dict[str, str]  # the file behind each role
    sheets: dict[str, Sheet]
    matrices: dict[str, pd.DataFrame]
    probe_map: pd.Series | None
    notes: Intake
    simulated: bool


def open_study(files: Files) -> StudyTables:
    """All the reading from disk that a study needs. It depends on no parameter and no reference file."""
    intake, paths = Intake(), files.paths
    sheets: dict[str, Sheet] = {
        role: read_sheet(paths[role]) for role in ("clinical", "samples", "follow_up") if role in paths
    }
    is_sample = _sample_recogniser({key for sheet in sheets.values() for key in by_patient(sheet, {})[1]})
    probe_map = read_probe_map(paths["probe_map"]) if "probe_map" in paths else None
    # Ensembl ids are left for HGNC's table, whose symbols are newer than a probe map's.
    streamed = None if probe_map is None or probe_map.index[:50].str.startswith("ENSG").any() else probe_map
    sequenced = read_key_values(paths["sequenced"]).get("case_list_ids", "").split() if "sequenced" in paths else []

    def read(layer: str) -> pd.DataFrame:
        path = paths[layer]
        if layer == "mutation" and (variants := read_variants(path, intake, sequenced)) is not None:
            return variants
        matrix = read_matrix(path, intake, is_sample, streamed)
        return as_indicators(matrix, path) if layer == "mutation" else matrix

    matrices = side_by_side(read, [str(layer) for layer in OMICS if layer in paths])
    sources = {role: path.name for role, path in paths.items()}
    return StudyTables(files.name, sources, sheets, matrices, probe_map, intake, files.simulated)


def _sample_recogniser(id_keys: Collection[str]) -> Recogniser:
    return lambda name: id_key(name) in id_keys or is_barcode(name)


def interpret_study(
    tables: StudyTables, names: GeneNames, options: IntakeOptions, need_outcomes: bool = True
) -> RawStudy:
    intake = Intake(tables.notes.rows)
    if need_outcomes and "clinical" not in tables.sheets:
        raise NetprogError(f"The study {tables.name} has no outcomes: add a table called clinical.tsv to its folder.")
    clinical = (
        interpret_clinical(tables.sheets, options, need_outcomes, intake) if "clinical" in tables.sheets else Clinical()
    )
    probe_map = tables.probe_map
    if probe_map is not None and any(map(names.knows, probe_map.index[:50].str.replace(r"\..*", "", regex=True))):
        probe_map = None
    is_sample = _sample_recogniser(clinical.patients)
    layers = {
        layer: genes_by_samples(matrix, names.knows, is_sample, probe_map, tables.sources[layer], intake)
        for layer, matrix in tables.matrices.items()
    }
    return RawStudy(
        tables.name, layers, tables.sources, clinical.patients, clinical.covariates, clinical.outcomes,
        clinical.endpoint, intake.table(), tables.simulated,
    )  # fmt: skip
