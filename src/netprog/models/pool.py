"""Several studies as one."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from netprog.core.cohorts import SEPARATOR, pool_name, separate
from netprog.core.errors import NetprogError
from netprog.core.features import aligned
from netprog.core.ids import claim_name
from netprog.core.outcome import plain_outcome
from netprog.core.study import CLINICAL, OMICS, Study
from netprog.models.admission import renamed
from netprog.models.cohort_scales import LEAST_IN_COHORT
from netprog.models.training_patients import KnownPatients
from netprog.reading.intake import CHECK, Intake


def pool(studies: Iterable[Study]) -> Study:
    """Make one study of several, which any estimator fits.

    It has the union of their features, and its ids read "cohort :: patient". By those, a fit standardises each gene
    within each cohort and gives each cohort its own baseline hazard, and metrics compare patients within cohorts.

    Parameters
    ----------
    studies : iterable of Study
        With one endpoint. The first gives the network, the gene names and the scale on which a model takes new
        patients. A patient who is in two counts in the earlier one.

    Examples
    --------
    >>> both = netprog.pool([study, other_study])
    >>> len(netprog.NetworkCox().fit(both.X, both.y).predict(both.X))
    240
    """
    given = list(studies)
    if not given or not all(isinstance(study, Study) for study in given):
        raise NetprogError("A pool needs a list of studies, as load_study returns them.")
    if len(given) == 1:
        return given[0]
    first, notes = given[0], Intake()
    parts = _named_apart([part for study in given for part in separate(study)])
    _require_alike(parts)
    accounts = [_account(study) for study in _named_apart(given) if len(study.intake)]
    parts = _each_patient_once([replace(part, X=renamed(part.X, first.gene_names)) for part in parts], notes)
    intake = pd.concat([*accounts, notes.table()], ignore_index=True)
    if len(parts) == 1:
        return replace(parts[0], intake=intake)
    columns = _union(parts)
    ids = pd.Index([f"{part.name}{SEPARATOR}{patient}" for part in parts for patient in part.X.index], name="patient")
    X = pd.DataFrame(np.concatenate([_values(part, columns) for part in parts]), ids, columns, copy=False)
    y = np.concatenate([plain_outcome(part.y) for part in parts])
    name, simulated = pool_name([part.name for part in parts]), any(part.simulated for part in parts)
    return replace(first, name=name, X=X, y=y, intake=intake, simulated=simulated)


def _named_apart(studies: list[Study]) -> list[Study]:
    taken: set[str] = set()
    return [replace(study, name=claim_name(study.name.replace(SEPARATOR, " "), taken)) for study in studies]


def _require_alike(studies: list[Study]) -> None:
    if len({study.endpoint for study in studies}) > 1:
        endpoints = ", ".join(f"{study.name} has {study.endpoint}" for study in studies)
        raise NetprogError(f"A pool needs one endpoint, and {endpoints}: read them all with the same `endpoint`.")
    for study in studies:
        if np.isnan(plain_outcome(study.y)["time"]).any():
            raise NetprogError(f"{study.name} has patients without an outcome: read it with need_outcomes=True.")
        if len(study.X) < LEAST_IN_COHORT:
            raise NetprogError(
                f"{study.name} has {len(study.X)} patients, and a cohort needs {LEAST_IN_COHORT} to be standardised: "
                "leave it out of the pool."
            )


def _each_patient_once(studies: list[Study], notes: Intake) -> list[Study]:
    kept: list[Study] = []
    earlier = KnownPatients()
    for study in studies:
        is_new = np.ones(len(study.X), bool)
        for name, known in earlier.among(study.X).items():
            repeated = known & is_new
            notes.note(study.name, "patient", study.X.index[repeated], "dropped", f"the same patient is in {name}")
            is_new &= ~repeated
        if is_new.sum() < LEAST_IN_COHORT:
            notes.note(study.name, "cohort", [study.name], CHECK, f"left out: only {is_new.sum()} patients are new")
            continue
        kept.append(study.rows(is_new))
        earlier.add(study.name, kept[-1].X)
    return kept


def _union(studies: list[Study]) -> pd.MultiIndex:
    """The layers in the usual order, each sorted, so that a fit can take one without a copy."""
    columns = studies[0].X.columns.append([study.X.columns for study in studies[1:]]).unique().sort_values()
    order = pd.Index([*OMICS, CLINICAL]).get_indexer(columns.get_level_values(0))
    return columns[np.argsort(order, kind="stable")].remove_unused_levels()


def _values(study: Study, columns: pd.MultiIndex) -> np.ndarray:
    """A gene outside a panel was not measured. Otherwise one that no variant names is wild type."""
    is_panel = study.preparation is not None and study.preparation.targeted
    values = aligned(study.X, columns)
    if is_panel:
        values[:, (columns.get_level_values(0) == "mutation") & ~columns.isin(study.X.columns)] = np.nan
    return values


def _account(study: Study) -> pd.DataFrame:
    """Studies' files often have the same names."""
    sources = study.intake["source"]
    return study.intake.assign(source=sources.where(sources == study.name, f"{study.name}/" + sources))
