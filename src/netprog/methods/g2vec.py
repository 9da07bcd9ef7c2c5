"""G2Vec: gene vectors from walks on each class's co-expression network (Choi, Oh, Seo and Ahn, Sci. Rep. 2018)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from scipy.special import expit
from sklearn.preprocessing import minmax_scale

from netprog.errors import NetprogError
from netprog.methods.base import TwoClassMethod, by_score
from netprog.methods.cohort import Cohort
from netprog.methods.correlation import weighted_by_correlation
from netprog.methods.grouping import cluster
from netprog.methods.neural import Adam, find_device, one_thread, random_normal
from netprog.methods.walks import random_walks
from netprog.network import Network


@dataclass(eq=False, repr=False)
class G2Vec(TwoClassMethod):
    """Half of `n_genes` come from each of the two smaller clusters of gene vectors."""

    network: Network | None = None
    horizon_years: float = 2
    n_genes: int = 100
    min_correlation: float = 0.5
    walks_per_gene: int = 10
    max_length: int = 80
    dimensions: int = 128
    learning_rate: float = 0.005
    epochs: int = 500
    n_trees: int = 200
    device: str = "cpu"
    random_state: int | None = 0

    def rank(self, cohort: Cohort) -> pd.DataFrame:
        assert self.network is not None
        adjacency = self.network.among(cohort.genes).adjacency
        poor, good = (self._gene_sets(adjacency, cohort.values[side]) for side in (cohort.poor, ~cohort.poor))
        sets = [np.frombuffer(genes, np.uint16) for genes in (*sorted(poor - good), *sorted(good - poor))]
        if min(len(poor - good), len(good - poor)) < 5:
            raise NetprogError("Too few edges are co-expressed for G2Vec: lower `g2vec.min_correlation`.")
        starts = np.cumsum([0, *map(len, sets)])
        walks = sparse.csr_array(
            (np.ones(starts[-1], np.float32), np.concatenate(sets), starts), shape=(len(sets), len(cohort.genes))
        )
        vectors = self._vectors(walks, np.arange(len(sets)) < len(poor - good))
        clusters = cluster(vectors, 3, self._seed())
        score = (minmax_scale(np.linalg.norm(vectors, axis=1)) + minmax_scale(cohort.t[cohort.layer].abs())) / 2
        ranking = by_score(score, cohort.genes, cluster=clusters)
        return ranking[ranking["cluster"] != np.bincount(clusters).argmax()]

    def select(self, cohort: Cohort, ranking: pd.DataFrame) -> pd.DataFrame:
        return cohort.signature(ranking.groupby("cluster").head(max(1, self.n_genes // 2)))

    def _gene_sets(self, adjacency: sparse.csr_array, values: np.ndarray) -> set[bytes]:
        strong = weighted_by_correlation(adjacency, values)
        strong = strong.multiply(strong > self.min_correlation).tocsr()
        walks = random_walks(strong, strong.data, self.walks_per_gene, self.max_length, self._seed())
        return {np.sort(walk).tobytes() for walk in np.split(walks.tokens, walks.starts[1:-1])}

    def _vectors(self, walks: sparse.csr_array, poor: np.ndarray) -> np.ndarray:
        """Both layers are linear, so a walk's logit is the sum of its genes' logits: no hidden layer is formed."""
        rng, device = np.random.default_rng(self._seed()), find_device(self.device)
        held = rng.permutation(len(poor)) < len(poor) // 5
        train, test = walks[~held], walks[held]
        scale = self.dimensions**-0.5
        vectors = random_normal(rng, (walks.shape[1], self.dimensions), scale, device).requires_grad_()
        output = random_normal(rng, (self.dimensions,), scale, device).requires_grad_()
        adam, kept, accuracy = Adam([vectors, output], self.learning_rate), vectors.detach().clone(), 0.0
        with one_thread():
            for _ in range(self.epochs):
                logits = vectors @ output
                per_gene = logits.detach().cpu().numpy()
                if (now := float(np.mean((test @ per_gene > 0) == poor[held]))) < accuracy:
                    break
                kept, accuracy = vectors.detach().clone(), now
                gradient = train.T @ (expit(train @ per_gene) - poor[~held]) / train.shape[0]
                adam.step(torch.autograd.grad(logits, [vectors, output], logits.new_tensor(gradient)))
        return kept.cpu().numpy()
