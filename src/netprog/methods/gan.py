"""The GAN whose generator is the gene network."""

import numpy as np
import torch
from scipy import sparse

from netprog.methods.neural import Adam, Mask, find_device, one_thread, random_normal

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
        self._gradient = torch.empty_like(first)

    def _judge(self, batch: list[torch.Tensor], real: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """The logits, the hidden units, and the cross-entropy's gradient at the output and at the hidden layer."""
        hidden = torch.stack([self.first.mv(sample) for sample in batch]).relu_()
        logits = hidden.mv(self.second)
        error = logits.sigmoid() - real
        return logits, hidden, error, torch.outer(error, self.second) * (hidden > 0)

    def gradients(self, real: torch.Tensor, fake: torch.Tensor) -> tuple[torch.Tensor, list[torch.Tensor]]:
        """Both logits, and the gradients of the loss with respect to both layers."""
        logits, hidden, error, back = self._judge([real, fake], real.new_tensor([1, 0]))
        torch.outer(back[0], real, out=self._gradient).addcmul_(back[1, :, None], fake)
        return logits, [self._gradient, error @ hidden]

    def gradient_to_fool(self, fake: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The logit, and the gradient of the non-saturating loss with respect to the fake sample."""
        logits, _, _, back = self._judge([fake], fake.new_ones(1))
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
        judge_adam = Adam([judge.first, judge.second], learning_rate)
        generator_adam = Adam([generator.weights], learning_rate)
        patients = torch.as_tensor(real, device=where)
        logits = torch.empty(epochs * len(real), 3, device=where)
        for step, patient in enumerate(patient for _ in range(epochs) for patient in rng.permutation(len(real))):
            fake = generator(random_normal(rng, (1, genes), 1, where))
            logits[step, :2], gradients = judge.gradients(patients[patient], fake.detach()[0])
            judge_adam.step(gradients)
            logits[step, 2:], gradient = judge.gradient_to_fool(fake.detach()[0])
            generator_adam.step(torch.autograd.grad(fake, generator.weights, gradient))
        losses = np.logaddexp(0, logits.cpu().numpy() * [-1, 1, -1])
        return generator.edge_weights().detach().abs().cpu().numpy(), np.c_[losses[:, :2].sum(axis=1), losses[:, 2]]
