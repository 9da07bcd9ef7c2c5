"""CPR: clustering and PageRank (Choi, Park, Yoon and Ahn, Bioinformatics 2017)."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netprog.methods.base import TwoClassMethod, by_score
from netprog.methods.cohort import Cohort, best, t_test
from netprog.methods.grouping import group_patients
from netprog.methods.pagerank import pagerank
from netprog.methods.predictor import Inputs
from netprog.network import Network


@dataclass(eq=False, repr=False)
class CPR(TwoClassMethod):
    """Hubs whose PageRank rises most when links are weighted by |t|, within groups of similar patients."""

    network: Network | None = None
    horizon_years: float = 2
    n_genes: int = 70
    max_groups: int = 4
    damping: float = 0.7
    hub_share: float = 0.02
    n_trees: int = 200
    random_state: int | None = 0

    def rank(self, cohort: Cohort) -> pd.DataFrame:
        assert self.network is not None
        network = self.network.among(cohort.genes)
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
