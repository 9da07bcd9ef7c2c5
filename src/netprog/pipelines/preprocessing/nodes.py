"""The functions of the preprocessing stage."""

from dataclasses import replace

import pandas as pd

from netprog.core.cohorts import SEPARATOR
from netprog.core.errors import NetprogError
from netprog.core.gene_names import GeneNames
from netprog.core.ids import id_key, patient_name
from netprog.core.network import Network
from netprog.core.outcome import labels_at
from netprog.core.study import RawStudy, Study
from netprog.models.pool import pool
from netprog.reading.features import Features
from netprog.reading.match import match_study
from netprog.reading.options import IntakeOptions


def match(
    raw: RawStudy | list[RawStudy],
    names: GeneNames,
    network: Network,
    reference_intake: pd.DataFrame,
    options: IntakeOptions,
    features: Features,
) -> tuple[Study, pd.DataFrame]:
    if isinstance(raw, RawStudy):
        study = match_study(raw, names, network, reference_intake, options, features)
        return study, study.intake
    excluded = _excluded_from(raw, options.exclude)
    study = pool(
        match_study(own, names, network, reference_intake[:0], options.model_copy(update={"exclude": ids}), features)
        for own, ids in zip(raw, excluded)
    )
    intake = pd.concat([study.intake, reference_intake], ignore_index=True)
    return replace(study, intake=intake), intake


def _excluded_from(studies: list[RawStudy], excluded: list[str]) -> list[list[str]]:
    """Each study's own. An id that several have must say whose it is, as "cohort :: patient"."""
    by_study: list[list[str]] = [[] for _ in studies]
    for given in excluded:
        cohort, _, patient = given.rpartition(SEPARATOR)
        owners = [
            at
            for at, own in enumerate(studies)
            if id_key(patient_name(patient)) in own.patients and cohort in ("", own.name)
        ]
        if len(owners) != 1:
            raise NetprogError(
                f"{len(owners)} of the studies have the patient {given!r}: write it in `intake.exclude` as the "
                f"study's name, {SEPARATOR.strip()} between spaces, and the id."
            )
        by_study[owners[0]].append(patient)
    return by_study


def label_patients(study: Study, horizon_years: float) -> pd.DataFrame:
    return pd.DataFrame({"patient": study.X.index, "label": labels_at(study.y, horizon_years)})
