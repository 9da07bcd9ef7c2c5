"""Self-avoiding weighted random walks."""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from netprog.core.errors import NetprogError
from netprog.methods.steps.compiled import kernel

MAX_GENES = 65_535  # tokens take two bytes, to stay in the processor's cache
_TRIES = 3


class Walks(NamedTuple):
    tokens: np.ndarray  # every walk's genes, end to end
    starts: np.ndarray  # walk i is tokens[starts[i]:starts[i + 1]]


def random_walks(adjacency: sparse.csr_array, weights: np.ndarray, per_gene: int, max_length: int, seed: int) -> Walks:
    """Walk from every gene, stepping along `weights`, which has an entry for each of `adjacency.indices`.

    A walk never revisits a gene, steps in proportion to the weights of the genes left, and ends at a dead end
    or at `max_length`. Walk i draws the same random numbers whatever the weights, so patients are comparable.
    """
    if adjacency.shape[0] > MAX_GENES:
        raise NetprogError(f"Walks cover at most {MAX_GENES:,} genes: use a smaller network or a lower `gves.ratio`.")
    indptr, indices = adjacency.indptr.astype(np.uint32), adjacency.indices.astype(np.uint16)
    return Walks(*_walk(indptr, indices, weights.astype(np.float32), per_gene, max_length, np.uint64(seed)))


@njit(inline="always")
def scramble(state: np.uint64) -> np.uint64:
    """SplitMix64's output function: 64 random bits from a counter."""
    state = state * np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@kernel()
def _alias_tables(indptr: np.ndarray, indices: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Walker's tables, for a weighted step in constant time: threshold, own gene and other gene in one word."""
    table = np.empty(len(indices), np.uint64)
    share, light, heavy = np.empty(len(indices)), np.empty(len(indptr), np.int64), np.empty(len(indptr), np.int64)
    for gene in range(len(indptr) - 1):
        first, last = np.int64(indptr[gene]), np.int64(indptr[gene + 1])
        scale = (last - first) / max(weights[first:last].sum(), 1e-30)
        lights = heavies = 0
        for edge in range(first, last):
            share[edge] = weights[edge] * scale
            table[edge] = np.int64(indices[edge]) * 0x10001
            light[lights] = heavy[heavies] = edge
            lights += share[edge] < 1
            heavies += share[edge] >= 1
        while lights and heavies:
            small, large = light[lights - 1], heavy[heavies - 1]
            table[small] = np.int64(share[small] * 2**31) << 32 | np.int64(indices[small]) << 16 | indices[large]
            share[large] -= 1 - share[small]
            if share[large] < 1:
                light[lights - 1] = large
                heavies -= 1
            else:
                lights -= 1
    return table


@kernel(fastmath=True)
def _walk(
    indptr: np.ndarray, indices: np.ndarray, weights: np.ndarray, per_gene: int, max_length: int, seed: np.uint64
) -> tuple[np.ndarray, np.ndarray]:
    genes = len(indptr) - 1
    table = _alias_tables(indptr, indices, weights)
    tokens = np.empty(genes * per_gene * min(max_length, genes), np.uint16)
    starts = np.zeros(genes * per_gene + 1, np.int64)
    free, running = np.ones(genes, np.float32), np.empty(genes, np.float32)
    end, one, half = np.uint64(0), np.uint64(1), np.uint64(32)
    for walk in range(genes * per_gene):
        gene, counter = np.uint64(walk % genes), scramble(seed + scramble(np.uint64(walk)))
        for _ in range(max_length):
            tokens[end] = gene
            free[gene] = 0
            end += one
            first, degree = np.uint64(indptr[gene]), np.uint64(indptr[gene + one] - indptr[gene])
            # Drawing among all neighbours until a free one comes up is exact, and nearly always quick.
            for _ in range(_TRIES if degree > 2 else 0):
                counter += one
                bits = scramble(counter)
                entry = table[first + ((bits >> half) * degree >> half)]
                own = (bits & np.uint64(0x7FFFFFFF)) < entry >> half
                gene = entry >> np.uint64(16 * own) & np.uint64(0xFFFF)
                if free[gene]:
                    break
            else:
                total = np.float32(0)
                for edge in range(degree):
                    total += weights[first + np.uint64(edge)] * free[indices[first + np.uint64(edge)]]
                    running[np.uint64(edge)] = total
                if total == 0:
                    break
                counter += one
                drawn = total * np.float32((scramble(counter) >> np.uint64(41)) * 2.0**-23)
                passed = np.uint32(0)
                for edge in range(degree):
                    passed += np.uint32(running[np.uint64(edge)] <= drawn)
                gene = np.uint64(indices[first + np.uint64(passed)])
        starts[walk + 1] = end
        for visited in tokens[starts[walk] : starts[walk + 1]]:
            free[visited] = 1
    return tokens[:end], starts
