"""New patients' risks and, where their outcomes are known, how well those held."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from netprog.core.cohorts import stratified
from netprog.core.features import patient_blocks
from netprog.core.outcome import has_times
from netprog.core.study import Study
from netprog.models.admission import Admitted
from netprog.models.explain import explain
from netprog.models.heads import Linear, ranking_head
from netprog.models.ranking import ATLAS_PREFIX, ranking_notes
from netprog.models.trained import Trained
from netprog.stats.curves import group_curves
from netprog.stats.intervals import cases_behind, estimate_of, share_interval
from netprog.stats.metrics import Scorer
from netprog.stats.odds import event_share

LEAST_EVENTS_TO_JUDGE = 5
NOT_EXTERNAL = "not external, since the model borrowed from this cohort"
_METRIC_COLUMNS = ["metric", "value", "ci_low", "ci_high", "status"]


class Prediction(NamedTuple):
    predictions: pd.DataFrame
    metrics: pd.DataFrame
    risk_groups: pd.DataFrame
    missing: pd.DataFrame
    summary: str


def predict(model: Trained, admitted: Admitted, years: Sequence[float]) -> Prediction:
    study, model = admitted.study, replace(model, predictor=admitted.predictor)
    if not admitted.calibrated and isinstance(head := model.predictor.head, Linear):
        model = replace(model, predictor=replace(model.predictor, head=ranking_head(head.weights)))
    table = _score(model, study.X, years).assign(in_training=admitted.in_training)
    table["risk_group"] = table["risk_group"].where(np.full(len(table), admitted.calibrated))
    scored = table["risk"].notna().to_numpy()
    notes = [f"Scored {scored.sum()} patients of {study.name} with {model!r}.", *admitted.notes]
    if model.simulated:
        notes.append("The model was trained on SIMULATED data.")
    if model.method.startswith(ATLAS_PREFIX):
        notes += ranking_notes(model)
    if admitted.lenders:
        notes.append(
            f"The model borrowed from these patients ({', '.join(admitted.lenders)} in its atlas), so they cannot "
            "validate it: train it with this cohort under --validate."
        )
    if model.predictor.odds is None:
        notes.append("This two-class model of format 1 would understate survival, so none is given: train it again.")
    if not scored.all():
        notes.append(f"{(~scored).sum()} patients have none of the model's features, and no risk.")

    known = scored & ~np.isnan(study.y["time"])
    new = known & ~admitted.in_training
    if (known & ~new).any():
        notes.append(f"{(known & ~new).sum()} patients trained the model, so they do not validate it.")
    metrics, verdict = _judge(model, study.rows(new), table["risk"].to_numpy()[new], admitted.lenders)
    grouped = new & admitted.calibrated
    curves = group_curves(study.y[grouped], table["risk_group"].to_numpy()[grouped])
    for result in (metrics, curves):
        result.insert(0, "method", model.method)
    return Prediction(table, metrics, curves, model.predictor.missing(study.X), "\n".join(notes + verdict))


def endpoint_mismatch(trained: str | None, judged: str | None) -> str | None:
    """What to say where the two differ. Labels name no endpoint."""
    if len({trained, judged} - {"label", None}) > 1:
        return f"judged on {judged}, against a model of {trained}"
    return None


def _score(model: Trained, X: pd.DataFrame, years: Sequence[float]) -> pd.DataFrame:
    predictor, risk = model.predictor, model.predictor.risk(X)
    table = pd.DataFrame(
        {"patient": X.index, "method": model.method, "risk": risk, "risk_group": predictor.groups(risk)}
    )
    if model.endpoint == "label":  # labels carry no times
        survival = predictor.survival(risk, [model.horizon_years]).rename(columns=lambda _: "chance_good")
    else:
        survival = predictor.survival(risk, sorted({*years, model.horizon_years})).rename(
            columns="survival_{:g}y".format
        )
    details = pd.concat([explain(predictor, block) for block in patient_blocks(X)], ignore_index=True)
    table = pd.concat([table, survival, details], axis=1)
    table.loc[table["measured"] == 0, table.columns[2:].drop("measured")] = np.nan
    return table


def _judge(model: Trained, study: Study, risk: np.ndarray, lenders: list[str]) -> tuple[pd.DataFrame, list[str]]:
    events, horizon = study.y["event"].sum(), model.horizon_years
    if events < LEAST_EVENTS_TO_JUDGE:
        why = f"There is no validation: it needs {LEAST_EVENTS_TO_JUDGE} events and there are {events}."
        return pd.DataFrame(columns=_METRIC_COLUMNS), [why] if len(risk) else []
    mismatch = endpoint_mismatch(model.endpoint, study.endpoint)
    probability = None if mismatch else model.predictor.probability(risk, horizon)
    status = NOT_EXTERNAL if lenders else "ok"
    rows = [
        (metric, tally.value, *share_interval(estimate_of(tally), cases_behind(study.y, metric, horizon)), status)
        for metric, tally in Scorer(stratified(study.y, study.X.index), horizon)(
            np.arange(len(risk)), risk, probability
        ).items()
        if not np.isnan(tally.value)
    ]
    shown = ["{} {:.3f} (95% interval {:.3f} to {:.3f})".format(*row) for row in rows if row[0] in ("auc", "c_index")]
    on_what = f"{len(risk)} patients with {events} events" + (f", {mismatch}" if mismatch else "")
    kind = "No validation, only the fit" if lenders else "External validation"
    notes = [f"{kind} on {on_what}: {'; '.join(shown)}."]
    if probability is not None and has_times(study.y) and "brier" in [row[0] for row in rows]:
        said, seen = 1 - probability.mean(), 1 - event_share(study.y, horizon)
        notes.append(f"At {horizon:g} years it predicts that {said:.0%} are free of the event, and {seen:.0%} were.")
    return pd.DataFrame(rows, columns=_METRIC_COLUMNS), notes + outcome_notes(study)


def outcome_notes(study: Study) -> list[str]:
    """Columns that name no endpoint were taken on trust, so a validation says which it read."""
    read = study.intake["reason"][study.intake["kind"] == "outcome"] if len(study.intake) else []
    return [f"Outcome: {how}." for how in read]
