"""Judging one model or signature on one cohort."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError
from netprog.core.features import covariate_behind, layer_of, layers_of
from netprog.core.outcome import has_times
from netprog.core.study import CLINICAL, Study
from netprog.evaluation.diagnostics import adjusters
from netprog.models.admission import recognise_training_patients
from netprog.models.model import Model
from netprog.models.prediction import LEAST_EVENTS_TO_JUDGE, NOT_EXTERNAL, endpoint_mismatch, outcome_notes
from netprog.models.submodels import GENES
from netprog.stats.curves import group_curves
from netprog.stats.hazard_ratios import estimable
from netprog.stats.metrics import is_followed
from netprog.validation import measures
from netprog.validation.added_value import LEAST_EVENTS_TO_FIT, adjusted, cross_validated, gain_in_c
from netprog.validation.entrants import Entrant
from netprog.validation.figures import OK, Figure
from netprog.validation.scores import COMBINED, PARTS, Score, Scores, score_model, score_signature
from netprog.validation.subgroups import subgroup_table

SIMULATED = "The training or the judged patients are SIMULATED."


@dataclass(eq=False)
class Verdict:
    figures: list[tuple[str, Figure]] = field(default_factory=list)  # with their parts
    tables: list[tuple[str, pd.DataFrame]] = field(default_factory=list)  # with their names in `Validation`
    notes: list[str] = field(default_factory=list)
    patients: int = 0
    events: int = 0
    lacking: list[str] = field(default_factory=list)
    harmonised: bool = False
    external: bool = True


def score(entrant: Entrant, study: Study) -> Scores:
    if isinstance(entrant.scorer, Model):
        return score_model(entrant.scorer, study)
    scores = score_signature(entrant.scorer, study)
    if entrant.trained:
        scores.in_training = recognise_training_patients(entrant.trained, study.X)
        scores.notes.append(f"Its weights were learnt from {entrant.trained.study}.")
    return scores


def judge(
    entrant: Entrant, study: Study, scores: Scores, subgroups: Sequence[str], apart: Sequence[str], seed: int
) -> Verdict:
    """`apart` names the clinical columns that are not to be adjusted for."""
    kept = _judged_patients(study, scores)
    y, parts = study.y[kept], {part: own.rows(kept) for part, own in scores.parts.items()}
    clinical = study.X.loc[kept, study.X.columns.get_level_values(0) == CLINICAL]
    covariates = adjusters(clinical)
    covariates = estimable(covariates[[name for name in covariates if covariate_behind(name) not in apart]])
    verdict = Verdict(
        notes=outcome_notes(study) + scores.notes, patients=len(y), events=int(y["event"].sum()), lacking=scores.lacking
    )
    verdict.harmonised = any(own.platform is not None for part, own in scores.admitted.items() if part != CLINICAL)
    if study.simulated or (entrant.trained and entrant.trained.simulated):
        verdict.notes.append(SIMULATED)
    if scores.in_training.any():
        verdict.notes.append(f"{scores.in_training.sum()} patients trained it, and are left out.")
    if mismatch := endpoint_mismatch(entrant.trained.endpoint if entrant.trained else None, study.endpoint):
        verdict.notes.append(f"It is {mismatch}, so its probabilities are not judged.")

    refused = _fill_in_parts(parts, scores.refused, y, covariates, seed)
    for part in PARTS:
        if part in parts:
            _measure(verdict, part, parts[part], y, entrant.horizon_years, mismatch)
        else:
            verdict.figures.append((part, Figure("c_index", status=refused[part])))
    if not np.isnan(scores.coverage):
        verdict.figures.append((GENES, Figure("coverage", scores.coverage)))
    if has_times(y) and GENES in parts:
        verdict.figures += [(GENES, figure) for figure in adjusted(y, parts[GENES].risk, covariates)]
        if not covariates.empty:
            verdict.notes.append(f"Adjusted for {', '.join(dict.fromkeys(map(covariate_behind, covariates)))}.")
        table = layer_of(clinical, CLINICAL) if layers_of(clinical) else clinical
        verdict.tables.append(("subgroups", subgroup_table(y, parts[GENES].risk, table, subgroups)))
    if scores.lacking and GENES in parts:  # a clinical fit that is short of its covariates is too easy to beat
        parts = {GENES: parts[GENES]}
        refused = _fill_in_parts(parts, {}, y, covariates, seed)
    if absent := [part for part in (COMBINED, CLINICAL) if part not in parts]:
        verdict.figures.append((COMBINED, Figure("delta_c", status=refused[absent[0]])))
    elif has_times(y):
        verdict.figures.append((COMBINED, gain_in_c(y, parts[COMBINED], parts[CLINICAL])))
    if scores.lenders:
        verdict.external = False
        verdict.notes.append(
            f"It borrowed from these patients ({', '.join(scores.lenders)}), so this is no validation."
        )
        verdict.figures = [(part, _saying(figure, NOT_EXTERNAL)) for part, figure in verdict.figures]
    if mismatch:
        verdict.figures = [(part, _saying(figure, mismatch)) for part, figure in verdict.figures]
    return verdict


def _judged_patients(study: Study, scores: Scores) -> np.ndarray:
    known = ~np.isnan(study.y["time"]) & ~np.isnan([own.risk for own in scores.parts.values()]).any(axis=0)
    kept = known & ~scores.in_training
    if not known.any():
        raise NetprogError(
            "The cohort has no outcomes: name their columns with `intake.time_column` and `intake.event_column`."
        )
    if (events := study.y["event"][kept].sum()) < LEAST_EVENTS_TO_JUDGE:
        besides = f" besides the {scores.in_training.sum()} patients who trained it" * bool(scores.in_training.any())
        raise NetprogError(f"A validation needs {LEAST_EVENTS_TO_JUDGE} events, and there are {events}{besides}.")
    return np.asarray(kept)


def _fill_in_parts(
    parts: dict[str, Score], refused: dict[str, str], y: np.ndarray, covariates: pd.DataFrame, seed: int
) -> dict[str, str]:
    """Cross-validate the parts that have no fit of their own. Returns why the others have no score."""
    reasons = dict.fromkeys([GENES, COMBINED], "it has no fit on genes alone")
    if covariates.empty or y["event"].sum() < LEAST_EVENTS_TO_FIT or not has_times(y):
        why = "there are no covariates" if covariates.empty else f"needs the times of {LEAST_EVENTS_TO_FIT} events"
        return reasons | {CLINICAL: why, COMBINED: why} | refused
    values = {CLINICAL: covariates.to_numpy()}
    if GENES in parts:
        values[COMBINED] = np.c_[parts[GENES].risk, covariates]
    for part in values.keys() - parts.keys() - refused.keys():
        parts[part] = cross_validated(values[part], y, seed)
    return reasons | refused


def _measure(verdict: Verdict, part: str, own: Score, y: np.ndarray, horizon: float, mismatch: str | None) -> None:
    figures = measures.discrimination(y, own, horizon)
    tables = {"risk_groups": group_curves(y, own.groups)}
    if own.probability is not None and not mismatch and has_times(y):
        figures += measures.calibration(y, own.probability, horizon)
        if is_followed(y, horizon):
            tables["calibration"] = measures.calibration_curve(y, own.probability, horizon)
            tables["decision_curves"] = measures.decision_curve(y, own.probability, horizon)
    elif own.status == OK:
        figures.append(Figure("calibration_slope", status="it gives no probability of this outcome"))
    verdict.figures += [(part, _saying(figure, own.status)) for figure in figures]
    verdict.tables += [(name, table.assign(part=part)) for name, table in tables.items()]


def _saying(figure: Figure, status: str) -> Figure:
    """A figure's own status goes first."""
    return figure._replace(status=status) if figure.status == OK else figure
