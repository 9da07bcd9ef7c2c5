"""The functions of the prediction stage."""

from functools import partial
from typing import Annotated

import pandas as pd
from pydantic import Field, PositiveFloat

from netprog.core.parameters import Listed, Section
from netprog.core.study import Study
from netprog.models.model import SURVIVAL_YEARS, Model, Prediction
from netprog.models.preparation import TAKEN_AS_LOG_IN_FORMAT_1
from netprog.reading.load import study_from
from netprog.reading.options import IntakeOptions
from netprog.reading.raw import StudyTables


class PredictionOptions(Section):
    harmonise: bool = Field(False, description="Whether to move a cohort from another platform onto the model's scale.")
    years: Annotated[list[PositiveFloat], Listed] = Field(
        list(SURVIVAL_YEARS), description="When to give the chance of no event."
    )


def read_new_study(tables: StudyTables, model: Model, options: IntakeOptions) -> tuple[Study, pd.DataFrame]:
    """The model decides the endpoint, the covariates and the gene names."""
    own = {"covariates": model.covariates} | ({} if model.endpoint == "label" else {"endpoint": model.endpoint})
    read = partial(study_from, tables, model.gene_names, need_outcomes=False)
    study = read(options.model_copy(update=own))
    if (
        model.preparation is None
        and model.mrna_scale == "log"
        and not options.mrna_scale
        and study.mrna_scale in TAKEN_AS_LOG_IN_FORMAT_1
    ):
        study = read(options.model_copy(update=own | {"mrna_scale": "log"}))
    return study, study.intake


def score_patients(model: Model, study: Study, options: PredictionOptions, seed: int) -> Prediction:
    return model.apply(study, options.harmonise, options.years, seed)
