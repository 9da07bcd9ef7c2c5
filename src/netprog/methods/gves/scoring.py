"""How well two clusters of a gene's vectors match the labels."""

import numpy as np
from scipy.special import entr

from netprog.methods.steps.compiled import kernel


@kernel(fastmath=True)
def two_means(vectors: np.ndarray, patients: np.ndarray) -> np.ndarray:
    """For each gene of `vectors` (genes x dimensions x patients), these patients in two clusters.

    Lloyd's algorithm from a cut along the first principal axis, which needs no random restarts.
    """
    genes, dimensions, size = vectors.shape[0], vectors.shape[1], len(patients)
    sides = np.zeros((genes, size), np.bool_)
    points = np.empty((dimensions, size), np.float32)
    for gene in range(genes):
        for dimension in range(dimensions):
            values = vectors[gene, dimension][patients]
            points[dimension] = (values - values[0]) - (values - values[0]).mean()
        position = points[np.argmax((points**2).sum(axis=1))].copy()
        for _ in range(12):
            position = (points @ position) @ points
            position /= np.abs(position).max() + np.float32(1e-30)
        side = position > 0
        for _ in range(100):
            count = side.sum()
            if count == 0 or count == size:
                break
            # The points are centred, so both means lie along the sum of one side.
            axis = points @ side.astype(np.float32)
            moved = axis @ points > (axis @ axis) * (1 / count - 1 / (size - count)) / 2
            if (moved == side).all():
                break
            side = moved
        sides[gene] = side
    return sides


def mutual_information(sides: np.ndarray, poor: np.ndarray) -> np.ndarray:
    """Normalised mutual information of each row with the labels; 0 where either has one value."""
    hits, side, share = (sides & poor).mean(axis=1), sides.mean(axis=1), poor.mean()
    cells = np.maximum([hits, side - hits, share - hits, 1 - side - share + hits], 0)
    apart = entr(side) + entr(1 - side) + entr(share) + entr(1 - share)
    # Rounded, so that equal tables tie exactly.
    return np.asarray(np.round(2 * (apart - entr(cells).sum(axis=0)) / np.maximum(apart, 1e-3), 10).clip(0))
