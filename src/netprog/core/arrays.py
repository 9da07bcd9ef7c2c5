"""Large arrays of patients x features, worked on without large copies. NaN is a value that was not measured."""

from collections.abc import Callable

import numpy as np

_BLOCK_CELLS, _TILE_CELLS = 1 << 24, 1 << 18


def column_blocks(rows: int, columns: int) -> list[slice]:
    """Slices of columns, small enough that working copies cost little memory."""
    width = max(1, _BLOCK_CELLS // max(rows, 1))
    return [slice(first, first + width) for first in range(0, max(columns, 1), width)]


def take_columns(values: np.ndarray, columns: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
    """A copy. `take` on the whole would first copy a view, and indexing strides across the rows."""
    if values.strides[1] > values.strides[0]:
        return values[:, columns] if rows is None else values.T[np.ix_(columns, rows)].T
    taken = np.empty((len(values if rows is None else rows), len(columns)), values.dtype)
    for row, target in zip(range(len(values)) if rows is None else rows, taken):
        values[row].take(columns, out=target, mode="wrap")
    return taken


def moments(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's count, mean and sample standard deviation, ignoring NaN; 0 where undefined."""
    count, total, squares = np.zeros((3, values.shape[1]))
    for rows, columns in _tiles(values):
        seen = ~np.isnan(tile := values[rows, columns])
        count[columns] += seen.sum(axis=0, dtype=np.int32)
        total[columns] += (tile if seen.all() else np.where(seen, tile, 0)).sum(axis=0, dtype=float)
    mean = total / np.maximum(count, 1)
    for rows, columns in _tiles(values):
        centred = values[rows, columns] - mean[columns].astype(np.result_type(values, np.float32))
        centred[np.isnan(centred)] = 0
        squares[columns] += np.einsum("ij,ij->j", centred, centred)
    return count, mean, np.sqrt(squares / np.maximum(count - 1, 1))


def _tiles(values: np.ndarray) -> list[tuple[slice, slice]]:
    """Pieces that lie together in memory, and whose working copies stay in the processor's cache."""
    by_column = values.strides[1] > values.strides[0]
    pieces, length = values.shape[::-1] if by_column else values.shape
    step = max(1, _TILE_CELLS // max(length, 1))
    cuts = [slice(first, first + step) for first in range(0, pieces, step)]
    return [(slice(None), cut) if by_column else (cut, slice(None)) for cut in cuts]


def standardised(
    values: np.ndarray, center: np.ndarray, scale: np.ndarray, clip: float = np.inf, in_place: bool = False
) -> np.ndarray:
    """Z-scores, with 0 for missing values and for constant columns."""
    scores = values if in_place else np.empty_like(values)
    center, scale = center.astype(values.dtype), np.where(scale > 0, scale, np.inf).astype(values.dtype)
    for rows, columns in _tiles(values):
        tile = np.subtract(values[rows, columns], center[columns], out=scores[rows, columns])
        tile /= scale[columns]
        tile[np.isnan(tile)] = 0
        np.clip(tile, -clip, clip, out=tile)
    return scores


def z_scores(values: np.ndarray, clip: float = np.inf) -> np.ndarray:
    return standardised(values, *moments(values)[1:], clip)


def count_by_column(values: np.ndarray, holds: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    counts = np.zeros(values.shape[1], int)
    for rows, columns in _tiles(values):
        counts[columns] += holds(values[rows, columns]).sum(axis=0, dtype=np.int32)
    return counts
