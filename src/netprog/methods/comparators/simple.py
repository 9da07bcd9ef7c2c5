"""Simple ways to choose genes for a forest: the bar that a network method has to clear."""

import numpy as np
import pandas as pd
from scipy import stats

from netprog.core.features import look_standardised
from netprog.core.network import Network
from netprog.core.parameters import parameter
from netprog.methods.base import TwoClassMethod, by_score
from netprog.methods.declare import HORIZON, NETWORK, SEED, TREES, estimator, signature_size
from netprog.methods.steps.cohort import Cohort


@estimator
class DiffGene(TwoClassMethod):
    """The largest fold changes among genes with p < 0.05; the largest |t| on z-scores or where none passes.

    Examples
    --------
    >>> method = netprog.DiffGene(n_genes=3).fit(study.X, study.y)
    >>> len(method.signature_)
    3
    """

    horizon_years: float = HORIZON
    n_genes: int = signature_size(150)
    fold_change: float = parameter(1.5, "The least fold change between the classes.", gt=0)
    n_trees: int = TREES
    random_state: int | None = SEED

    def rank(self, cohort: Cohort) -> pd.DataFrame:
        values, t = cohort.values, cohort.t[cohort.layer].abs().to_numpy()
        change = np.abs(values[cohort.poor].mean(axis=0) - values[~cohort.poor].mean(axis=0)).astype(float)
        passed = (change > np.log2(self.fold_change)) & (2 * stats.t.sf(t, len(values) - 2) < 0.05)
        if cohort.layer != "mrna" or look_standardised(values) or not passed.any():
            return by_score(t, cohort.genes).assign(ranked_by="t")
        return by_score(change[passed], cohort.genes[passed]).assign(ranked_by="log2 fold change")


@estimator
class RandomGenes(TwoClassMethod):
    """Control: genes drawn at random, afresh for each set of training patients."""

    horizon_years: float = HORIZON
    n_genes: int = signature_size(150)
    n_trees: int = TREES
    random_state: int | None = SEED

    def rank(self, cohort: Cohort) -> pd.DataFrame:
        patients = pd.util.hash_pandas_object(cohort.layers[cohort.layer].index).to_numpy().sum()
        return by_score(np.random.default_rng([self._seed(), patients]).random(len(cohort.genes)), cohort.genes)


@estimator
class TopHubs(TwoClassMethod):
    """Control: the measured genes with the most neighbours."""

    network: Network | None = NETWORK
    horizon_years: float = HORIZON
    n_genes: int = signature_size(250)
    n_trees: int = TREES
    random_state: int | None = SEED

    def rank(self, cohort: Cohort) -> pd.DataFrame:
        network = self._network.among(cohort.genes)
        return by_score(network.degree.astype(float), network.genes)
