"""The clinical table: who the patients are, their outcomes and their covariates."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from netprog.core.errors import NetprogError
from netprog.core.ids import id_key, patient_name, slug
from netprog.reading import synonyms
from netprog.reading.cells import by_value
from netprog.reading.covariates import read_covariates
from netprog.reading.intake import Intake
from netprog.reading.options import IntakeOptions
from netprog.reading.outcomes import Sheet, is_outcome_column, read_outcomes
from netprog.reading.samples import NOT_PRIMARY
from netprog.reading.synonyms import positions
from netprog.reading.tables import Table

_KNOWN = [*synonyms.PATIENT, *synonyms.SAMPLE, *(name for names in synonyms.COVARIATES.values() for name in names)]


@dataclass(frozen=True)
class Clinical:
    patients: dict[str, str] = field(default_factory=dict)  # the patient for each known id key
    covariates: pd.DataFrame = field(default_factory=pd.DataFrame)
    outcomes: pd.DataFrame | None = None
    endpoint: str | None = None


def interpret_clinical(sheets: Mapping[str, Sheet], options: IntakeOptions, required: bool, intake: Intake) -> Clinical:
    """Read `clinical`, with the `samples` and `follow_up` tables where a source splits it up."""
    sheet, patients = by_patient(sheets["clinical"], {})
    if "samples" in sheets:
        samples, patients = by_patient(sheets["samples"], patients)
        sheet = _joined(sheet, samples.rows.drop(columns=sheet.rows.columns, errors="ignore").groupby(level=0).first())
    if "follow_up" in sheets:
        visits, _ = by_patient(sheets["follow_up"], patients)
        for column in visits.find(synonyms.DAYS_TO_CONTACT):
            latest = visits.numbers(column).groupby(level=0).max().dropna()
            sheet = _joined(sheet, latest.astype("str").to_frame(column))
    for column in sheet.find(["diagnosis_is_primary_disease"]):  # GDC also lists earlier and later cancers
        order = (sheet.rows[column].str.lower() == "false").to_numpy().argsort(kind="stable")
        sheet = replace(sheet, rows=sheet.rows.iloc[order])

    outcomes = read_outcomes(sheet, options, required)
    covariates = read_covariates(sheet, options.covariates, outcomes.columns if outcomes else [], intake)
    if outcomes is None:
        return Clinical(patients, covariates)
    intake.note(sheet.path.name, "outcome", [outcomes.endpoint], "read", outcomes.description)
    return Clinical(patients, covariates, outcomes.table, outcomes.endpoint)


def _joined(sheet: Sheet, extra: pd.DataFrame) -> Sheet:
    return replace(sheet, rows=sheet.rows.drop(columns=extra.columns, errors="ignore").join(extra))


def read_sheet(path: Path) -> Sheet:
    table = Table(path)

    def familiar(header: list[str]) -> int:
        return len({slug(name) for name in header[:500] if slug(name) in _KNOWN or is_outcome_column(name)})

    width = max(sum(map(bool, cells)) for cells in table.head)
    row = table.find_header(lambda header: familiar(header) >= 2 and len(header) >= width - 1)
    row = table.find_header(lambda header: sum(map(bool, header)) >= max(2, width - 1)) if row is None else row
    if row is None:
        raise NetprogError(f"{path} has no header: name its columns, such as patient, time_days and event.")
    rows = table.text(row)
    for name in rows.columns[rows.columns.duplicated()].unique():
        if is_outcome_column(name) and len(rows[name].T.drop_duplicates()) > 1:
            raise NetprogError(f"{path} has two different columns called {name!r}: rename or remove one.")
    return Sheet(path, rows.loc[:, ~rows.columns.duplicated()], table.separator == ";")


def by_patient(sheet: Sheet, known: Mapping[str, str]) -> tuple[Sheet, dict[str, str]]:
    """The sheet indexed by patient, and the patient for each id key in it or in `known`."""
    rows = sheet.rows
    patient_at, sample_at = positions(rows.columns, synonyms.PATIENT)[:1], positions(rows.columns, synonyms.SAMPLE)
    ids = rows.iloc[:, (patient_at or sample_at or [0])[0]]
    rows = rows[ids.notna() & ~by_value(ids, slug).isin([*synonyms.SUMMARY_ROWS, slug(ids.name)])]
    patients = dict(known)
    names = [patients.setdefault(id_key(name), name) for name in map(patient_name, ids[rows.index])]
    owners = pd.Series(names, rows.index, dtype="str")
    for at in positions(rows.columns, synonyms.SAMPLE_TYPE):
        owners = owners.mask(rows.iloc[:, at].str.contains(synonyms.NOT_PRIMARY, case=False), NOT_PRIMARY)
    for at in sample_at or (patient_at or [0]):
        pairs = pd.concat([rows.iloc[:, at], owners], axis=1).dropna().to_numpy()
        # Where one id has several rows, a primary tumour among them wins.
        patients |= {id_key(sample): owner for sample, owner in sorted(pairs, key=lambda pair: pair[1])}
    return replace(sheet, rows=rows.set_axis(pd.Index(names, dtype="str"))), patients
