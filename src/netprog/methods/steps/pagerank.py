"""PageRank."""

import numpy as np
from scipy import sparse


def pagerank(adjacency: sparse.csr_array, weights: np.ndarray, damping: float, tolerance: float = 1e-12) -> np.ndarray:
    """`weights` has an entry for each of `adjacency.indices`: the link from that row's gene to that gene.

    Stops when no score moves by `tolerance`. A gene with no weight to pass on shares its score with all.
    """
    links = sparse.csr_array((weights.astype(float), adjacency.indices, adjacency.indptr), shape=adjacency.shape)
    outgoing, size = links.sum(axis=1), links.shape[0]
    stuck, incoming = outgoing == 0, links.T
    share = np.divide(1, outgoing, out=np.zeros(size), where=~stuck)
    rank = np.full(size, 1 / size)
    for _ in range(10_000):
        rank, before = damping * (incoming @ (rank * share) + rank[stuck].sum() / size) + (1 - damping) / size, rank
        if np.abs(rank - before).max() < tolerance:
            break
    return rank
