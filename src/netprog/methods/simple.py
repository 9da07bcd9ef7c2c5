"""Simple ways to choose genes for a forest: the bar that a network method has to clear."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from netprog.methods.base import TwoClassMethod, by_score
from netprog.methods.cohort import Cohort
from netprog.network import Network
from netprog.study.scales import look_standardised


@dataclass(eq=False, repr=False)
class DiffGene(TwoClassMethod):
    """The largest fold changes among genes with p < 0.05; the largest |t| on z-scores or where none passes."""

    horizon_years: float = 2
    n_genes: int = 150
    fold_change: float = 1.5
    n_trees: int = 200
    random_state: int | None = 0

    def rank(self, cohort: Cohort) -> pd.DataFrame:
        values, t = cohort.values, cohort.t[cohort.layer].abs().to_numpy()
        change = np.abs(values[cohort.poor].mean(axis=0) - values[~cohort.poor].mean(axis=0)).astype(float)
        passed = (change > np.log2(self.fold_change)) & (2 * stats.t.sf(t, len(values) - 2) < 0.05)
        if cohort.layer != "mrna" or look_standardised(values) or not passed.any():
            return by_score(t, cohort.genes).assign(ranked_by="t")
        return by_score(change[passed], cohort.genes[passed]).assign(ranked_by="log2 fold change")


@dataclass(eq=False, repr=False)
class RandomGenes(TwoClassMethod):
    """Control: genes drawn at random, afresh for each set of training patients."""

    horizon_years: float = 2
    n_genes: int = 150
    n_trees: int = 200
    random_state: int | None = 0

    def rank(self, cohort: Cohort) -> pd.DataFrame:
        patients = pd.util.hash_pandas_object(cohort.layers[cohort.layer].index).to_numpy().sum()
        return by_score(np.random.default_rng([self._seed(), patients]).random(len(cohort.genes)), cohort.genes)


@dataclass(eq=False, repr=False)
class TopHubs(TwoClassMethod):
    """Control: the measured genes with the most neighbours."""

    network: Network | None = None
    horizon_years: float = 2
    n_genes: int = 250
    n_trees: int = 200
    random_state: int | None = 0

    def rank(self, cohort: Cohort) -> pd.DataFrame:
        assert self.network is not None
        network = self.network.among(cohort.genes)
        return by_score(network.degree.astype(float), network.genes)
