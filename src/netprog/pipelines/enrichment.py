"""Pathways, driver genes and survival curves for the signatures."""

import math

import pandas as pd
from kedro.pipeline import Node

from netprog.biology.enrichment import driver_sets, enrich
from netprog.biology.survival import gene_survival
from netprog.study.study import Study

SIGNATURES = ("network_cox", "gves", "gves_signed", "gan_pagerank")


def gather(*signatures: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([table.assign(method=name) for name, table in zip(SIGNATURES, signatures)], ignore_index=True)


def find_pathways(study: Study, signatures: pd.DataFrame, sets: pd.DataFrame, sizes: dict[str, int]) -> pd.DataFrame:
    return enrich(study, signatures, sets, (sizes["min_size"], sizes["max_size"]))


def find_drivers(study: Study, signatures: pd.DataFrame, drivers: pd.DataFrame, cancer: str | None) -> pd.DataFrame:
    return enrich(study, signatures, driver_sets(drivers, cancer), (1, math.inf))


def create_nodes() -> list[Node]:
    given = ["study", "signatures"]
    return [
        Node(gather, [f"signature_{name}" for name in SIGNATURES], "signatures", name="gather_signatures"),
        Node(find_pathways, [*given, "gene_sets", "params:enrichment"], "enrichment", name="test_pathways"),
        Node(find_drivers, [*given, "drivers", "params:cancer"], "driver_tests", name="test_drivers"),
        Node(gene_survival, given, ["gene_survival", "gene_curves"], name="follow_each_gene"),
    ]
