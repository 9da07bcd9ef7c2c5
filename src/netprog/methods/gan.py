"""The GAN whose generator is the gene network."""

import numpy as np
import torch
from scipy import sparse

from netprog.methods.masked import Mask, find_device, one_thread, random_normal

HIDDEN_UNITS = 256
START_SCALE = 0.01


class Generator:
    """ReLU(z (A * W * W^T)). Only W's entries on edges get a gradient, so only those are kept."""

    def __init__(self, adjacency: sparse.csr_array, weights: torch.Tensor) -> None:
        self.mask, self.weights = Mask(adjacency, weights.device), weights.requires_grad_()
        numbered = sparse.csr_array((np.arange(adjacency.nnz), adjacency.indices, adjacency.indptr), adjacency.shape)
        self.mirror = torch.tensor(numbered.T.tocsr().data, device=weights.device)  # entry (j, i) for each (i, j)

    def edge_weights(self) -> torch.Tensor:
        return self.weights * self.weights.index_select(0, self.mirror)

    def __call__(self, noise: torch.Tensor) -> torch.Tensor:
        return torch.relu(self.mask(self.edge_weights(), noise))


class Discriminator:
    """Genes -> 256 ReLU -> 1, without biases.

    Its gradients are written out. The first layer is most of the GAN's cost, and autograd would allocate
    its gradient anew on every step.
    """

    def __init__(self, first: torch.Tensor, second: torch.Tensor) -> None:
        self.first, self.second = first, second
        first.grad, second.grad = torch.zeros_like(first), torch.zeros_like(second)

    def _judge(self, batch: torch.Tensor, real: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """The logits, the hidden units, and the cross-entropy's gradient at the output and at the hidden layer."""
        hidden = torch.stack([self.first.mv(sample) for sample in batch]).relu_()
        logits = hidden.mv(self.second)
        error = logits.sigmoid() - real
        return logits, hidden, error, torch.outer(error, self.second) * (hidden > 0)

    def set_gradients(self, batch: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
        logits, hidden, error, back = self._judge(batch, real)
        torch.mm(back.T, batch, out=self.first.grad)
        torch.mv(hidden.T, error, out=self.second.grad)
        return logits

    def gradient_to_fool(self, fake: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The logit, and the gradient of the non-saturating loss with respect to the fake sample."""
        logits, _, _, back = self._judge(fake, fake.new_ones(1))
        return logits, back @ self.first


def train_gan(
    adjacency: sparse.csr_array, real: np.ndarray, epochs: int, learning_rate: float, device: str, seed: list[int]
) -> tuple[np.ndarray, np.ndarray]:
    """The absolute weight of each entry of `adjacency`, and both losses at each step. Batches hold one patient."""
    rng, where, genes = np.random.default_rng(seed), find_device(device), adjacency.shape[0]
    with one_thread():
        generator = Generator(adjacency, random_normal(rng, (adjacency.nnz,), START_SCALE, where))
        judge = Discriminator(
            *(random_normal(rng, s, START_SCALE, where) for s in [(HIDDEN_UNITS, genes), (HIDDEN_UNITS,)])
        )
        judge_adam = torch.optim.Adam([judge.first, judge.second], learning_rate, fused=True)
        generator_adam = torch.optim.Adam([generator.weights], learning_rate, fused=True)
        patients, truth = torch.as_tensor(real, device=where), torch.tensor([1.0, 0.0], device=where)
        logits = torch.empty(epochs * len(real), 3, device=where)
        for step, patient in enumerate(patient for _ in range(epochs) for patient in rng.permutation(len(real))):
            fake = generator(random_normal(rng, (1, genes), 1, where))
            logits[step, :2] = judge.set_gradients(torch.cat([patients[patient, None], fake.detach()]), truth)
            judge_adam.step()
            logits[step, 2:], gradient = judge.gradient_to_fool(fake.detach())
            (generator.weights.grad,) = torch.autograd.grad(fake, generator.weights, gradient)
            generator_adam.step()
        losses = np.logaddexp(0, logits.cpu().numpy() * [-1, 1, -1])
        return generator.edge_weights().detach().abs().cpu().numpy(), np.c_[losses[:, :2].sum(axis=1), losses[:, 2]]
