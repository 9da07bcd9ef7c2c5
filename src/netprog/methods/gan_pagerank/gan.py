"""The GAN whose generator is the gene network."""

import numpy as np
import torch
from scipy import sparse

from netprog.methods.steps.neural import Adam, Mask, find_device, one_thread, random_normal

HIDDEN_UNITS = 256
START_SCALE = 0.01
_BLOCK_WEIGHTS = 1 << 19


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

    Streaming the first layer and its Adam moments through memory is most of the GAN's cost. So the gradients are
    written out, and the layer is handled a block of hidden units at a time, each while it is in the cache.
    """

    def __init__(self, first: torch.Tensor, second: torch.Tensor, learning_rate: float) -> None:
        self._rows = max(1, _BLOCK_WEIGHTS // first.shape[1]) if first.is_cpu else len(first)
        self.blocks, self.second = first.split(self._rows), second
        self._adams = [Adam([block], learning_rate) for block in self.blocks]
        self._second_adam, self._gradient = Adam([second], learning_rate), torch.empty_like(self.blocks[0])

    def learn(self, real: torch.Tensor, fake: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Take one step on the cross-entropy of both samples.

        Returns the logits of the real and fake samples before the step and of the fake one after it, and the
        gradient of the generator's non-saturating loss with respect to the fake sample.
        """
        parts = [block.mv(sample) for block in self.blocks for sample in (real, fake)]
        hidden = torch.cat(parts[0::2] + parts[1::2]).view(2, -1).relu_()
        logits = hidden.mv(self.second)
        error = logits.sigmoid() - real.new_tensor([1, 0])
        back = torch.outer(error, self.second) * (hidden > 0)
        self._second_adam.step([error @ hidden])

        after, slope = [], torch.zeros_like(fake)
        pieces = (part.split(self._rows) for part in (back[0], back[1, :, None], self.second))
        for block, adam, from_real, from_fake, second in zip(self.blocks, self._adams, *pieces):
            adam.step([torch.outer(from_real, real, out=self._gradient[: len(block)]).addcmul_(from_fake, fake)])
            after.append(block.mv(fake).relu_())
            slope.addmv_(block.T, second * after[-1].sign())
        logit = torch.cat(after) @ self.second
        return torch.cat([logits, logit[None]]), slope * (logit.sigmoid() - 1)


def train_gan(
    adjacency: sparse.csr_array, real: np.ndarray, epochs: int, learning_rate: float, device: str, seed: list[int]
) -> tuple[np.ndarray, np.ndarray]:
    """The absolute weight of each entry of `adjacency`, and both losses at each step. Batches hold one patient."""
    rng, where, genes = np.random.default_rng(seed), find_device(device), adjacency.shape[0]
    with one_thread():
        generator = Generator(adjacency, random_normal(rng, (adjacency.nnz,), START_SCALE, where))
        layers = [random_normal(rng, shape, START_SCALE, where) for shape in [(HIDDEN_UNITS, genes), (HIDDEN_UNITS,)]]
        judge = Discriminator(layers[0], layers[1], learning_rate)
        generator_adam = Adam([generator.weights], learning_rate)
        patients = torch.as_tensor(real, device=where)
        logits = torch.empty(epochs * len(real), 3, device=where)
        for step, patient in enumerate(patient for _ in range(epochs) for patient in rng.permutation(len(real))):
            fake = generator(random_normal(rng, (1, genes), 1, where))
            logits[step], gradient = judge.learn(patients[patient], fake.detach()[0])
            generator_adam.step(torch.autograd.grad(fake, generator.weights, gradient[None]))
        losses = np.logaddexp(0, logits.cpu().numpy() * [-1, 1, -1])
        return generator.edge_weights().detach().abs().cpu().numpy(), np.c_[losses[:, :2].sum(axis=1), losses[:, 2]]
