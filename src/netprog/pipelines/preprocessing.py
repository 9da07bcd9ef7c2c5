"""One primary tumour a patient, current symbols, a log scale, and labels at the horizon."""

from typing import Any

import pandas as pd
from kedro.pipeline import Node

from netprog.network import Network
from netprog.outcome import labels_at
from netprog.study.genes import GeneNames
from netprog.study.load import match_study
from netprog.study.options import IntakeOptions
from netprog.study.study import RawStudy, Study


def match(
    raw: RawStudy, names: GeneNames, network: Network, reference_intake: pd.DataFrame, options: dict[str, Any]
) -> tuple[Study, pd.DataFrame]:
    study = match_study(raw, names, network, reference_intake, IntakeOptions(**options))
    return study, study.intake


def label(study: Study, horizon_years: float) -> pd.DataFrame:
    return pd.DataFrame({"patient": study.X.index, "label": labels_at(study.y, horizon_years)})


def create_nodes() -> list[Node]:
    inputs = ["raw_study", "gene_names", "network", "reference_intake", "params:intake"]
    return [
        Node(match, inputs, ["study", "intake"], name="match_patients_and_genes"),
        Node(label, ["study", "params:horizon_years"], "labels", name="label_at_horizon"),
    ]
