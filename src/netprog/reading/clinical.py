"""The clinical tables: who the patients are, their samples, outcomes and covariates."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from netprog.core.ids import id_key, is_barcode, patient_name, slug
from netprog.reading import synonyms
from netprog.reading.cells import NUMBER, by_value
from netprog.reading.column_names import is_clinical
from netprog.reading.covariates import read_covariates, those_at_hand
from netprog.reading.intake import Intake
from netprog.reading.options import IntakeOptions
from netprog.reading.outcomes import read_outcomes
from netprog.reading.sample_types import stated_types
from netprog.reading.sheets import Sheet


@dataclass(frozen=True)
class Clinical:
    patients: dict[str, str] = field(default_factory=dict)  # the patient for each known id key
    sample_types: dict[str, str] = field(default_factory=dict)  # by id key, where a table states one
    covariates: pd.DataFrame = field(default_factory=pd.DataFrame)
    outcomes: pd.DataFrame | None = None
    endpoint: str | None = None


def interpret_clinical(
    sheets: Mapping[str, Sheet], options: IntakeOptions, required: bool, intake: Intake, in_omics: Collection[str] = ()
) -> Clinical:
    """From `clinical`, with the `samples` and `follow_up` tables where a source splits it up.

    `in_omics` has the id keys that the matrices use, by which a column of ids under an unusual name is found.
    """
    patients: dict[str, str] = {}
    types: dict[str, str] = {}
    indexed = {}
    for role in (role for role in ("samples", "clinical", "follow_up") if role in sheets):
        indexed[role], id_columns = by_patient(sheets[role], patients, in_omics)
        types = stated_types(indexed[role].rows, id_columns) | types
    if "clinical" not in indexed:
        return Clinical(patients, types)

    sheet = _without_other_cancers(indexed["clinical"])
    if "samples" in indexed:
        samples = indexed["samples"].rows.rename(index=lambda name: patients[id_key(name)])
        sheet = _joined(sheet, samples.drop(columns=sheet.rows.columns, errors="ignore").groupby(level=0).first())
    if visits := indexed.get("follow_up"):
        for column in visits.find(synonyms.DAYS_TO_CONTACT):
            latest = visits.numbers(column).groupby(level=0).max().dropna()
            sheet = _joined(sheet, latest.astype("str").to_frame(column))

    outcomes = read_outcomes(sheet, options, required)
    wanted = options.covariates if required else those_at_hand(sheet, options.covariates)
    covariates = read_covariates(sheet, wanted, outcomes.columns if outcomes else [], intake)
    if outcomes is None:
        return Clinical(patients, types, covariates)
    intake.note(sheet.path.name, "outcome", [outcomes.endpoint], "read", outcomes.description)
    return Clinical(patients, types, covariates, outcomes.table, outcomes.endpoint)


def _joined(sheet: Sheet, extra: pd.DataFrame) -> Sheet:
    return replace(sheet, rows=sheet.rows.drop(columns=extra.columns, errors="ignore").join(extra))


def _without_other_cancers(sheet: Sheet) -> Sheet:
    """GDC also has rows for a patient's earlier and later cancers. What they say of the diagnosis is left out."""
    rows = sheet.rows.copy()
    for flag in sheet.find(["diagnosis_is_primary_disease"]):
        about_it = [column for column in rows.columns if re.search("stage|grade|age_at_diagnosis", slug(column))]
        rows.loc[(rows[flag].str.lower() == "false").to_numpy(), about_it] = None
    return replace(sheet, rows=rows)


def by_patient(sheet: Sheet, patients: dict[str, str], in_omics: Collection[str] = ()) -> tuple[Sheet, list[str]]:
    """The sheet indexed by patient, and its columns of sample ids. Every id in it is added to `patients`."""
    patient_column, sample_columns = _id_columns(sheet, in_omics)
    ids = sheet.rows[patient_column]
    rows = sheet.rows[ids.notna() & ~by_value(ids, slug).isin([*synonyms.SUMMARY_ROWS, slug(patient_column)])]
    owners = [patients.setdefault(id_key(name), name) for name in map(patient_name, rows[patient_column])]
    rows = rows.set_axis(pd.Index(owners, dtype="str"))
    for column in reversed(sample_columns):
        patients |= {id_key(sample): owner for owner, sample in rows[column].dropna().items()}
    return replace(sheet, rows=rows), sample_columns


def _id_columns(sheet: Sheet, in_omics: Collection[str]) -> tuple[str, list[str]]:
    rows = sheet.rows
    for_patients, for_samples = (
        [column for name in names for column in rows.columns if slug(column) == name and rows[column].notna().any()]
        for names in (synonyms.PATIENT, synonyms.SAMPLE)
    )
    named = for_patients + for_samples or [rows.columns[0]]
    # A barcode is a whole id. Beside it, Xena's `patient_id` is only the last four characters.
    patient = next((column for column in named if all(map(is_barcode, rows[column].dropna().head(20)))), named[0])

    def found_in_omics(column: str) -> bool:
        return any(id_key(patient_name(name)) in in_omics or id_key(name) in in_omics for name in rows[column].dropna())

    samples = for_samples + [column for column in sheet.find(synonyms.SAMPLE_TITLE) if rows[column].is_unique]
    if in_omics and not any(map(found_in_omics, [patient, *samples])):
        unique = (column for column in rows.columns if rows[column].dropna().is_unique and not is_clinical(column))
        samples += [
            column
            for column in unique
            if not rows[column].dropna().str.fullmatch(NUMBER).all() and found_in_omics(column)
        ]
    # An id that several patients share, such as the 1 of everyone's first sample, stands for nobody.
    owners = rows[patient].map(patient_name, na_action="ignore")
    return patient, [column for column in samples if owners.groupby(rows[column]).nunique().max() <= 1] or [patient]
