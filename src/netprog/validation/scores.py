"""What a model or a signature says of one cohort's patients, before any outcome is looked at."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from netprog.core.arrays import z_scores
from netprog.core.errors import NetprogError
from netprog.core.features import aligned
from netprog.core.study import CLINICAL, Study
from netprog.models.admission import Admitted, admit, recognise_training_patients, renamed
from netprog.models.covariates import lacking_covariates
from netprog.models.model import Model
from netprog.models.predictor import risk_groups, thirds
from netprog.models.ranking import ready_for
from netprog.models.signature import Signature
from netprog.models.submodels import GENES
from netprog.validation.figures import OK

COMBINED = "combined"
PARTS = (GENES, CLINICAL, COMBINED)


@dataclass(frozen=True, eq=False)
class Score:
    """By patient. The risk is NaN for those who have none of the features."""

    risk: np.ndarray
    groups: np.ndarray
    probability: np.ndarray | None = None  # of an event by the horizon
    status: str = OK

    def rows(self, kept: np.ndarray) -> "Score":
        return Score(
            self.risk[kept],
            self.groups[kept],
            None if self.probability is None else self.probability[kept],
            self.status,
        )


@dataclass(eq=False)
class Scores:
    in_training: np.ndarray
    parts: dict[str, Score] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)  # why a part has no score
    coverage: float = np.nan
    notes: list[str] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)  # of the model's covariates
    lenders: list[str] = field(default_factory=list)  # the borrowed cohorts that have any of these patients
    admitted: dict[str, Admitted] = field(default_factory=dict)


def in_thirds(risk: np.ndarray, status: str = OK) -> Score:
    """Without a model's cut-offs, the groups are the cohort's own thirds."""
    return Score(risk, risk_groups(risk, thirds(risk[~np.isnan(risk)])), status=status)


def score_signature(signature: Signature, study: Study) -> Scores:
    if signature.is_bare:
        raise NetprogError(
            "It has neither weights nor directions: give training patients to learn them from (--train)."
        )
    weights = signature.named_as(study.gene_names).measured_in(study.X)
    values = aligned(study.X, pd.MultiIndex.from_product([["mrna"], weights.index]))
    risk = np.where(np.isnan(values).all(axis=1), np.nan, z_scores(values) @ weights.to_numpy())
    note = f"The cohort has {len(weights)} of its {len(signature.weights)} genes."
    share = len(weights) / len(signature.weights)
    return Scores(np.zeros(len(risk), bool), {GENES: in_thirds(risk)}, coverage=share, notes=[note])


def score_model(model: Model, study: Study) -> Scores:
    """Each fit that the model carries. One that cannot be applied costs its own part only."""
    model = ready_for(model, study)
    named = replace(study, X=renamed(study.X, model.gene_names))
    scores = Scores(recognise_training_patients(model, named.X), lenders=model.lenders(named))
    # Who taught the model is now known, and need not be looked for again for each part.
    model = replace(model, borrowed=None, sketches=[], id_stems=model.id_stems * (not scores.in_training.any()))
    fits = {name: alone for name in (GENES, CLINICAL) if (alone := model.alone(name))}
    if model not in fits.values():
        fits[COMBINED] = model
    for part, fit in fits.items():
        try:
            # Covariates alone must not be refused for the genes' scale.
            checked = replace(fit, reference=fit.reference[:0], platform=None) if part == CLINICAL else fit
            admitted = admit(checked, study, harmonise=False, or_harmonise=True)
        except NetprogError as error:
            scores.refused[part] = str(error)
            continue
        scores.parts[part], scores.admitted[part] = _score(fit, admitted), admitted
    if not scores.parts:
        raise NetprogError(next(iter(scores.refused.values())))
    fullest = list(scores.admitted.values())[-1]
    scores.notes, scores.coverage = list(fullest.notes), next(iter(fullest.coverage.values()), np.nan)
    scores.lacking = lacking_covariates(fullest.study.X, fits.get(CLINICAL, model).predictor.inputs)
    return scores


def _score(model: Model, admitted: Admitted) -> Score:
    predictor, X = admitted.predictor, admitted.study.X
    has_features = ~np.isnan(aligned(X, predictor.inputs.columns)).all(axis=1)
    # A patient without covariates has the average clinical risk, so that all parts are judged on the same patients.
    risk = np.where(has_features | (model.alone(CLINICAL) is model), predictor.risk(X), np.nan)
    probability = predictor.probability(risk, model.horizon_years)
    beyond_follow_up = probability is None or np.isnan(probability).all()
    return Score(risk, predictor.groups(risk), None if beyond_follow_up else probability)
