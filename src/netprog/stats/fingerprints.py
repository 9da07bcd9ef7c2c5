"""Recognising a patient by their own values, without storing those or who they are."""

from hashlib import sha256

import numpy as np
import pandas as pd

from netprog.core.cohorts import own_ids
from netprog.core.features import layer_of, layers_of
from netprog.core.ids import id_key, patient_name

_TOP = 20
_CONTINUOUS = ("mrna", "cna", "methylation")


def _digest(content: bytes) -> int:
    return int.from_bytes(sha256(content).digest()[:8], signed=True)


def fingerprints(X: pd.DataFrame) -> np.ndarray:
    """Patients x layers: a hash of the highest values. It is 0 where quantile normalising or ties made them alike."""
    prints = np.zeros((len(X), len(_CONTINUOUS)), np.int64)
    for column, layer in enumerate(_CONTINUOUS):
        for row, values in enumerate(layer_of(X, layer).to_numpy() if layer in layers_of(X) else ()):
            seen = values[~np.isnan(values)]
            highest = np.sort(np.partition(seen, -_TOP)[-_TOP:] if len(seen) > _TOP else seen)
            if len(np.unique(highest)) > _TOP / 2:
                prints[row, column] = _digest(highest.tobytes())
        prints[pd.Index(prints[:, column]).duplicated(keep=False), column] = 0
    return prints


def id_hashes(patients: pd.Index) -> np.ndarray:
    """Only to be looked up: formats 1 and 2 stored these, but ids can be guessed back from them."""
    return np.array([_digest(id_key(patient_name(patient)).encode()) for patient in own_ids(patients)], np.int64)
