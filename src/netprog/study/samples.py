"""Which patient a sample belongs to, and which one sample stands for that patient."""

import re
from collections.abc import Mapping
from functools import lru_cache

import pandas as pd

from netprog.study.intake import Intake
from netprog.study.synonyms import SUMMARY_ROWS, slug

_BARCODE = re.compile(r"(TCGA-\w\w-\w{4})(?:-(\d\d)[A-Z]?(?:-.*)?|-\d)?")
_PRIMARY_CODES = (None, "01", "03", "09")  # solid tumour, and blood cancers from blood or marrow
NOT_PRIMARY = ""


@lru_cache(maxsize=1 << 16)
def id_key(name: str) -> str:
    """An id without what R and spreadsheets change: case, punctuation, a leading X, leading zeros."""
    key = slug(re.sub(r"^(\d+)\.0$", r"\1", name)).upper().replace("_", "-")
    return re.sub(r"^0+(?=\d+$)", "", re.sub(r"^X(?=\d)", "", key))


def is_barcode(name: str) -> bool:
    return bool(_BARCODE.fullmatch(id_key(name)))


def patient_name(name: str) -> str:
    """A TCGA barcode's first 12 characters; any other id as it is."""
    barcode = _BARCODE.fullmatch(id_key(name))
    return barcode[1] if barcode else name


def patient_of(sample: str, patients: Mapping[str, str]) -> str:
    """`patients` maps id keys to patients. Gives NOT_PRIMARY for normal tissue, recurrences and metastases."""
    key = id_key(sample)
    if barcode := _BARCODE.fullmatch(key):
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
