"""The functions of the prediction stage."""

from dataclasses import replace
from functools import partial
from typing import Annotated

import pandas as pd
from pydantic import Field, PositiveFloat

from netprog.core.errors import NetprogError
from netprog.core.parameters import Listed, Section
from netprog.core.study import Study
from netprog.models.admission import Admitted, admit
from netprog.models.explain import contributions, linear_weights
from netprog.models.model import SURVIVAL_YEARS, Model
from netprog.models.prediction import Prediction, predict
from netprog.models.preparation import TAKEN_AS_LOG_IN_FORMAT_1
from netprog.models.ranking import ready_for
from netprog.reading.load import study_from
from netprog.reading.options import Endpoint, IntakeOptions
from netprog.reading.raw import StudyTables
from netprog.reading.scales import TOO_FEW_FOR_DEPTH
from netprog.report.prediction import prediction_page


class PredictionOptions(Section):
    harmonise: bool = Field(False, description="Whether to move a cohort from another platform onto the model's scale.")
    years: Annotated[list[PositiveFloat], Listed] = Field(
        list(SURVIVAL_YEARS), description="When to give the chance of no event."
    )
    endpoint: Endpoint | None = Field(
        None, description="What a stored model is judged on; by default intake.endpoint if it is set, or else its own."
    )


def read_new_study(
    tables: StudyTables | list[StudyTables], model: Model, options: IntakeOptions, prediction: PredictionOptions
) -> tuple[Study, pd.DataFrame]:
    """The model decides the covariates, the gene names and, unless the user did, the endpoint."""
    if isinstance(tables, list):
        raise NetprogError("Prediction takes one study: give one, or judge on several with `netprog validate`.")
    endpoint = prediction.endpoint or model.endpoint
    own = {"covariates": model.covariates} | ({} if endpoint == "label" else {"endpoint": endpoint})
    read = partial(study_from, tables, model.gene_names, need_outcomes=False)
    study = read(options.model_copy(update=own))
    if (
        model.preparation is None
        and model.mrna_scale == "log"
        and not options.mrna_scale
        and study.mrna_scale in TAKEN_AS_LOG_IN_FORMAT_1
    ):
        study = read(options.model_copy(update=own | {"mrna_scale": "log"}))
    if model.predictor.inputs.relative:  # a panel needs no such correction
        study = replace(study, intake=study.intake[study.intake["reason"] != TOO_FEW_FOR_DEPTH])
    return study, study.intake


def ready_model(model: Model, study: Study) -> Model:
    return ready_for(model, study)


def admit_patients(model: Model, study: Study, options: PredictionOptions) -> Admitted:
    return admit(model, study, options.harmonise)


def score_patients(model: Model, admitted: Admitted, options: PredictionOptions) -> Prediction:
    return predict(model, admitted, options.years)


def explain_risks(model: Model, admitted: Admitted) -> pd.DataFrame:
    weights = linear_weights(model.predictor, model.covariation)
    return contributions(admitted.predictor, weights, model.pathways, admitted.study.X)


def write_prediction_page(study: Study, model: Model, summary: str, *tables: pd.DataFrame) -> str:
    return prediction_page(study.name, model, summary, *tables)
