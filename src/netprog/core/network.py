"""An undirected gene network."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from netprog.core.storable import storable


@storable
@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """An undirected gene network. It is immutable, so estimators share it instead of copying it on every `clone`.

    Parameters
    ----------
    genes : pandas.Index
        The genes' names, sorted.
    adjacency : scipy.sparse.csr_array
        Genes x genes: symmetric, with ones on edges and no self-loops.

    Examples
    --------
    >>> netprog.Network.from_edges(["TP53", "TP53"], ["MDM2", "ATM"])
    Network(3 genes, 2 edges)
    """

    genes: pd.Index
    adjacency: sparse.csr_array

    @classmethod
    def from_edges(cls, first: Iterable[str], second: Iterable[str], isolated: Iterable[str] = ()) -> Self:
        """Build from the two ends of each edge. Direction, repeats and self-loops are ignored."""
        parts = [pd.Series(part, dtype="str") for part in (first, second, isolated)]
        codes, genes = pd.factorize(pd.concat(parts), sort=True)
        ends = codes[: 2 * len(parts[0])].reshape(2, -1).astype(np.int32)
        ends = ends[:, ends[0] != ends[1]]
        one_way = sparse.csr_array((np.ones(ends.shape[1], np.float32), tuple(ends)), shape=(len(genes),) * 2)
        return cls(genes, (one_way + one_way.T).sign().sorted_indices())

    @cached_property
    def degree(self) -> np.ndarray:
        return np.diff(self.adjacency.indptr)

    @cached_property
    def edges(self) -> np.ndarray:
        """Positions of both ends, shape (2, edges), each edge once."""
        return np.stack(sparse.triu(self.adjacency).coords).astype(np.int64)

    def _among(self, genes: Iterable[str]) -> np.ndarray:
        # Much faster than `isin` on Arrow strings.
        return np.asarray(pd.Index(genes, dtype="str").unique().get_indexer(self.genes) >= 0)

    def among(self, genes: Iterable[str]) -> Self:
        """These genes, and the edges with both ends among them."""
        kept = np.flatnonzero(self._among(genes))
        return type(self)(self.genes[kept], self.adjacency[kept][:, kept].sorted_indices())

    def around(self, genes: Iterable[str]) -> Self:
        """The edges with either end among these genes."""
        first, second = self.edges[:, self._among(genes)[self.edges].any(axis=0)]
        return self.from_edges(self.genes[first], self.genes[second])

    def rewired(self, seed: int | None, rounds: int = 20) -> Self:
        """A random network in which every gene keeps its degree."""
        rng = np.random.default_rng(seed)
        edges, size, half = self.edges, len(self.genes), self.edges.shape[1] // 2

        def keys(pairs: np.ndarray) -> np.ndarray:
            return pairs.min(axis=0) * size + pairs.max(axis=0)

        for _ in range(rounds):
            # Pair the edges up and swap ends, except where that would make a loop or a repeated edge.
            edges = rng.permuted(rng.permutation(edges, axis=1), axis=0)
            old = edges[:, : 2 * half]
            new = np.stack([old[0], np.roll(old[1], half)])
            repeated = pd.Index(np.r_[keys(new), keys(edges)]).duplicated(keep=False)[: 2 * half]
            refused = repeated | (new[0] == new[1])
            edges[:, : 2 * half] = np.where(refused | np.roll(refused, half), old, new)
        return self.from_edges(self.genes[edges[0]], self.genes[edges[1]], self.genes)

    def __sklearn_clone__(self) -> Self:
        return self

    def __repr__(self) -> str:
        return f"Network({len(self.genes)} genes, {self.adjacency.nnz // 2} edges)"
