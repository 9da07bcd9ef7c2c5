"""Many models and signatures on many cohorts."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from netprog.core.cohorts import separate
from netprog.core.errors import Failure, NetprogError, without_examples
from netprog.core.features import layers_of
from netprog.core.ids import claim_name, slug
from netprog.core.outcome import has_times
from netprog.core.study import Study
from netprog.models.model import Model
from netprog.models.prediction import LEAST_EVENTS_TO_JUDGE
from netprog.models.signature import PROLIFERATION, Signature, load_signature
from netprog.models.submodels import GENES
from netprog.models.training_patients import KnownPatients
from netprog.reading import synonyms
from netprog.validation.adapting import adapt
from netprog.validation.cohort import Verdict, judge, score
from netprog.validation.entrants import Entrant, enter
from netprog.validation.figures import Figure
from netprog.validation.floor import RANDOM, random_floor
from netprog.validation.pooling import POOLED, pool_figures
from netprog.validation.scores import PARTS
from netprog.validation.subgroups import SUBGROUP_COLUMNS

_MOST_SHARED = 0.05  # of a cohort's patients with an earlier one, for both to count as independent
_COLUMNS = {
    "cohorts": [
        "endpoint",
        "horizon_years",
        "patients",
        "events",
        "lacks",
        "harmonised",
        "external",
        "pooled",
        "notes",
    ],
    "subgroups": SUBGROUP_COLUMNS,
    "risk_groups": ["part", "risk_group", "days", "survival", "at_risk"],
    "calibration": ["part", "patients", "predicted", "observed"],
    "decision_curves": ["part", "threshold", "net_benefit", "treat_all"],
}
Reader = tuple[str, Callable[[], Study]]  # a cohort's name, and what reads it when its turn comes
logger = logging.getLogger(__name__)


class Validation(NamedTuple):
    metrics: pd.DataFrame
    cohorts: pd.DataFrame
    subgroups: pd.DataFrame
    risk_groups: pd.DataFrame
    calibration: pd.DataFrame
    decision_curves: pd.DataFrame
    adapted: dict[str, Model]


def validate(
    models: Sequence[Model | Signature],
    studies: Sequence[Study],
    *,
    train: Study | None = None,
    subgroups: Sequence[str] = (),
    horizon_years: float | None = None,
    seed: int = 0,
) -> Validation:
    """Judge models and published signatures on other cohorts, beside proliferation and random signatures.

    Parameters
    ----------
    models : sequence of Model or Signature
        What to judge.
    studies : sequence of Study
        The cohorts. One from another platform is harmonised, and one that fails costs its own rows only.
    train : Study, optional
        The patients from whom a signature without weights or directions gets its weights.
    subgroups : sequence of str
        Covariates of the studies to make subgroups of, besides stage and age.
    horizon_years : float, optional
        For the signatures; by default the first model's. A model is judged at its own.
    seed : int
        For the random signatures, and for the folds within a cohort.

    Returns
    -------
    Validation
        The tables `metrics`, `cohorts`, `subgroups`, `risk_groups`, `calibration` and `decision_curves`, and the
        models that were `adapted` to another platform, by <model>_<cohort>.

    Examples
    --------
    >>> model = netprog.Model.from_estimator(netprog.NetworkCox().fit(study.X, study.y), study)
    >>> metrics = netprog.validate([model], [other_study]).metrics
    >>> metrics.query("model == 'network_cox'")["part"].unique().tolist()
    ['genes', 'clinical', 'combined']
    """
    if not studies or not all(isinstance(study, Study) for study in studies):
        raise NetprogError("`studies` must list at least one study, as load_study returns it.")
    cohorts = [cohort for study in studies for cohort in separate(study)]
    readers: list[Reader] = [(study.name, lambda study=study: study) for study in cohorts]  # type: ignore[misc]
    return run_validation(enter(models, train, horizon_years), readers, subgroups, seed)


def run_validation(
    entrants: Sequence[Entrant], readers: Iterable[Reader], subgroups: Sequence[str], seed: int
) -> Validation:
    run, taken = _Run(entrants, [slug(name) for name in subgroups], seed), {POOLED}
    for given, read in readers:
        name = claim_name(given, taken)
        logger.info("Judging on %s", name)
        try:
            study = read()
        except NetprogError as error:
            logger.warning("%s cannot be read: %s", name, error)
            for entrant in entrants:
                run.record(name, entrant, None, _refusal(without_examples(str(error))))
        else:
            with threadpool_limits(1):  # the matrices are too small to share out
                run.add_cohort(name, study)
    return run.result()


def _refusal(reason: str) -> Verdict:
    return Verdict([(part, Figure("c_index", status=reason)) for part in PARTS], notes=[reason])


class _Run:
    """Gathers the results cohort by cohort, so that only one is in memory at a time."""

    def __init__(self, entrants: Sequence[Entrant], subgroups: list[str], seed: int) -> None:
        self.entrants, self.subgroups, self.seed = entrants, subgroups, seed
        self.models = [entrant.scorer for entrant in entrants if isinstance(entrant.scorer, Model)]
        covariates = {*synonyms.COVARIATES, *(name for model in self.models for name in model.covariates)}
        self.apart = [name for name in subgroups if name not in covariates]
        self.proliferation = load_signature(PROLIFERATION)
        self.figures: list[tuple[object, ...]] = []
        self.tables: dict[str, list[pd.DataFrame]] = defaultdict(list)
        self.adapted: dict[str, Model] = {}
        self.earlier = KnownPatients()

    def add_cohort(self, name: str, study: Study) -> None:
        overlap = self._overlap(name, study)
        for entrant in self.entrants:
            verdict = self._verdict(name, entrant, study)
            if overlap:
                verdict.notes.append(overlap)
            self.record(name, entrant, study.endpoint, verdict, independent=not overlap)
        known = study.rows(~np.isnan(study.y["time"]))
        if "mrna" in layers_of(study.X) and known.y["event"].sum() >= LEAST_EVENTS_TO_JUDGE and has_times(known.y):
            self.figures.append((name, RANDOM, GENES, *random_floor(known, self.proliferation, self.seed)))

    def _verdict(self, name: str, entrant: Entrant, study: Study) -> Verdict:
        notes = []
        try:
            scores = score(entrant, study)
            if isinstance(entrant.scorer, Model) and (adapted := adapt(entrant.scorer, study, scores)):
                self.adapted[claim_name(slug(f"{entrant.name}_{name}"), set(self.adapted))] = adapted[0]
                notes.append(adapted[1])
            verdict = judge(entrant, study, scores, self.subgroups, self.apart, self.seed)
        except Exception as error:  # one pair's fault must not lose the others' results
            verdict = _refusal(Failure.of(error).reason)
        verdict.notes += notes
        return verdict

    def _overlap(self, name: str, study: Study) -> str | None:
        for other, shared in self.earlier.among(study.X).items():
            if shared.mean() > _MOST_SHARED:
                return f"It shares {shared.sum()} patients with {other}, so it is not pooled."
        self.earlier.add(name, study.X)
        return None

    def record(
        self, name: str, entrant: Entrant, endpoint: str | None, verdict: Verdict, independent: bool = False
    ) -> None:
        self.figures += [(name, entrant.name, part, *figure) for part, figure in verdict.figures]
        about = [endpoint, entrant.horizon_years, verdict.patients, verdict.events, ", ".join(verdict.lacking)]
        about += [
            verdict.harmonised,
            verdict.external,
            independent and verdict.external and verdict.patients > 0,
            " ".join(verdict.notes),
        ]
        for kind, table in [*verdict.tables, ("cohorts", pd.DataFrame([about], columns=_COLUMNS["cohorts"]))]:
            if len(table):
                self.tables[kind].append(table.assign(cohort=name, model=entrant.name))

    def result(self) -> Validation:
        tables = {
            kind: pd.concat(self.tables[kind] or [pd.DataFrame()], ignore_index=True).reindex(
                columns=["cohort", "model", *own]
            )
            for kind, own in _COLUMNS.items()
        }
        cohorts = tables["cohorts"]
        # Endpoints are not mixed: the pool has the first model's if any cohort does, and else the commonest.
        endpoints = cohorts.loc[cohorts["pooled"], "endpoint"]
        wanted = [model.endpoint for model in self.models[:1] if model.endpoint in endpoints.tolist()]
        cohorts["pooled"] &= cohorts["endpoint"].isin(wanted or endpoints.mode()[:1])
        figures = pd.DataFrame(self.figures, columns=["cohort", "model", "part", *Figure._fields])
        summary = pool_figures(figures.merge(cohorts.loc[cohorts["pooled"], ["cohort", "model"]]))
        metrics = pd.concat([figures, summary] if len(summary) else [figures], ignore_index=True)
        metrics = metrics.reindex(columns=summary.columns).drop(columns=["centre", "error"])
        return Validation(metrics, adapted=self.adapted, **tables)
