"""The functions of the network reconstruction stage."""

import pandas as pd

from netprog.core.network import Network
from netprog.core.study import Study
from netprog.methods.gan_pagerank.estimator import GanPageRank
from netprog.methods.gves.estimator import GVES
from netprog.pipelines.steps import fallible, set_up


@fallible(outputs=2)
def reconstruct_for_gves(
    study: Study, labels: pd.DataFrame, name: str, **settings: object
) -> tuple[pd.DataFrame, Network]:
    gves, cohort = set_up(GVES, name, study, labels, settings)
    return gves.reconstruct(cohort)


@fallible(outputs=2)
def reconstruct_for_gan(
    study: Study, labels: pd.DataFrame, name: str, **settings: object
) -> tuple[pd.DataFrame, Network]:
    gan, cohort = set_up(GanPageRank, name, study, labels, settings)
    return gan.reconstruct(cohort)
