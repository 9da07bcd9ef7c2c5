"""The functions of the validation stage."""

from functools import partial
from typing import Annotated, NamedTuple

import pandas as pd
from pydantic import Field

from netprog.core.errors import Failure, NetprogError, examples
from netprog.core.gene_names import GeneNames
from netprog.core.ids import slug
from netprog.core.parameters import Listed, Section
from netprog.core.study import Study
from netprog.methods.registry import METHODS
from netprog.models.model import Model
from netprog.models.pool import pool
from netprog.models.signature import SHIPPED, Signature, load_signature
from netprog.pipelines.prediction.nodes import PredictionOptions
from netprog.reading import synonyms
from netprog.reading.judged import read_for_any
from netprog.reading.load import study_from
from netprog.reading.options import Endpoint, IntakeOptions
from netprog.reading.raw import StudyTables
from netprog.report.page import render_page, vector_figures
from netprog.report.sections import validation as section
from netprog.report.validation_headline import validation_headline
from netprog.storage.validation_sources import CohortFiles
from netprog.validation.entrants import Entrant, enter
from netprog.validation.validate import Validation, run_validation


class ValidationOptions(Section):
    subgroups: Annotated[list[str], Listed] = Field(
        [], description="Clinical columns to make subgroups of, besides stage and age."
    )
    endpoints: dict[str, Endpoint] = Field({}, description="By a cohort's name, the endpoint to read it for.")
    horizon_years: float | None = Field(
        None,
        gt=0,
        le=100,
        description="For signatures; by default horizon_years if it is set, or else the first model's.",
    )


class Judged(NamedTuple):
    entrants: list[Entrant]
    names: GeneNames
    intake: IntakeOptions  # by which the cohorts are read


def gather_from_run(
    study: Study,
    stored: list[Model],
    signatures: list[Signature],
    intake: IntakeOptions,
    horizon_years: float,
    **fitted: Model | Failure,
) -> Judged:
    """Of the `intake` settings only the endpoint and the covariates carry over: the rest describe the study's files."""
    given = {slug(signature.name) for signature in signatures}
    models = [model for name, model in fitted.items() if name in METHODS and isinstance(model, Model)]
    # A signature among the methods is judged as a signature, not as the model that was fitted on it.
    shipped = [load_signature(name) for name in sorted(fitted) if name in SHIPPED and name not in given]
    entrants = enter([*models, *stored, *signatures, *shipped], study, horizon_years)
    return Judged(entrants, study.gene_names, IntakeOptions(endpoint=intake.endpoint, covariates=intake.covariates))


def gather_from_files(
    models: list[Model],
    signatures: list[Signature],
    training: list[StudyTables],
    names: GeneNames,
    intake: IntakeOptions,
    options: ValidationOptions,
) -> Judged:
    names = names if len(names.table) or not models else models[0].gene_names
    needed = training and any(signature.is_bare for signature in signatures)
    study = pool(study_from(tables, names, intake) for tables in training) if needed else None
    return Judged(enter([*models, *signatures], study, options.horizon_years), names, intake)


def judge_on_cohorts(
    judged: Judged, cohorts: CohortFiles, options: ValidationOptions, prediction: PredictionOptions, seed: int
) -> Validation:
    models = [entrant.scorer for entrant in judged.entrants if isinstance(entrant.scorer, Model)]
    own = synonyms.COVARIATES if judged.intake.covariates is None else judged.intake.covariates
    covariates = [*own, *(name for model in models for name in model.covariates), *options.subgroups]
    intake = judged.intake.model_copy(update={"covariates": list(dict.fromkeys(map(slug, covariates)))})
    trained = [str(model.endpoint) for model in models if model.endpoint != "label"]
    endpoints = [prediction.endpoint] if prediction.endpoint else [*trained[:1], *synonyms.ENDPOINTS]
    if unknown := sorted(options.endpoints.keys() - dict(cohorts).keys()):
        raise NetprogError(
            f"`validation.endpoints` names {examples(unknown)}: choose from {examples(list(dict(cohorts)), 30)}."
        )
    readers = []
    for name, tables in cohorts:
        wanted = [options.endpoints[name]] if name in options.endpoints else endpoints
        readers.append((name, partial(read_for_any, tables, judged.names, intake, wanted)))
    return run_validation(judged.entrants, readers, options.subgroups, seed)


def summarise_validation(metrics: pd.DataFrame, cohorts: pd.DataFrame) -> str:
    return validation_headline(metrics, cohorts)


def write_validation_page(summary: str, *tables: pd.DataFrame) -> tuple[str, dict[str, str]]:
    """The page, and its figures for print."""
    parts = [section.write(*tables)]
    return render_page("Validation", "models and signatures on other cohorts", summary, parts), vector_figures(parts)
