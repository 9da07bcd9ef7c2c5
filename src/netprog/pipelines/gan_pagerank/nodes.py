"""The functions of the gan pagerank stage."""

import pandas as pd

from netprog.core.network import Network
from netprog.core.study import Study
from netprog.methods.gan_pagerank.estimator import GanPageRank
from netprog.pipelines.steps import fallible, set_up


@fallible(outputs=2)
def train_gans_and_rank(
    study: Study, labels: pd.DataFrame, name: str, scores: pd.DataFrame, subnetwork: Network, **settings: object
) -> tuple[pd.DataFrame, pd.DataFrame]:
    gan, cohort = set_up(GanPageRank, name, study, labels, settings)
    return gan.rank_by_gans(cohort, scores, subnetwork)


@fallible(outputs=1)
def take_consensus(
    study: Study, labels: pd.DataFrame, name: str, ranking: pd.DataFrame, **settings: object
) -> pd.DataFrame:
    gan, cohort = set_up(GanPageRank, name, study, labels, settings)
    return gan.select(cohort, ranking)
