"""Correlations between genes."""

import numpy as np
from scipy import sparse

from netprog.core.arrays import z_scores


def unit_rows(values: np.ndarray) -> np.ndarray:
    """A row for each gene, scaled so that the dot product of two rows is their correlation."""
    return np.ascontiguousarray(z_scores(values).T / np.float32(np.sqrt(len(values) - 1)))


def weighted_by_correlation(adjacency: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """The network with |r| on its edges. `values` is patients x the network's genes."""
    genes, (first, second) = unit_rows(values), sparse.triu(adjacency).coords
    blocks = np.array_split(np.arange(len(first)), 1 + len(first) * len(values) // 1_000_000)
    r = np.concatenate([np.einsum("ij,ij->i", genes[first[block]], genes[second[block]]) for block in blocks])
    upper = sparse.csr_array((np.abs(r), (first, second)), shape=adjacency.shape)
    return upper + upper.T


def first_component(values: np.ndarray) -> np.ndarray:
    """The loadings of the first principal component of centred columns, signed to follow their mean."""
    if values.shape[1] > len(values):
        loadings = values.T @ np.linalg.eigh(values @ values.T)[1][:, -1]
    else:
        loadings = np.linalg.eigh(values.T @ values)[1][:, -1]
    return np.asarray(loadings / np.linalg.norm(loadings) * (1 if loadings.sum() >= 0 else -1))
