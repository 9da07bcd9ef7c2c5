"""Opening a study's files, and then making sense of each."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from netprog.core.errors import NetprogError
from netprog.core.gene_names import GeneNames
from netprog.core.ids import id_key, is_barcode, slug
from netprog.core.parallel import side_by_side
from netprog.core.study import OMICS, RawStudy
from netprog.reading.clinical import by_patient, interpret_clinical
from netprog.reading.column_names import NAMED_AS_CLINICAL, is_clinical
from netprog.reading.files import Files
from netprog.reading.intake import Intake
from netprog.reading.layout import Recogniser
from netprog.reading.leaks import without_clinical_rows
from netprog.reading.matrices import read_matrix
from netprog.reading.mutations import as_indicators, read_variants
from netprog.reading.options import IntakeOptions
from netprog.reading.orientation import genes_by_samples
from netprog.reading.panels import on_panels, read_panels
from netprog.reading.probes import read_probe_map
from netprog.reading.sample_types import stated_types
from netprog.reading.sheets import Sheet, read_sheet
from netprog.reading.sources.gdc import read_counts, read_sample_sheet
from netprog.reading.sources.geo import Series
from netprog.reading.sources.xena import joined_platforms
from netprog.reading.streams import read_key_values, read_lines
from netprog.reading.synonyms import PATIENT, SAMPLE, WHOLE_EXOME


@dataclass(frozen=True)
class StudyTables:
    """What a study's files hold, as they lay it out."""

    name: str
    sources: dict[str, str]  # the file behind each role
    sheets: dict[str, Sheet]
    matrices: dict[str, pd.DataFrame]
    words: list[pd.DataFrame]  # what the matrices say of their samples
    probe_map: pd.Series | None
    targeted: bool
    notes: Intake
    simulated: bool


def open_study(files: Files) -> StudyTables:
    """All the reading from disk that a study needs. It depends on no parameter and no reference file."""
    intake, paths = Intake(files.notes.rows), files.paths
    sheets = _read_sheets(paths)
    patients: dict[str, str] = {}
    for sheet in sheets.values():
        by_patient(sheet, patients)
    is_sample = _sample_recogniser(patients)
    probe_map = read_probe_map(paths["probe_map"]) if "probe_map" in paths else None
    # Ensembl ids are left for HGNC's table, whose symbols are newer than a probe map's.
    streamed = None if probe_map is None or probe_map.index[:50].str.startswith("ENSG").any() else probe_map
    panel_of, genes_of = read_panels(files, sheets.values()) if "mutation" in paths else ({}, {})

    def read(role: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        path = paths[role]
        if role == "mrna" and files.parts:
            return read_counts(files.parts), pd.DataFrame()
        if role == "mutation" and (variants := read_variants(path, intake, _sequenced(paths))) is not None:
            return on_panels(variants, panel_of, genes_of, path.name, intake) if panel_of else variants, pd.DataFrame()
        matrix, words = read_matrix(path, intake, is_sample, streamed, only_sample=files.name)
        return as_indicators(matrix, path) if role == "mutation" else matrix, words

    content = side_by_side(read, [role for role in (*OMICS, "mrna:more") if role in paths])
    matrices = {role: matrix for role, (matrix, _) in content.items()}
    words = [table for _, table in content.values() if table.shape[1] > 1]
    if "mrna:more" in matrices:
        matrices["mrna"] = joined_platforms(
            matrices["mrna"], matrices.pop("mrna:more"), paths["mrna:more"].name, intake
        )
    if (
        "clinical" not in sheets
        and "mrna" in matrices
        and (own := _outcomes_within(paths["mrna"], *content["mrna"], intake))
    ):
        sheets["clinical"] = own
    sources = {role: path.name for role, path in paths.items()} | {
        role: sheet.path.name for role, sheet in sheets.items()
    }
    targeted = bool(set(panel_of.values()) - set(WHOLE_EXOME))
    return StudyTables(files.name, sources, sheets, matrices, words, probe_map, targeted, intake, files.simulated)


def _read_sheets(paths: Mapping[str, Path]) -> dict[str, Sheet]:
    sheets: dict[str, Sheet] = {}
    for role in ("clinical", "samples", "follow_up"):
        if role in paths and paths[role] != paths.get("mrna"):
            sheets[role] = read_sheet(paths[role])
    if "sample_sheet" in paths:
        sheets["samples"] = read_sample_sheet(paths["sample_sheet"])
    if "series" in paths:
        sheets.setdefault("samples" if "clinical" in sheets else "clinical", Series.read(paths["series"]).sheet())
    return sheets


def _outcomes_within(path: Path, matrix: pd.DataFrame, words: pd.DataFrame, intake: Intake) -> Sheet | None:
    """The clinical table of a study that is one file, with its outcomes in columns or in rows."""
    if intake.has(path.name, NAMED_AS_CLINICAL):
        return read_sheet(path)
    rows = matrix[[is_clinical(name) for name in matrix.index.tolist()]]
    if rows.empty:
        return None
    table = rows.T.astype("str").reset_index(names="sample")
    return Sheet(path, table.merge(words, "left", "sample") if words.shape[1] > 1 else table)


def _sequenced(paths: Mapping[str, Path]) -> list[str]:
    """From cBioPortal's case list, or from a plain list of ids."""
    if "sequenced" not in paths:
        return []
    listed = read_key_values(paths["sequenced"]).get("case_list_ids", "").split()
    return listed or [
        line.strip(' ",;\t')
        for line in read_lines(paths["sequenced"])
        if line.strip() and slug(line) not in SAMPLE + PATIENT
    ]


def _sample_recogniser(id_keys: Collection[str]) -> Recogniser:
    return lambda name: id_key(name) in id_keys or is_barcode(name)


def interpret_study(
    tables: StudyTables, names: GeneNames, options: IntakeOptions, need_outcomes: bool = True
) -> RawStudy:
    intake = Intake(tables.notes.rows)
    if need_outcomes and "clinical" not in tables.sheets:
        raise NetprogError(
            f"The study {tables.name} has no outcomes: give a folder with clinical.tsv beside the omics, or one table "
            "that has columns such as time_days and event beside the genes."
        )
    either_axis = {id_key(name) for matrix in tables.matrices.values() for axis in matrix.axes for name in axis[:200]}
    clinical = interpret_clinical(tables.sheets, options, need_outcomes, intake, either_axis)
    types: dict[str, str] = {}
    for words in tables.words:
        types |= stated_types(words, ["sample"])
    probe_map = tables.probe_map
    if probe_map is not None and any(
        names.knows(name.partition(".")[0]) for name in probe_map.index[:50] if name.startswith("ENSG")
    ):
        probe_map = None
    is_sample = _sample_recogniser(clinical.patients)

    layers = {}
    for layer, matrix in tables.matrices.items():
        source = tables.sources[layer]
        beside_outcomes = intake.has(source, NAMED_AS_CLINICAL)
        matrix = genes_by_samples(matrix, names.knows, is_sample, probe_map, source, intake)
        layers[layer] = without_clinical_rows(matrix, names, options, beside_outcomes, source, intake)
    return RawStudy(
        tables.name, layers, tables.sources, clinical.patients, clinical.covariates, clinical.outcomes,
        clinical.endpoint, intake.table(), tables.simulated, types | clinical.sample_types, tables.targeted,
    )  # fmt: skip
