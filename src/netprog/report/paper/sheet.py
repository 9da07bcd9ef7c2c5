"""A Cox model written out in full, so that anyone can work out a patient's survival without netprog."""

import numpy as np
import pandas as pd

from netprog.core.features import DERIVED, aligned
from netprog.core.outcome import DAYS_PER_YEAR, round_times
from netprog.core.study import AS_GIVEN, CLINICAL, PER_MILLION
from netprog.models.heads import Linear
from netprog.models.model import SURVIVAL_YEARS, Model
from netprog.models.predictor import Inputs

COLUMNS = ["kind", "name", "layer", "coefficient", "mean", "sd", "clip", "years", "value", "note"]
_CODES = {
    "age": "in years",
    "sex": "1 for male and 0 for female",
    "stage": "0 to 4 for stages 0 to IV",
    "grade": "1 to 4",
    "mean(|value|)": "the mean of the patient's absolute copy numbers, over all genes",
    "ln(1+count)": "the count is of the patient's mutated genes",
}
_WHOLE = ("age", "sex", "sex_code", "stage", "grade")
_INVENTED_DEPTH = 30  # millions of reads


def has_sheet(model: Model) -> bool:
    return isinstance(model.predictor.head, Linear) and model.endpoint != "label"


def model_sheet(model: Model) -> pd.DataFrame:
    """Rows of five kinds: formula, term, baseline, cutoff and example. A term's `value` is the invented patient's."""
    predictor, head = model.predictor, model.predictor.head
    assert isinstance(head, Linear)
    inputs = predictor.inputs
    values, notes = _invented_patient(inputs, from_amounts=inputs.relative and not _came_logged(model))
    terms = inputs.columns.to_frame(index=False, name=["layer", "name"]).assign(
        kind="term", coefficient=head.weights, mean=inputs.center, sd=inputs.scale, clip=inputs.clip, value=values,
        note=notes,
    )  # fmt: skip
    days = round_times(head.times[-1])
    survival = [head.survival(np.zeros(1), day)[0] for day in days]
    baseline = pd.DataFrame({"kind": "baseline", "name": "S0", "years": days / DAYS_PER_YEAR, "value": survival})
    names = ["low up to", "intermediate up to"]
    cutoffs = pd.DataFrame({"kind": "cutoff", "name": names, "value": predictor.cutoffs})

    risk = head.risk(inputs.transform(values[None]))
    example = [{"name": "risk", "value": risk[0], "note": f"the {predictor.groups(risk)[0]} group"}]
    for years in sorted({*SURVIVAL_YEARS, model.horizon_years}):
        example.append({"name": "survival", "years": years, "value": head.survival(risk, years * DAYS_PER_YEAR)[0]})
    formula = pd.DataFrame(_formula(model).items(), columns=["name", "note"]).assign(kind="formula")
    worked = pd.DataFrame(example).dropna(subset="value").assign(kind="example")
    return pd.concat([formula, terms, baseline, cutoffs, worked], ignore_index=True).reindex(columns=COLUMNS)


def _formula(model: Model) -> dict[str, str]:
    inputs, lines = model.predictor.inputs, {}
    if inputs.relative and model.mrna_scale != "zscore":
        lines["risk"] = "The sum over the genes of coefficient * (value - mean). The coefficients sum to zero."
        logarithm = "a logarithm to the same base as in training" if _came_logged(model) else "log2(amount + 1)"
        lines["mrna"] = (
            f"A value is {logarithm}, at any depth. The means are for training's scale ({model.mrna_scale}); "
            "another platform shifts all risks alike, so the baseline and the cut-offs then need a reference batch."
        )
    else:
        lines["risk"] = (
            "The sum over the terms of coefficient * z, where z = (value - mean) / sd, held between -clip and clip. "
            "A missing value adds 0; where many genes are missing, use netprog, which makes up for them."
        )
        if "mrna" in inputs.columns.unique(0):
            lines["mrna"] = f"A value is {_mrna_scale(model)}."
    if "mutation" in inputs.columns.unique(0):
        lines["mutation"] = "A value is 1 where the gene is mutated, and else 0."
    lines["survival"] = (
        f"The chance of no event ({model.endpoint}) by t years is S0(t) ^ exp(risk). Between two of the baseline's "
        "times, ln S0 is linear; beyond the last, nothing is known."
    )
    if isinstance(head := model.predictor.head, Linear) and head.by_cohort:
        lines["pool"] = f"Genes are on the scale of {model.study.split('+')[0]}; the baseline is that of all cohorts."
    return lines


def _came_logged(model: Model) -> bool:
    """Then netprog took no logarithm itself, and does not know the base."""
    return (model.preparation and model.preparation.mrna) in (None, AS_GIVEN)


def _mrna_scale(model: Model) -> str:
    if _came_logged(model):
        return f"on the scale of the training study ({model.mrna_scale})"
    done = model.preparation and model.preparation.mrna
    return f"{done}, per million of the protein-coding genes" if done == PER_MILLION else str(done)


def _invented_patient(inputs: Inputs, from_amounts: bool) -> tuple[np.ndarray, list[str]]:
    """Random values around the training means, which are nobody's."""
    layers, names = inputs.columns.get_level_values(0), inputs.columns.get_level_values(1)
    shifts = np.random.default_rng(0).normal(0, 0.6, len(names))
    if from_amounts and inputs.center.min() > 1:
        counts = (_INVENTED_DEPTH * 2 ** (inputs.center + shifts)).round()
        return np.log2(counts + 1), [f"from an amount of {count:.0f}" for count in counts]
    is_covariate = layers == CLINICAL
    values = (inputs.center + inputs.scale * shifts * ~is_covariate).round(2)
    is_whole = ((layers == "mutation") | is_covariate) & ~inputs.columns.isin(DERIVED)
    is_whole &= ~is_covariate | names.isin(_WHOLE) | names.str.contains("=")
    values[is_whole] = inputs.center[is_whole].round()
    # A covariate's square follows from the covariate.
    squares = is_covariate & inputs.columns.isin(DERIVED)
    if squares.any():
        worked_out = aligned(
            pd.DataFrame([values[~squares]], columns=inputs.columns[~squares]), inputs.columns[squares]
        )[0]
        values[squares] = np.where(np.isnan(worked_out), values[squares], worked_out)
    notes = names.map(_CODES).where(is_covariate | inputs.columns.isin(DERIVED))
    return values, notes.fillna("").tolist()
