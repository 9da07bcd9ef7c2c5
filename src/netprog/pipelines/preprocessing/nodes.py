"""The functions of the preprocessing stage."""

import pandas as pd

from netprog.core.gene_names import GeneNames
from netprog.core.network import Network
from netprog.core.outcome import labels_at
from netprog.core.study import RawStudy, Study
from netprog.reading.features import Features
from netprog.reading.match import match_study
from netprog.reading.options import IntakeOptions


def match(
    raw: RawStudy,
    names: GeneNames,
    network: Network,
    reference_intake: pd.DataFrame,
    options: IntakeOptions,
    features: Features,
) -> tuple[Study, pd.DataFrame]:
    study = match_study(raw, names, network, reference_intake, options, features)
    return study, study.intake


def label_patients(study: Study, horizon_years: float) -> pd.DataFrame:
    return pd.DataFrame({"patient": study.X.index, "label": labels_at(study.y, horizon_years)})
