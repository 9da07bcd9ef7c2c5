"""The functions of the gves stage."""

import pandas as pd

from netprog.core.network import Network
from netprog.core.study import Study
from netprog.methods.gves.estimator import GVES
from netprog.pipelines.steps import fallible, set_up


@fallible(outputs=1)
def group_by_expression(study: Study, labels: pd.DataFrame, name: str, **settings: object) -> pd.DataFrame:
    gves, cohort = set_up(GVES, name, study, labels, settings)
    return gves.group(cohort)


@fallible(outputs=1)
def embed_and_rank(
    study: Study,
    labels: pd.DataFrame,
    name: str,
    scores: pd.DataFrame,
    subnetwork: Network,
    groups: pd.DataFrame,
    **settings: object,
) -> pd.DataFrame:
    gves, cohort = set_up(GVES, name, study, labels, settings)
    return gves.rank_by_vectors(cohort, scores, subnetwork, groups)


@fallible(outputs=1)
def select_genes(
    study: Study, labels: pd.DataFrame, name: str, ranking: pd.DataFrame, **settings: object
) -> pd.DataFrame:
    gves, cohort = set_up(GVES, name, study, labels, settings)
    return gves.select(cohort, ranking)
