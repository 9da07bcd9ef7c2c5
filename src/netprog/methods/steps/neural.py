"""What the torch models share: a layer with weights only on a network's edges, Adam, and their set-up."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from scipy import sparse
from torch.optim.adam import adam

from netprog.core.errors import NetprogError


class Mask:
    """The pattern of a sparse square matrix. Weights are a vector with an entry for each of its `indices`."""

    def __init__(self, pattern: sparse.csr_array, device: torch.device) -> None:
        self.rows, self.columns = (torch.tensor(part, device=device).long() for part in pattern.tocoo().coords)

    def __call__(self, weights: torch.Tensor, batch: torch.Tensor) -> torch.Tensor:
        """`batch @ matrix`."""
        rows, columns = (part.expand(len(batch), -1) for part in (self.rows, self.columns))
        return torch.zeros_like(batch).scatter_add_(1, columns, batch.gather(1, rows) * weights)


class Adam:
    """torch's fused Adam, through its functional form: the class takes seconds to import a compiler."""

    def __init__(self, parameters: list[torch.Tensor], learning_rate: float) -> None:
        self.parameters, self.learning_rate = [part.detach() for part in parameters], learning_rate
        self.moments = [[torch.zeros_like(part) for part in self.parameters] for _ in range(2)]
        self.steps = [part.new_zeros(()) for part in self.parameters]

    def step(self, gradients: Sequence[torch.Tensor]) -> None:
        adam(
            self.parameters, [part.contiguous() for part in gradients], self.moments[0], self.moments[1], [],
            self.steps, fused=True, lr=self.learning_rate, beta1=0.9, beta2=0.999, weight_decay=0.0, eps=1e-8,
            amsgrad=False, maximize=False,
        )  # fmt: skip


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
