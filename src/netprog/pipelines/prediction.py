"""A stored model applied to another study."""

from typing import Any

import pandas as pd
from kedro.pipeline import Node

from netprog.prediction.apply import Prediction, apply_model
from netprog.prediction.model import Model
from netprog.study.files import Files
from netprog.study.load import read_study
from netprog.study.options import IntakeOptions
from netprog.study.study import Study


def read_new_study(files: Files, model: Model, options: dict[str, Any]) -> tuple[Study, pd.DataFrame]:
    """The model decides the endpoint, the covariates and the gene names."""
    own = {"covariates": model.covariates} | ({} if model.endpoint == "label" else {"endpoint": model.endpoint})
    study = read_study(files, model.gene_names, IntakeOptions.model_validate(options | own), need_outcomes=False)
    return study, study.intake


def predict(model: Model, study: Study, settings: dict[str, Any], seed: int) -> Prediction:
    return apply_model(model, study, **settings, seed=seed)


def create_nodes() -> list[Node]:
    results = ["new_predictions", "validation_metrics", "validation_risk_groups", "missing_features"]
    return [
        Node(read_new_study, ["study_files", "model_file", "params:intake"], ["new_study", "new_intake"], name="read"),
        Node(
            predict,
            ["model_file", "new_study", "params:prediction", "params:seed"],
            [*results, "prediction_summary"],
            name="score_patients",
        ),
    ]
