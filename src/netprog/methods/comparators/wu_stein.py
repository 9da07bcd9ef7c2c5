"""Network modules and supervised principal components (Wu and Stein, Genome Biology 2012)."""

from typing import ClassVar

import numpy as np
import pandas as pd
import sklearn

from netprog.core.arrays import moments, z_scores
from netprog.core.errors import NetprogError
from netprog.core.features import columns_of
from netprog.core.network import Network
from netprog.core.parameters import parameter
from netprog.methods.base import TwoClassMethod
from netprog.methods.comparators.mcl import markov_clusters
from netprog.methods.declare import HORIZON, NETWORK, estimator
from netprog.methods.steps.cohort import Cohort, t_test
from netprog.methods.steps.correlation import first_component, unit_rows, weighted_by_correlation
from netprog.models.heads import Layers
from netprog.models.predictor import Inputs, Predictor, thirds


@estimator
class WuStein(TwoClassMethod):
    """The first principal component of the `n_modules` module means that differ most between the classes.

    Examples
    --------
    >>> method = netprog.WuStein(network=study.network, inflation=2, min_size=4).fit(study.X, study.y)
    >>> method.predict(other_study.X).shape
    (150,)
    """

    paper: ClassVar = "Wu and Stein. Genome Biology, 2012."
    cheap_parameters: ClassVar = ("n_modules",)

    network: Network | None = NETWORK
    horizon_years: float = HORIZON
    inflation: float = parameter(5, "Markov clustering's inflation: higher gives smaller modules.", gt=1)
    min_size: int = parameter(8, "The fewest genes in a module.", gt=0)
    min_correlation: float = parameter(0.25, "The least mean r within a module.", gt=0, le=1)
    n_modules: int = parameter(10, "The modules that are used.", gt=0)

    def rank(self, cohort: Cohort) -> pd.DataFrame:
        adjacency = self._network.among(cohort.genes).adjacency
        clusters = markov_clusters(weighted_by_correlation(adjacency, cohort.values), self.inflation)
        genes, modules = unit_rows(cohort.values), []
        for number in np.flatnonzero(np.bincount(clusters) >= max(self.min_size, 2)):
            members = clusters == number
            total, size = genes[members].sum(axis=0), members.sum()
            if (total @ total - size) / (size * (size - 1)) >= self.min_correlation:  # the mean r over all pairs
                score = abs(t_test(total[:, None], cohort.poor)[0])
                modules.append(pd.DataFrame({"score": score, "module": number}, cohort.genes[members]))
        if not modules:
            raise NetprogError(
                "No module is large and coherent enough: lower `wu_stein.min_size` or `min_correlation`."
            )
        return pd.concat(modules).sort_values("score", ascending=False, kind="stable")

    def select(self, cohort: Cohort, ranking: pd.DataFrame) -> pd.DataFrame:
        return cohort.signature(ranking[ranking["module"].isin(ranking["module"].unique()[: self.n_modules])])

    def train(self, cohort: Cohort, signature: pd.DataFrame) -> Predictor:
        values = cohort.take(columns_of(signature))
        inputs, members = (
            Inputs.learn(columns_of(signature), values),
            pd.get_dummies(signature["module"]).to_numpy(float),
        )
        totals = inputs.transform(values) @ members
        weights = members @ (first_component(z_scores(totals)) / moments(totals)[2])
        component = inputs.transform(values) @ weights
        logistic = sklearn.linear_model.LogisticRegression().fit(component[:, None], cohort.poor)
        head = Layers([weights[:, None] * logistic.coef_], [logistic.intercept_])
        return Predictor(inputs, head, thirds(head.risk(inputs.transform(values))), self.horizon_years)
