"""The three checks that tell whether a cohort taught a column. Each covers the others' gaps."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.linalg import solve

from netprog.core.arrays import moments, take_columns, z_scores
from netprog.core.ids import id_key
from netprog.models.borrowing.signs import LEAST_PROBES, Signs, signs_of
from netprog.models.damping import leading_components
from netprog.stats.cox import LEAST_EVENTS, PartialLikelihood

_STEM = re.compile(r"TCGA-\w\w(?=-\w{4})|(?:GSM|[SED]RR)\d{2,}(?=\d\d(?!\d))")
_LEAST_FOR_PROFILES, _LEAST_FOR_OUTCOMES = 5, 10
_GENES, _PATIENTS_AT_ONCE = 2000, 1500
_RIDGE = 0.1
_MOST_LEADING, _PATIENTS_PER_LEADING = 12, 8


def id_stems(patients: pd.Index) -> set[str]:
    """The hospitals in TCGA's barcodes, and the hundreds of GEO's and SRA's numbers: they name a cohort, no patient."""
    return {found[0] for patient in patients if (found := _STEM.match(id_key(str(patient))))}


def recognised_profiles(values: np.ndarray, places: np.ndarray, known: Mapping[str, Signs]) -> dict[str, int]:
    """For each cohort that can be checked, how many of these patients it has.

    `places` has, for each of the atlas's genes, its column among `values`, or -1.
    """
    compared = {name: signs.compared(places >= 0) for name, signs in known.items()}
    columns = {name: places[known[name].probes[own]] for name, own in compared.items() if len(own) >= LEAST_PROBES}
    if len(values) < _LEAST_FOR_PROFILES or not columns:
        return {}
    needed = np.unique(np.concatenate(list(columns.values())))
    by_gene = signs_of(take_columns(values, needed)).T.copy()
    return {
        name: known[name].count(by_gene[np.searchsorted(needed, own)].T, compared[name])
        for name, own in columns.items()
    }


def outcome_traces(values: np.ndarray, places: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each column of `weights`, a z-score of its having been learnt from these patients' outcomes.

    A column is a sum of its patients' profiles, each times their residual. So regressing it on these profiles gives
    back the residuals of those who taught it. What cohorts truly share lies in the leading components, left out here.
    """
    known = np.flatnonzero(~np.isnan(y["time"]))
    if len(known) < _LEAST_FOR_OUTCOMES or y["event"][known].sum() < LEAST_EVENTS:
        return np.zeros(weights.shape[1])
    genes = np.flatnonzero(places >= 0)
    spread = moments(take_columns(values, places[genes], known[:: 1 + len(known) // 50]))[2]
    taught = np.count_nonzero(weights[genes], axis=1)
    genes = genes[np.sort(np.argsort(-spread * taught, kind="stable")[:_GENES])]

    residuals = PartialLikelihood(y[known], np.zeros(len(known))).gradient
    blocks = [
        _beyond_leading(
            z_scores(take_columns(values, places[genes], known[rows]), clip=4), residuals[rows], weights[genes]
        )
        for rows in np.array_split(np.arange(len(known)), 1 + len(known) // _PATIENTS_AT_ONCE)
    ]
    by_patient = z_scores(np.concatenate(blocks))
    correlation = by_patient[:, 0] @ by_patient[:, 1:] / len(known)
    return np.asarray(np.arctanh(correlation) * np.sqrt(len(known) - 3 - len(blocks) * _leading(len(blocks[0]))))


def _leading(patients: int) -> int:
    return min(_MOST_LEADING, patients // _PATIENTS_PER_LEADING)


def _beyond_leading(scores: np.ndarray, residuals: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """By patient: the residual, and then the coefficient in each column's ridge regression."""
    kernel = scores @ scores.T
    leading = leading_components(kernel, _leading(len(scores)))[0]
    kernel[np.diag_indices(len(kernel))] += _RIDGE * scores.shape[1]
    table = np.c_[residuals, solve(kernel, scores @ weights.astype(np.float32), assume_a="pos")]
    return np.asarray(table - leading @ (leading.T @ table))
