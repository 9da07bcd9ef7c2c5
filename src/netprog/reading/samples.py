"""Which patient a sample belongs to, and which one sample stands for that patient."""

from collections.abc import Mapping

import pandas as pd

from netprog.core.ids import BARCODE, id_key, slug
from netprog.reading.intake import Intake
from netprog.reading.synonyms import SUMMARY_ROWS

_PRIMARY_CODES = (None, "01", "03", "09")  # solid tumour, and blood cancers from blood or marrow
NOT_PRIMARY = ""


def patient_of(sample: str, patients: Mapping[str, str]) -> str:
    """`patients` maps id keys to patients. Gives NOT_PRIMARY for normal tissue, recurrences and metastases."""
    key = id_key(sample)
    if barcode := BARCODE.fullmatch(key):
        return patients.get(key, barcode[1]) if barcode[2] in _PRIMARY_CODES else NOT_PRIMARY
    return patients.get(key, sample)


def one_sample_each(samples: pd.Index, patients: Mapping[str, str], source: str, intake: Intake) -> pd.Series:
    """For each patient, the position of their primary tumour whose id sorts first."""
    chosen: dict[str, int] = {}
    for key, position, sample in sorted((id_key(sample), at, sample) for at, sample in enumerate(samples)):
        patient = patient_of(sample, patients)
        if not key or slug(sample) in SUMMARY_ROWS:
            intake.note(source, "sample", [sample], "dropped", "not a sample")
        elif patient == NOT_PRIMARY:
            intake.note(source, "sample", [sample], "dropped", "not a primary tumour")
        elif chosen.setdefault(patient, position) != position:
            intake.note(source, "sample", [sample], "dropped", "repeat sample of a patient")
    return pd.Series(chosen, dtype=int)
