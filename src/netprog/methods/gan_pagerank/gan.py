"""The GAN whose generator is the gene network.

A batch is one patient, so a step is nothing but passes over the discriminator's first layer and its Adam moments.
The gradients are written out here so that there is one such pass, where a tensor library would make six.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from netprog.methods.steps.compiled import kernel

HIDDEN_UNITS = 256
START_SCALE = 0.01
_BETA_1, _BETA_2, _EPSILON = 0.9, 0.999, 1e-8  # Adam's usual values
# Added to every gradient. It moves no weight, and keeps idle units' moments from decaying into slow denormal numbers.
_TRICKLE = np.float32(1e-16)
_kernel = kernel(fastmath=True, error_model="numpy")


class Edges(NamedTuple):
    """The entries of the adjacency matrix. Only these weights of the generator get a gradient, or are kept."""

    starts: np.ndarray  # of each gene's entries
    neighbours: np.ndarray
    mirror: np.ndarray  # entry (j, i) for each (i, j)


def train_gan(
    adjacency: sparse.csr_array, real: np.ndarray, epochs: int, learning_rate: float, seed: list[int]
) -> tuple[np.ndarray, np.ndarray]:
    """The absolute weight of each entry of `adjacency`, and both losses at each step.

    The generator is ReLU(z (A * W * W^T)), and the discriminator genes -> 256 ReLU -> 1. Neither has biases.
    """
    rng, genes = np.random.default_rng(seed), adjacency.shape[0]
    numbered = sparse.csr_array((np.arange(adjacency.nnz), adjacency.indices, adjacency.indptr), adjacency.shape)
    edges = Edges(*(part.astype(np.uint32) for part in (adjacency.indptr, adjacency.indices, numbered.T.tocsr().data)))
    generator = _parameters(rng, 1, adjacency.nnz)[0]
    first = _parameters(rng, HIDDEN_UNITS if epochs else 0, genes)
    second = _parameters(rng, 1, HIDDEN_UNITS)[0]

    logits = np.empty((epochs * len(real), 3))
    for step, patient in enumerate(patient for _ in range(epochs) for patient in rng.permutation(len(real))):
        noise, sample = rng.standard_normal(genes, np.float32), np.ascontiguousarray(real[patient], np.float32)
        logits[step] = _step(edges, generator, first, second, sample, noise, _schedule(learning_rate, step + 1))
    losses = np.logaddexp(0, logits * [-1, 1, -1])
    return np.abs(generator[0] * generator[0, edges.mirror]), np.c_[losses[:, :2].sum(axis=1), losses[:, 2]]


def _parameters(rng: np.random.Generator, rows: int, width: int) -> np.ndarray:
    """Each row's weights, followed in memory by their two Adam moments."""
    parameters = np.zeros((rows, 3, width), np.float32)
    parameters[:, 0] = rng.standard_normal((rows, width), np.float32) * np.float32(START_SCALE)
    return parameters


def _schedule(learning_rate: float, step: int) -> tuple[np.float32, np.float32]:
    """Adam's step size and epsilon, with both corrections for the moments' start at zero folded in."""
    correction = (1 - _BETA_2**step) ** 0.5
    return np.float32(learning_rate * correction / (1 - _BETA_1**step)), np.float32(_EPSILON * correction)


@_kernel
def _step(
    edges: Edges,
    generator: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    real: np.ndarray,
    noise: np.ndarray,
    schedule: tuple[np.float32, np.float32],
) -> tuple[np.float32, np.float32, np.float32]:
    """One step of the discriminator and then one of the generator, on the same noise.

    Returns the logits of the real and the fake sample before it, and of the fake one as the generator met it.
    """
    fake = _generate(edges, generator[0], noise)
    hidden = _hidden(first, real, fake)
    real_logit, fake_logit = (hidden[0] * second[0]).sum(), (hidden[1] * second[0]).sum()
    real_error, fake_error = -_sigmoid(-real_logit), _sigmoid(fake_logit)
    from_real, from_fake = real_error * second[0] * (hidden[0] > 0), fake_error * second[0] * (hidden[1] > 0)
    _descend(second, real_error, hidden[0], fake_error, hidden[1], schedule)

    logit, slope = np.float32(0), np.zeros_like(fake)
    for unit in range(len(first) - 1, -1, -1):  # backwards, since the last rows are still in the cache
        after = _descend(first[unit], from_real[unit], real, from_fake[unit], fake, schedule)
        if after > 0:
            weights, outgoing = first[unit, 0], second[0, unit]
            logit += after * outgoing
            for gene in range(len(slope)):
                slope[gene] += outgoing * weights[gene]

    gradient = _generator_gradient(edges, generator[0], noise, slope * (fake > 0))
    _descend(generator, -_sigmoid(-logit), gradient, np.float32(0), gradient, schedule)
    return real_logit, fake_logit, logit


@_kernel
def _sigmoid(logit: np.float32) -> np.float32:
    """Never quite zero, which would bring denormal numbers."""
    return np.float32(1 / (1 + np.exp(min(-np.float64(logit), 50))))


@_kernel
def _generate(edges: Edges, weights: np.ndarray, noise: np.ndarray) -> np.ndarray:
    fake = np.empty_like(noise)
    for gene in range(len(fake)):
        total = np.float32(0)
        for entry in range(edges.starts[gene], edges.starts[gene + 1]):
            total += weights[entry] * weights[edges.mirror[entry]] * noise[edges.neighbours[entry]]
        fake[gene] = max(total, 0)
    return fake


@_kernel
def _generator_gradient(edges: Edges, weights: np.ndarray, noise: np.ndarray, slope: np.ndarray) -> np.ndarray:
    """Of the fake sample's logit, whose `slope` is known for each gene. A weight reaches both ends of its edge."""
    gradient = np.empty_like(weights)
    for gene in range(len(noise)):
        for entry in range(edges.starts[gene], edges.starts[gene + 1]):
            other = edges.neighbours[entry]
            gradient[entry] = weights[edges.mirror[entry]] * (slope[gene] * noise[other] + slope[other] * noise[gene])
    return gradient


@_kernel
def _hidden(first: np.ndarray, real: np.ndarray, fake: np.ndarray) -> np.ndarray:
    """The hidden units of both samples, from one reading of the weights."""
    hidden = np.empty((2, len(first)), np.float32)
    for unit in range(len(first)):
        weights, of_real, of_fake = first[unit, 0], np.float32(0), np.float32(0)
        for gene in range(len(weights)):
            of_real += weights[gene] * real[gene]
            of_fake += weights[gene] * fake[gene]
        hidden[0, unit], hidden[1, unit] = of_real, of_fake
    return np.maximum(hidden, np.float32(0))


@_kernel
def _descend(
    row: np.ndarray, a: np.float32, x: np.ndarray, b: np.float32, y: np.ndarray, schedule: tuple[np.float32, np.float32]
) -> np.float32:
    """Adam's step on the gradient a x + b y. Returns the new weights' product with y, which costs nothing here."""
    weights, means, squares = row[0], row[1], row[2]
    (size, epsilon), product = schedule, np.float32(0)
    for at in range(len(weights)):
        gradient = a * x[at] + b * y[at] + _TRICKLE
        mean = np.float32(_BETA_1) * means[at] + np.float32(1 - _BETA_1) * gradient
        square = np.float32(_BETA_2) * squares[at] + np.float32(1 - _BETA_2) * gradient * gradient
        weight = weights[at] - size * mean / (np.sqrt(square) + epsilon)
        weights[at], means[at], squares[at] = weight, mean, square
        product += weight * y[at]
    return product
