"""G2Vec: gene vectors from walks on each class's co-expression network (Choi, Oh, Seo and Ahn, Sci. Rep. 2018)."""

from typing import ClassVar

import numpy as np
import pandas as pd
import sklearn
from scipy import sparse
from scipy.special import expit

from netprog.core.errors import NetprogError
from netprog.core.network import Network
from netprog.core.parameters import parameter
from netprog.methods.base import TwoClassMethod, by_score
from netprog.methods.declare import DEVICE, HORIZON, NETWORK, SEED, TREES, WALK_LENGTH, WALKS, estimator, signature_size
from netprog.methods.steps.cohort import Cohort
from netprog.methods.steps.correlation import weighted_by_correlation
from netprog.methods.steps.grouping import cluster


@estimator
class G2Vec(TwoClassMethod):
    """Genes whose vectors, learnt from walks on each class's co-expressed edges, stand apart from the rest.

    Half of `n_genes` come from each of the two smaller clusters of gene vectors.

    Examples
    --------
    >>> method = netprog.G2Vec(network=study.network, min_correlation=0.2).fit(study.X, study.y)
    >>> method.predict(other_study.X).shape
    (150,)
    """

    paper: ClassVar = "G2Vec: Choi, Oh, Seo and Ahn. Scientific Reports, 2018."

    network: Network | None = NETWORK
    horizon_years: float = HORIZON
    n_genes: int = signature_size(100)
    min_correlation: float = parameter(0.5, "The least |r| of an edge that walks may take.", gt=0, le=1)
    walks_per_gene: int = WALKS
    max_length: int = WALK_LENGTH
    dimensions: int = parameter(128, "The size of a gene's vector.", ge=1, le=256)
    learning_rate: float = parameter(0.005, "Adam's step size.", gt=0)
    epochs: int = parameter(500, "The most steps; training stops once held-out walks are classed worse.", ge=0)
    n_trees: int = TREES
    device: str = DEVICE
    random_state: int | None = SEED

    def rank(self, cohort: Cohort) -> pd.DataFrame:
        adjacency = self._network.among(cohort.genes).adjacency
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
        scaled = sklearn.preprocessing.minmax_scale
        score = (scaled(np.linalg.norm(vectors, axis=1)) + scaled(cohort.t[cohort.layer].abs())) / 2
        ranking = by_score(score, cohort.genes, cluster=clusters)
        return ranking[ranking["cluster"] != np.bincount(clusters).argmax()]

    def select(self, cohort: Cohort, ranking: pd.DataFrame) -> pd.DataFrame:
        return cohort.signature(ranking.groupby("cluster").head(max(1, self.n_genes // 2)))

    def _gene_sets(self, adjacency: sparse.csr_array, values: np.ndarray) -> set[bytes]:
        from netprog.methods.steps.walks import random_walks  # numba is slow to import

        strong = weighted_by_correlation(adjacency, values)
        strong = strong.multiply(strong > self.min_correlation).tocsr()
        walks = random_walks(strong, strong.data, self.walks_per_gene, self.max_length, self._seed())
        return {np.sort(walk).tobytes() for walk in np.split(walks.tokens, walks.starts[1:-1])}

    def _vectors(self, walks: sparse.csr_array, poor: np.ndarray) -> np.ndarray:
        """Both layers are linear, so a walk's logit is the sum of its genes' logits: no hidden layer is formed."""
        import torch  # it takes seconds to import

        from netprog.methods.steps.neural import Adam, find_device, one_thread, random_normal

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
