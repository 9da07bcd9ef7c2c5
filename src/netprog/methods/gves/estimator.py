"""GVES: gene vectors for each sample (Ko, Choi and Ahn, Scientific Reports 2021)."""

from typing import ClassVar, Literal

import numpy as np
import pandas as pd

from netprog.core.arrays import moments, standardised
from netprog.core.errors import NetprogError
from netprog.core.network import Network
from netprog.core.parallel import in_threads
from netprog.core.parameters import parameter
from netprog.methods.base import TwoClassMethod, by_score
from netprog.methods.declare import (
    HORIZON,
    NETWORK,
    PATIENT_GROUPS,
    SEED,
    THREADS,
    TREES,
    WALK_LENGTH,
    WALKS,
    estimator,
)
from netprog.methods.steps.cohort import Cohort, best
from netprog.methods.steps.grouping import group_patients


@estimator
class GVES(TwoClassMethod):
    """Genes whose place in the network, learnt for each patient from random walks, tells good from poor.

    Ko, Choi and Ahn, Scientific Reports, 2021. The signature's expression goes to a random forest.

    Examples
    --------
    >>> method = netprog.GVES(network=study.network, variant="signed", n_genes=20).fit(study.X, study.y)
    >>> len(method.signature_)
    20
    """

    paper: ClassVar = (
        "Ko, Choi and Ahn. GVES: machine learning model for identification of prognostic genes with a small dataset. "
        "Scientific Reports, 2021."
    )
    tuning_grid: ClassVar = {"ratio": [0.1, 0.2, 0.3], "n_genes": [50, 100, 150, 200], "dimensions": [5, 10]}

    network: Network | None = NETWORK
    horizon_years: float = HORIZON
    variant: Literal["published", "signed"] = parameter(
        "published",
        "Walks step by the patient's |t| against the other class or, signed, by exp(z), which keeps its direction.",
        in_section=False,
    )
    ratio: float = parameter(0.2, "The paper's r: the share of genes that is kept.", gt=0, le=1)
    n_genes: int = parameter(150, "The paper's n: the genes in the signature.", gt=0)
    dimensions: int = parameter(10, "The paper's v: the size of a gene's vector.", ge=1, le=256)
    walks_per_gene: int = WALKS
    max_length: int = WALK_LENGTH
    negatives: int = parameter(5, "CBOW's negative samples for each example.", ge=1, le=31)
    epochs: int = parameter(5, "CBOW's passes over a patient's walks.", ge=0)
    max_groups: int = PATIENT_GROUPS
    n_trees: int = TREES
    engine: Literal["numba", "gensim"] = parameter("numba", "What learns the vectors; gensim is the slow reference.")
    n_jobs: int | None = THREADS
    random_state: int | None = SEED

    def rank(self, cohort: Cohort) -> pd.DataFrame:
        scores, subnetwork = self.reconstruct(cohort)
        return self.rank_by_vectors(cohort, scores, subnetwork, self.group(cohort))

    def reconstruct(self, cohort: Cohort) -> tuple[pd.DataFrame, Network]:
        """Every gene's score, and the network among the best."""
        if self.variant == "signed":
            scores = cohort.t[cohort.layer].abs()
        else:
            scores = pd.Series(self._step_weights(cohort.values, cohort.poor).sum(axis=0, dtype=float), cohort.genes)
        subnetwork = self._network.among(best(scores, int(self.ratio * len(scores))).index)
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
        from netprog.methods.gves.scoring import mutual_information, two_means  # numba is slow to import

        vectors, total = self.embed(cohort, subnetwork), np.zeros(len(subnetwork.genes))
        for patients in groups.groupby("group").indices.values():
            weight = len(patients) / len(groups) if self.variant == "signed" else 1
            total += weight * mutual_information(two_means(vectors, patients), cohort.poor[patients])
        return by_score(total, subnetwork.genes, filter_score=scores["score"][subnetwork.genes].to_numpy())

    def embed(self, cohort: Cohort, subnetwork: Network) -> np.ndarray:
        """Genes x dimensions x patients."""
        from netprog.methods.gves.cbow import initial_vectors, train_cbow, train_gensim
        from netprog.methods.steps.walks import random_walks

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
