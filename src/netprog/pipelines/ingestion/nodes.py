"""The functions of the ingestion stage."""

import pandas as pd

from netprog.core.gene_names import GeneNames
from netprog.core.network import Network
from netprog.core.study import RawStudy
from netprog.reading.edges import build_network
from netprog.reading.intake import Intake
from netprog.reading.options import IntakeOptions
from netprog.reading.raw import StudyTables, interpret_study
from netprog.reading.reference import ReferenceTables, with_current_symbols


def take_gene_names(reference: ReferenceTables) -> GeneNames:
    return reference.gene_names


def make_network(reference: ReferenceTables, names: GeneNames, min_score: float | None) -> tuple[Network, pd.DataFrame]:
    intake = Intake(reference.notes.rows)
    network = build_network(reference.edges, names, min_score, intake)
    return network, intake.table()


def name_gene_sets(reference: ReferenceTables, names: GeneNames) -> pd.DataFrame:
    return with_current_symbols(reference.gene_sets, names)


def name_drivers(reference: ReferenceTables, names: GeneNames) -> pd.DataFrame:
    return with_current_symbols(reference.drivers, names)


def make_raw_study(
    tables: StudyTables | list[StudyTables], names: GeneNames, options: IntakeOptions
) -> RawStudy | list[RawStudy]:
    if isinstance(tables, list):
        return [interpret_study(own, names, options) for own in tables]
    return interpret_study(tables, names, options)
