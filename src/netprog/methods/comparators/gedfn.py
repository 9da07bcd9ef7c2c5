"""GEDFN: a graph-embedded deep feedforward network (Kong and Yu, Bioinformatics 2018)."""

from itertools import pairwise
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import sparse

from netprog.core.features import columns_of
from netprog.core.network import Network
from netprog.core.outcome import labels_at
from netprog.core.parameters import parameter
from netprog.methods.base import TwoClassMethod, by_score
from netprog.methods.declare import DEVICE, HORIZON, NETWORK, SEED, estimator, signature_size
from netprog.models.heads import Layers
from netprog.models.predictor import Inputs, Predictor, thirds

_BATCH, _DROPOUT, _ENOUGH_LOSS, _START_SCALE = 8, 0.1, 0.1, 0.1


@estimator
class GEDFN(TwoClassMethod):
    """A deep classifier whose first layer is masked by the gene network.

    Predicts from all genes in the network. Its signature lists the `n_genes` with the largest weights.

    Examples
    --------
    >>> method = netprog.GEDFN(network=study.network, epochs=2).fit(study.X, study.y)
    >>> method.predict(other_study.X).shape
    (150,)
    """

    paper: ClassVar = "GEDFN: Kong and Yu. Bioinformatics, 2018."

    network: Network | None = NETWORK
    horizon_years: float = HORIZON
    n_genes: int = signature_size(150)
    epochs: int = parameter(100, "The most passes over the patients.", ge=0)
    learning_rate: float = parameter(1e-4, "Adam's step size.", gt=0)
    device: str = DEVICE
    random_state: int | None = SEED

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> tuple[pd.DataFrame, Predictor]:
        from netprog.methods.steps.neural import one_thread  # torch takes seconds to import

        cohort = self.cohort(X, labels_at(y, self.horizon_years))
        pattern = (self._network.among(cohort.genes).adjacency + sparse.eye_array(len(cohort.genes))).tocsr()
        inputs = Inputs.learn(columns_of(pd.DataFrame({"layer": cohort.layer, "gene": cohort.genes})), cohort.values, 5)
        with one_thread():
            weights, biases = self._descend(pattern, inputs.transform(cohort.values), cohort.poor)
        graph = sparse.csr_array((weights[0], pattern.indices, pattern.indptr), pattern.shape)
        # Two softmax outputs are one logistic output of their difference.
        head = Layers([graph, *weights[1:3], np.diff(weights[3])], [*biases[:3], np.diff(biases[3])])
        importance = abs(graph).sum(axis=0) + abs(graph).sum(axis=1) + np.abs(weights[1]).sum(axis=1)
        signature = self.select(cohort, by_score(importance.astype(float), cohort.genes))
        return signature, Predictor(
            inputs, head, thirds(head.risk(inputs.transform(cohort.values))), self.horizon_years
        )

    def _descend(
        self, pattern: sparse.csr_array, values: np.ndarray, poor: np.ndarray
    ) -> tuple[list[np.ndarray], list[np.ndarray]]:
        import torch

        from netprog.methods.steps.neural import Adam, Mask, find_device, random_normal

        rng, device = np.random.default_rng(self._seed()), find_device(self.device)
        mask, widths = Mask(pattern, device), [pattern.shape[0], 64, 16, 2]
        weights = [random_normal(rng, shape, _START_SCALE, device) for shape in [(pattern.nnz,), *pairwise(widths)]]
        biases = [torch.zeros(width, device=device) for width in widths]
        adam = Adam([part.requires_grad_() for part in weights + biases], self.learning_rate)
        patients, labels = torch.as_tensor(values, device=device), torch.as_tensor(poor, device=device).long()
        for _ in range(self.epochs):
            total = 0.0
            for batch in np.split(rng.permutation(len(poor)), range(_BATCH, len(poor), _BATCH)):
                units = torch.relu(mask(weights[0], patients[batch]) + biases[0])
                for matrix, bias in zip(weights[1:3], biases[1:3]):
                    kept = torch.as_tensor(rng.random((len(batch), len(bias))) >= _DROPOUT, device=device)
                    units = torch.relu(units @ matrix + bias) * kept / (1 - _DROPOUT)
                loss = torch.nn.functional.cross_entropy(units @ weights[3] + biases[3], labels[batch])
                adam.step(torch.autograd.grad(loss, weights + biases))
                total += loss.item() * len(batch)
            if total / len(poor) <= _ENOUGH_LOSS:
                break
        return [part.detach().cpu().numpy() for part in weights], [part.detach().cpu().numpy() for part in biases]
