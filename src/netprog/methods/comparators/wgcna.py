"""WGCNA: weighted co-expression modules (Langfelder and Horvath, BMC Bioinformatics 2008)."""

from typing import ClassVar

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage

from netprog.core.errors import NetprogError
from netprog.core.parameters import parameter
from netprog.methods.base import TwoClassMethod, by_score
from netprog.methods.comparators.tree_cut import dynamic_tree_cut
from netprog.methods.declare import HORIZON, SEED, TREES, estimator, signature_size
from netprog.methods.steps.cohort import Cohort
from netprog.methods.steps.correlation import first_component, unit_rows

MERGE_HEIGHT = 0.15


def coexpression_modules(values: np.ndarray, power: float, min_size: int) -> np.ndarray:
    """A module number from 1 for each gene; 0 for genes in none."""
    genes = unit_rows(values)
    adjacency = np.abs(genes @ genes.T) ** np.float32(power)
    adjacency[adjacency < 1e-12] = 0  # their products would be denormal, and a hundred times slower
    np.fill_diagonal(adjacency, 0)
    degree = adjacency.sum(axis=0)
    distance = 1 - (adjacency @ adjacency.T + adjacency) / (np.minimum.outer(degree, degree) + 1 - adjacency)
    np.fill_diagonal(distance, 0)
    modules = dynamic_tree_cut(distance, min_size)
    while modules.max() > 1:
        merged = fcluster(linkage(_eigengenes(genes, modules), "average", "correlation"), MERGE_HEIGHT, "distance")
        if merged.max() == modules.max():
            break
        modules = np.r_[0, merged][modules]
    return modules


def _eigengenes(genes: np.ndarray, modules: np.ndarray) -> np.ndarray:
    blocks = [genes[modules == module].T for module in range(1, modules.max() + 1)]
    return np.array([block @ first_component(block) for block in blocks])


@estimator
class WGCNA(TwoClassMethod):
    """The module whose eigengene best follows the outcome, its genes ranked by their own correlation with it.

    Examples
    --------
    >>> method = netprog.WGCNA(min_size=5).fit(study.X, study.y)
    >>> method.predict(other_study.X).shape
    (150,)
    """

    paper: ClassVar = "WGCNA: Langfelder and Horvath. BMC Bioinformatics, 2008."

    horizon_years: float = HORIZON
    n_genes: int = signature_size(150)
    power: float = parameter(6, "The soft threshold: links weigh |r| to this power.", gt=0)
    min_size: int = parameter(20, "The fewest genes in a module.", gt=0)
    max_genes: int = parameter(
        5000, "The most variable genes that are clustered; the cost grows with their cube.", gt=0
    )
    n_trees: int = TREES
    random_state: int | None = SEED

    def rank(self, cohort: Cohort) -> pd.DataFrame:
        kept = np.sort(np.argsort(-cohort.values.var(axis=0), kind="stable")[: self.max_genes])
        values = cohort.values[:, kept]
        modules = coexpression_modules(values, self.power, self.min_size) if len(kept) > 2 else np.zeros(1, int)
        if not modules.any():
            raise NetprogError("WGCNA found no module: lower `wgcna.min_size` or `wgcna.power`.")
        genes, outcome = unit_rows(values), unit_rows(cohort.poor[:, None].astype(np.float32))[0]
        members = modules == 1 + np.abs(unit_rows(_eigengenes(genes, modules).T) @ outcome).argmax()
        return by_score(np.abs(genes[members] @ outcome).astype(float), cohort.genes[kept[members]])
