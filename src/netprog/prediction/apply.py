"""Risks for new patients and, where their outcomes are known, an external validation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from netprog.errors import NetprogError
from netprog.evaluation.diagnostics import risk_group_curves
from netprog.evaluation.intervals import by_bootstrap
from netprog.methods.features import aligned
from netprog.methods.fingerprints import fingerprints
from netprog.methods.heads import Linear
from netprog.methods.predictor import Predictor
from netprog.prediction.harmonise import on_model_scale
from netprog.prediction.model import Model
from netprog.study.study import Study

_DRIVERS, _LEAST_EVENTS = 5, 5


class Prediction(NamedTuple):
    predictions: pd.DataFrame
    metrics: pd.DataFrame
    risk_groups: pd.DataFrame
    missing: pd.DataFrame
    summary: str


def apply_model(
    model: Model, study: Study, harmonise: bool = False, years: Sequence[float] = (1, 3, 5), seed: int = 0
) -> Prediction:
    predictor = model.predictor
    predictor.check(study.X)
    X, notes = on_model_scale(model, study, harmonise)
    risk, missing = predictor.risk(X), predictor.missing(X)
    table = pd.DataFrame(
        {"patient": X.index, "method": model.method, "risk": risk, "risk_group": predictor.groups(risk)}
    )
    if model.endpoint == "label":  # labels carry no times
        survival = predictor.survival(risk, [model.horizon_years]).rename(columns=lambda _: "chance_good")
    else:
        survival = predictor.survival(risk, sorted({*years, model.horizon_years})).rename(
            columns="survival_{:g}y".format
        )
    details = pd.concat([_explain(predictor, X.iloc[at : at + 500]) for at in range(0, len(X), 500)], ignore_index=True)
    table = pd.concat([table, survival, details], axis=1)
    table["in_training"] = np.isin(fingerprints(study.X), model.trained_on).any(axis=1)
    unscored = table["measured"] == 0
    table.loc[unscored, table.columns[2:].difference(["measured", "in_training"])] = np.nan

    notes.insert(0, f"Scored {(~unscored).sum()} patients of {study.name} with {model!r}.")
    if model.simulated:
        notes.append("The model was trained on SIMULATED data.")
    if unscored.any():
        notes.append(f"{unscored.sum()} patients have none of the model's features, and no risk.")
    if len(missing):
        lacking = ", ".join(f"{count} {layer}" for layer, count in missing["layer"].value_counts().items())
        notes.append(f"Missing features were taken at their training mean: {lacking}.")
    known = ~np.isnan(study.y["time"]) & ~unscored
    if (known & table["in_training"]).any():
        notes.append(f"{(known & table['in_training']).sum()} patients trained the model, so they do not validate it.")
    new = (known & ~table["in_training"]).to_numpy()
    metrics = pd.DataFrame(columns=["metric", "value", "ci_low", "ci_high"])
    if (events := study.y["event"][new].sum()) >= _LEAST_EVENTS:
        if len({model.endpoint, study.endpoint} - {"label"}) > 1:
            raise NetprogError(
                f"The model predicts {model.endpoint} and {study.name} was read for {study.endpoint}: "
                f"load it with endpoint={model.endpoint!r}."
            )
        probability = predictor.probability(risk[new], model.horizon_years)
        metrics = by_bootstrap(study.y[new], risk[new], probability, model.horizon_years, seed)
        shown = metrics[metrics["metric"].isin(["auc", "c_index"])].itertuples(index=False)
        figures = "; ".join("{} {:.3f} (95% interval {:.3f} to {:.3f})".format(*row) for row in shown)
        notes.append(f"External validation on {new.sum()} patients with {events} events: {figures}.")
        if len(study.intake):  # columns that name no endpoint were taken on trust, so say which
            notes += [f"Outcome: {how}." for how in study.intake["reason"][study.intake["kind"] == "outcome"]]
    elif new.any():
        notes.append(f"There is no validation: it needs {_LEAST_EVENTS} events and there are {events}.")
    metrics.insert(0, "method", model.method)
    return Prediction(table, metrics, risk_group_curves(table[new], study), missing, "\n".join(notes))


def _explain(predictor: Predictor, X: pd.DataFrame) -> pd.DataFrame:
    """The share of features measured and, for a Cox model, each layer's and the largest features' part in the risk."""
    columns = predictor.inputs.columns
    table = pd.DataFrame({"measured": (~np.isnan(aligned(X, columns))).mean(axis=1)})
    if isinstance(predictor.head, Linear):
        parts = predictor.inputs(X) * predictor.head.weights
        for layer in columns.unique(0):
            table[f"part_{layer}"] = parts @ (columns.get_level_values(0) == layer)
        table["drivers"] = [
            "; ".join(f"{columns[at][1]} ({columns[at][0]}) {row[at]:+.3f}" for at in np.argsort(-abs(row))[:_DRIVERS])
            for row in parts
        ]
    return table
