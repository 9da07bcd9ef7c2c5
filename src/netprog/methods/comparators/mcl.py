"""Markov clustering (van Dongen, 2000)."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

_NEGLIGIBLE = 1e-6
_ROWS_AT_ONCE = 2000


def markov_clusters(weights: sparse.csr_array, inflation: float) -> np.ndarray:
    """A cluster number for each node. As in the `mcl` program, each node's loop gets its largest weight."""
    loops = weights.max(axis=1).toarray().ravel()
    flow = _normalised((weights + sparse.diags_array(np.where(loops > 0, loops, 1))).astype(float).tocsr())

    def step(rows: sparse.csr_array) -> sparse.csr_array:
        inflated = _normalised((rows @ flow).power(inflation))
        inflated.data[inflated.data < _NEGLIGIBLE] = 0
        inflated.eliminate_zeros()
        return _normalised(inflated)

    for _ in range(200):
        blocks = [step(flow[first : first + _ROWS_AT_ONCE]) for first in range(0, flow.shape[0], _ROWS_AT_ONCE)]
        flow, before = sparse.vstack(blocks, format="csr"), flow
        if abs(flow - before).max() < _NEGLIGIBLE:
            break
    return np.asarray(connected_components(flow, directed=False)[1])


def _normalised(flow: sparse.csr_array) -> sparse.csr_array:
    flow.data /= np.repeat(flow.sum(axis=1), np.diff(flow.indptr))
    return flow
