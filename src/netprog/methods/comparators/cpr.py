"""CPR: clustering and PageRank (Choi, Park, Yoon and Ahn, Bioinformatics 2017)."""

from dataclasses import replace
from typing import ClassVar

import numpy as np
import pandas as pd

from netprog.core.network import Network
from netprog.core.parameters import parameter
from netprog.methods.base import TwoClassMethod, by_score
from netprog.methods.declare import DAMPING, HORIZON, NETWORK, PATIENT_GROUPS, SEED, TREES, estimator, signature_size
from netprog.methods.steps.cohort import Cohort, best, t_test
from netprog.methods.steps.grouping import group_patients
from netprog.methods.steps.pagerank import pagerank
from netprog.models.predictor import Inputs


@estimator
class CPR(TwoClassMethod):
    """Hubs whose PageRank rises most when links are weighted by |t|, within groups of similar patients.

    Examples
    --------
    >>> method = netprog.CPR(network=study.network, n_genes=20).fit(study.X, study.y)
    >>> len(method.signature_)
    20
    """

    paper: ClassVar = "CPR: Choi, Park, Yoon and Ahn. Bioinformatics, 2017."

    network: Network | None = NETWORK
    horizon_years: float = HORIZON
    n_genes: int = signature_size(70)
    max_groups: int = PATIENT_GROUPS
    damping: float = DAMPING
    hub_share: float = parameter(0.02, "The share of genes, by degree, that may be chosen.", gt=0, le=1)
    n_trees: int = TREES
    random_state: int | None = SEED

    def rank(self, cohort: Cohort) -> pd.DataFrame:
        network = self._network.among(cohort.genes)
        network = network.among(network.genes[network.degree > 0]) if network.adjacency.nnz else network
        values, adjacency = cohort.values[:, cohort.genes.get_indexer(network.genes)], network.adjacency
        plain = pagerank(adjacency, adjacency.data, self.damping)
        groups, _ = group_patients(values, self.max_groups, self._seed())
        total = np.zeros(len(plain))
        for group in np.unique(groups):
            poor = cohort.poor[groups == group]
            if min(poor.sum(), (~poor).sum()) >= 2:
                t = np.abs(t_test(values[groups == group], poor))
                total += pagerank(adjacency, t[adjacency.indices], self.damping) / plain
        return by_score(total / len(np.unique(groups)), network.genes, degree=network.degree)

    def select(self, cohort: Cohort, ranking: pd.DataFrame) -> pd.DataFrame:
        hubs = best(ranking["degree"].sort_index(), max(self.n_genes, int(self.hub_share * len(ranking))))
        return super().select(cohort, ranking[ranking.index.isin(hubs.index)])

    def _inputs(self, columns: pd.MultiIndex, values: np.ndarray) -> Inputs:
        return replace(Inputs.learn(columns, values), ranked=True)
