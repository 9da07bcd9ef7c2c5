"""Finding the same patient twice, by their profile.

On real cohorts, different patients come as close as a tenth of the usual distance to a near neighbour, and a noisy
replicate can lie further off than that. So a profile alone settles only the clear cases. For the others, the two
must also have the same clinical record, which strangers who merely look alike do not.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import pdtrc

from netprog.core.arrays import moments, take_columns, z_scores

_GENES = 1000
_ENOUGH_GENES = 50
_NEIGHBOUR = 4  # the yardstick is the distance to this neighbour, counted from 0, so that repeats may be as many
_SURELY, _WITH_RECORD, _SUSPECT = 0.05, 0.5, 0.3  # squared distances, as shares of the yardstick
_PARTIAL = 0.2
_RIDGE = 0.1
_BY_LUCK = 1e-3
_PATIENTS_AT_ONCE = 1000


class Lookalikes(NamedTuple):
    """Each is pairs x 2 positions."""

    same: np.ndarray
    suspect: np.ndarray


def profiles(values: np.ndarray, patients: np.ndarray) -> np.ndarray:
    """These rows x the most variable genes, as z-scores, centred in each patient so that a loading changes nothing."""
    some = values[patients[:: 1 + len(patients) // 100]]
    count, _, spread = moments(some)
    spread *= count > 0.8 * len(some)
    genes = np.sort(np.argsort(-spread, kind="stable")[: min(_GENES, np.count_nonzero(spread))])
    scores = z_scores(take_columns(values, genes, patients), clip=4)
    return scores - scores.mean(axis=1, keepdims=True) if len(genes) >= _ENOUGH_GENES else scores


def find_lookalikes(scores: np.ndarray, records: np.ndarray, needs_record: bool = False) -> Lookalikes:
    """`scores` are `profiles`. `records` has a number for each patient: equal where their clinical records are."""
    if scores.shape[1] < _ENOUGH_GENES or len(scores) < _NEIGHBOUR + 2:
        return Lookalikes(_exact_copies(scores, records), np.empty((0, 2), int))
    pairs, closeness = _near_pairs(scores)
    same_record = records[pairs[:, 0]] == records[pairs[:, 1]]
    if needs_record:
        return Lookalikes(pairs[same_record & (closeness < _SURELY)], np.empty((0, 2), int))
    same = (closeness < _SURELY) | (same_record & (closeness < _WITH_RECORD))
    return Lookalikes(np.r_[pairs[same], _noisy_repeats(scores, records)], pairs[~same & (closeness < _SUSPECT)])


def _exact_copies(scores: np.ndarray, records: np.ndarray) -> np.ndarray:
    """With few genes, strangers lie close by chance. So it takes equal values, and under ten the same record too."""
    if scores.shape[1] < 3:
        return np.empty((0, 2), int)
    keys = np.c_[scores.round(5), records * (scores.shape[1] < 10)]
    _, first, group = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    repeats = np.flatnonzero(first[group] != np.arange(len(keys)))
    is_discrete = np.median([len(np.unique(gene)) for gene in scores.T]) < min(8, len(first))
    return np.c_[first[group[repeats]], repeats][: 0 if is_discrete else None]


def _blocks(patients: int) -> Iterator[slice]:
    return (slice(first, first + _PATIENTS_AT_ONCE) for first in range(0, patients, _PATIENTS_AT_ONCE))


def _near_pairs(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each patient with their nearest neighbours, and each pair's distance over the yardstick."""
    lengths = np.einsum("ij,ij->i", scores, scores)
    nearest, distances = [], []
    for block in _blocks(len(scores)):
        squared = lengths[block, None] + lengths - 2 * scores[block] @ scores.T
        np.fill_diagonal(squared[:, block], np.inf)
        nearest.append(np.argpartition(squared, _NEIGHBOUR, axis=1)[:, : _NEIGHBOUR + 1])
        distances.append(np.take_along_axis(squared, nearest[-1], axis=1))
    distance = np.concatenate(distances)
    usual = np.median(distance[:, -1])
    yardstick = distance[:, -1].clip(0.05 * usual, usual)  # the floor is for a patient with very many repeats
    pairs = np.c_[np.repeat(np.arange(len(scores)), _NEIGHBOUR + 1), np.concatenate(nearest).ravel()]
    return pairs, distance.ravel() / np.maximum(yardstick[pairs].min(axis=1), 1e-9)


def _noisy_repeats(scores: np.ndarray, records: np.ndarray) -> np.ndarray:
    """Pairs with one record that still correlate when all other patients, and so any batch, are regressed out.

    They count only if luck would hardly give so many.
    """
    sharing = np.bincount(records)
    chance = sharing @ (sharing - 1) / (len(records) * (len(records) - 1))
    if not chance:
        return np.empty((0, 2), int)
    unit = scores / np.maximum(np.linalg.norm(scores, axis=1, keepdims=True), 1e-9)
    # By Woodbury's identity, the partial correlations are those of the ridge regression's hat matrix.
    factor = np.linalg.cholesky(unit.T @ unit + np.float32(_RIDGE) * np.eye(unit.shape[1], dtype=unit.dtype))
    whitened = solve_triangular(factor, unit.T, lower=True, check_finite=False).T
    whitened /= np.sqrt(1 - np.einsum("ij,ij->i", whitened, whitened))[:, None]
    found = [
        np.argwhere(whitened[block] @ whitened.T > _PARTIAL) + np.array([block.start, 0])
        for block in _blocks(len(unit))
    ]
    linked = np.concatenate(found)
    linked = linked[linked[:, 0] < linked[:, 1]]
    repeats = linked[records[linked[:, 0]] == records[linked[:, 1]]]
    expected = len(linked) * chance
    is_real = len(repeats) > max(1, 5 * expected) and pdtrc(len(repeats) - 1, expected) < _BY_LUCK
    return repeats if is_real else repeats[:0]
