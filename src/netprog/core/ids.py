"""Ids of patients and samples, as R, spreadsheets and TCGA spell them."""

import re
import unicodedata
from functools import lru_cache

_GDC_TABLES = "demographic|diagnoses|follow_ups|samples"


BARCODE = re.compile(r"(TCGA-\w\w-\w{4})(?:-(\d\d)[A-Z]?(?:-.*)?|-\d)?")


@lru_cache(maxsize=1 << 16)
def slug(text: str) -> str:
    """Lower case with underscores, less the table name that GDC adds to a field."""
    text = re.sub(rf"^({_GDC_TABLES})\.|\.({_GDC_TABLES})$", "", unicodedata.normalize("NFKC", text).lower())
    return re.sub(r"[\W_]+", "_", text).strip("_")


@lru_cache(maxsize=1 << 16)
def id_key(name: str) -> str:
    """An id without what R and spreadsheets change: case, punctuation, a leading X, leading zeros."""
    key = slug(re.sub(r"^(\d+)\.0$", r"\1", name)).upper().replace("_", "-")
    return re.sub(r"^0+(?=\d+$)", "", re.sub(r"^X(?=\d)", "", key))


def is_barcode(name: str) -> bool:
    return bool(BARCODE.fullmatch(id_key(name)))


def patient_name(name: str) -> str:
    """A TCGA barcode's first 12 characters; any other id as it is."""
    barcode = BARCODE.fullmatch(id_key(name))
    return barcode[1] if barcode else name


def claim_name(name: str, taken: set[str]) -> str:
    """The name, or the name with the first number that is free."""
    free = next(option for option in (name, *(f"{name}_{n}" for n in range(2, len(taken) + 3))) if option not in taken)
    taken.add(free)
    return free
