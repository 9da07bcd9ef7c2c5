"""Input files into tables, under their own sample and gene names."""

from typing import Any

import pandas as pd
from kedro.pipeline import Node

from netprog.network import Network
from netprog.study import reference
from netprog.study.files import Files
from netprog.study.genes import GeneNames
from netprog.study.intake import Intake
from netprog.study.load import read_raw_study
from netprog.study.options import IntakeOptions
from netprog.study.study import RawStudy


def read_network(files: Files, names: GeneNames, min_score: float | None) -> tuple[Network, pd.DataFrame]:
    intake = Intake()
    return reference.read_network(files, names, min_score, intake), intake.table()


def read_study(files: Files, names: GeneNames, options: dict[str, Any]) -> RawStudy:
    return read_raw_study(files, names, IntakeOptions(**options))


def create_nodes() -> list[Node]:
    named = ["reference_files", "gene_names"]
    return [
        Node(reference.read_gene_names, "reference_files", "gene_names", name="read_gene_names"),
        Node(read_network, [*named, "params:network.min_score"], ["network", "reference_intake"], name="read_network"),
        Node(reference.read_gene_sets, named, "gene_sets", name="read_gene_sets"),
        Node(reference.read_drivers, named, "drivers", name="read_drivers"),
        Node(read_study, ["study_files", "gene_names", "params:intake"], "raw_study", name="read_study"),
    ]
