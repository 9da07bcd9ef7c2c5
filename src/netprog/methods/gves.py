"""GVES: gene vectors for each sample (Ko, Choi and Ahn, Scientific Reports 2021)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from netprog.errors import NetprogError
from netprog.methods.base import TwoClassMethod, by_score
from netprog.methods.cbow import initial_vectors, train_cbow, train_gensim
from netprog.methods.cohort import Cohort, best
from netprog.methods.features import moments, standardised
from netprog.methods.grouping import group_patients, mutual_information, two_means
from netprog.methods.walks import random_walks
from netprog.network import Network
from netprog.parallel import in_threads


@dataclass(eq=False, repr=False)
class GVES(TwoClassMethod):
    """Genes whose place in the network, learnt for each patient from random walks, tells good from poor.

    `variant="published"` steps towards genes by the patient's |t| against the other class. `"signed"` steps by
    exp(z), which keeps the direction of the difference. `ratio`, `n_genes` and `dimensions` are the paper's
    r, n and v. `engine="gensim"` is the slow reference for the embedding.
    """

    network: Network | None = None
    horizon_years: float = 2
    variant: str = "published"
    ratio: float = 0.2
    n_genes: int = 150
    dimensions: int = 10
    walks_per_gene: int = 10
    max_length: int = 80
    negatives: int = 5
    epochs: int = 5
    max_groups: int = 4
    n_trees: int = 200
    engine: str = "numba"
    n_jobs: int | None = -1
    random_state: int | None = 0

    def rank(self, cohort: Cohort) -> pd.DataFrame:
        scores, subnetwork = self.reconstruct(cohort)
        return self.rank_by_vectors(cohort, scores, subnetwork, self.group(cohort))

    def reconstruct(self, cohort: Cohort) -> tuple[pd.DataFrame, Network]:
        """Every gene's score, and the network among the best."""
        assert self.network is not None
        if self.variant == "signed":
            scores = cohort.t[cohort.layer].abs()
        else:
            scores = pd.Series(self._step_weights(cohort.values, cohort.poor).sum(axis=0, dtype=float), cohort.genes)
        subnetwork = self.network.among(best(scores, int(self.ratio * len(scores))).index)
        if not subnetwork.adjacency.nnz:
            raise NetprogError(
                f"No edge joins the {len(subnetwork.genes)} best of the {len(scores)} genes shared with the network: "
                "raise `gves.ratio` or use a denser network."
            )
        return scores.to_frame("score"), subnetwork

    def group(self, cohort: Cohort) -> pd.DataFrame:
        groups, points = group_patients(cohort.values, self.max_groups, self._seed())
        columns = {"group": groups + 1, "pc1": points[:, 0], "pc2": points[:, 1], "poor": cohort.poor}
        return pd.DataFrame({"patient": cohort.layers[cohort.layer].index, **columns})

    def rank_by_vectors(
        self, cohort: Cohort, scores: pd.DataFrame, subnetwork: Network, groups: pd.DataFrame
    ) -> pd.DataFrame:
        """Within each group of patients, how well two clusters of a gene's vectors match the labels."""
        vectors, total = self.embed(cohort, subnetwork), np.zeros(len(subnetwork.genes))
        for patients in groups.groupby("group").indices.values():
            weight = len(patients) / len(groups) if self.variant == "signed" else 1
            total += weight * mutual_information(two_means(vectors, patients), cohort.poor[patients])
        return by_score(total, subnetwork.genes, filter_score=scores["score"][subnetwork.genes].to_numpy())

    def embed(self, cohort: Cohort, subnetwork: Network) -> np.ndarray:
        """Genes x dimensions x patients."""
        seed, adjacency = self._seed(), subnetwork.adjacency
        weights = self._step_weights(cohort.values[:, cohort.genes.get_indexer(subnetwork.genes)], cohort.poor) + 1e-9
        start = initial_vectors(len(subnetwork.genes), self.dimensions, seed)
        train = train_gensim if self.engine == "gensim" else train_cbow
        vectors = np.empty((*start.shape, len(weights)), np.float32)

        def learn(patient: int) -> np.ndarray:
            walks = random_walks(
                adjacency, weights[patient, adjacency.indices], self.walks_per_gene, self.max_length, seed
            )
            return train(walks, start, self.negatives, self.epochs, seed)

        for patient, learnt in enumerate(in_threads(learn, range(len(weights)), self.n_jobs, "Gene vectors")):
            vectors[:, :, patient] = learnt
        return vectors

    def _step_weights(self, values: np.ndarray, poor: np.ndarray) -> np.ndarray:
        """Each patient's values set against the other class."""
        weights = np.empty_like(values)
        for side in (poor, ~poor):
            z = standardised(values[side], *moments(values[~side])[1:])
            weights[side] = np.exp(z.clip(-3, 3)) if self.variant == "signed" else np.abs(z) * np.sqrt((~side).sum())
        return weights
