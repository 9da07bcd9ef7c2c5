"""The functions of the enrichment stage."""

import math

import pandas as pd

from netprog.biology.enrichment import Enrichment, driver_sets, enrich
from netprog.biology.survival import gene_survival
from netprog.core.errors import Failure
from netprog.core.study import Study
from netprog.models.cohort_scales import on_one_scale


def gather_signatures(methods: list[str], *signatures: pd.DataFrame | Failure) -> pd.DataFrame:
    tables = [
        table.assign(method=method) for method, table in zip(methods, signatures) if not isinstance(table, Failure)
    ]
    if not tables:
        return pd.DataFrame(columns=["gene", "layer", "score", "direction", "method"], dtype="str")
    return pd.concat(tables, ignore_index=True)


def find_pathways(study: Study, signatures: pd.DataFrame, sets: pd.DataFrame, sizes: Enrichment) -> pd.DataFrame:
    return enrich(study, signatures, sets, (sizes.min_size, sizes.max_size))


def find_drivers(study: Study, signatures: pd.DataFrame, drivers: pd.DataFrame, cancer: str | None) -> pd.DataFrame:
    return enrich(study, signatures, driver_sets(drivers, cancer), (1, math.inf))


def follow_each_gene(study: Study, signatures: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    return gene_survival(on_one_scale(study), signatures)
