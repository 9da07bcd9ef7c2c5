"""Recognising the patients that a prior learnt from, without storing who they are."""

from hashlib import sha256

import numpy as np
import pandas as pd

from netprog.core.cohorts import own_ids
from netprog.core.errors import NetprogError, examples
from netprog.core.features import layer_of, layers_of
from netprog.core.ids import id_key, patient_name

_TOP = 20


def _digest(content: bytes) -> int:
    return int.from_bytes(sha256(content).digest()[:8], signed=True)


def fingerprints(X: pd.DataFrame) -> np.ndarray:
    """Patients x 2: hashes of the id and of the highest mRNA values, which survive renaming. 0 is neither."""
    prints = np.zeros((len(X), 2), np.int64)
    prints[:, 0] = [_digest(id_key(patient_name(patient)).encode()) for patient in own_ids(X.index)]
    for row, values in enumerate(layer_of(X, "mrna").to_numpy() if "mrna" in layers_of(X) else ()):
        highest = np.sort(values[~np.isnan(values)])[-_TOP:]
        if len(np.unique(highest)) > _TOP / 2:
            prints[row, 1] = _digest(highest.tobytes())
    return prints


def refuse_known(X: pd.DataFrame, barred: np.ndarray | None) -> None:
    if barred is not None and (known := np.isin(fingerprints(X), barred).any(axis=1)).any():
        raise NetprogError(
            f"The prior was learnt from {known.sum()} of these patients ({examples(X.index[known])}), which would "
            "flatter the result: take their cohort out of `prior`, or rename them if they only share ids."
        )
