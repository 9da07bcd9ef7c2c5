"""A linear layer whose weights lie only on a network's edges, and what the torch models share."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from scipy import sparse

from netprog.errors import NetprogError


class Mask:
    """The pattern of a sparse square matrix. Weights are a vector with an entry for each of its `indices`."""

    def __init__(self, pattern: sparse.csr_array, device: torch.device) -> None:
        self.size = pattern.shape[0]
        self.rows, self.columns = (
            torch.tensor(part, device=device).int() for part in (pattern.indptr, pattern.indices)
        )
        warnings.filterwarnings("ignore", "Sparse (CSR tensor support|invariant checks)")
        self.zeros = self.matrix(torch.zeros(pattern.nnz, device=device))

    def matrix(self, weights: torch.Tensor) -> torch.Tensor:
        return torch.sparse_csr_tensor(self.rows, self.columns, weights, (self.size,) * 2, check_invariants=False)

    def __call__(self, weights: torch.Tensor, batch: torch.Tensor) -> torch.Tensor:
        """`batch @ matrix.T`, differentiable in the weights."""
        return _MaskedProduct.apply(weights, batch, self)


class _MaskedProduct(torch.autograd.Function):
    """torch's own backward pass for a sparse product builds the dense gradient first."""

    @staticmethod
    def forward(context: Any, weights: torch.Tensor, batch: torch.Tensor, mask: Mask) -> torch.Tensor:
        context.batch, context.mask = batch, mask
        return (mask.matrix(weights) @ batch.T.contiguous()).T

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        return torch.sparse.sampled_addmm(context.mask.zeros, gradients[0].T, context.batch).values(), None, None


def find_device(name: str) -> torch.device:
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError):
        raise NetprogError(f"torch cannot use the device {name!r} here: set `device` to cpu.") from None


def random_normal(rng: np.random.Generator, shape: tuple[int, ...], scale: float, device: torch.device) -> torch.Tensor:
    """From NumPy, so that one seed gives one start on any device and in any thread."""
    return torch.tensor(rng.standard_normal(shape, np.float32) * np.float32(scale), device=device)


@contextmanager
def one_thread() -> Iterator[None]:
    """Sums split over threads round differently; and Adam's moments for idle units decay into slow denormals."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)
