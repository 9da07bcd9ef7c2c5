"""Bringing what an earlier format stored up to today's."""

from dataclasses import replace
from typing import Any

import pandas as pd


def upgrade(kind: str, stored: dict[str, Any], version: int) -> dict[str, Any]:
    """The fields of a stored class, as today's class takes them."""
    if version < 2 and kind in ("Study", "Model"):
        stored["preparation"] = None  # it was not recorded
    if version < 2 and kind == "Model":
        stored["reference"] = _with_summary_of_cna(stored["reference"], stored["predictor"].inputs)
    if version < 2 and kind == "Model" and stored["predictor"].horizon_years and stored["endpoint"] != "label":
        stored["predictor"] = replace(stored["predictor"], odds=None)  # they were not recorded
    if version < 2 and kind == "RawStudy":  # samples that were no primary tumour had an empty patient
        stored["sample_types"] = {key: "normal" for key, patient in stored["patients"].items() if not patient}
        stored["patients"] = {key: patient for key, patient in stored["patients"].items() if patient}
    if version < 3 and kind == "Model":  # a model had one cohort
        stored["sketches"] = [stored["sketches"]] if stored.get("sketches") else []
    if version < 3 and kind == "Linear":  # its times were the events'
        stored["stepped"] = True
    return stored


def _with_summary_of_cna(reference: pd.DataFrame, inputs: Any) -> pd.DataFrame:
    """Format 1 left this feature out of a model's reference, and harmonising needs it there."""
    own = pd.DataFrame({"mean": inputs.center, "sd": inputs.scale}, inputs.columns)
    left_out = inputs.columns.isin([("cna", "mean(|value|)")])
    return pd.concat([reference, own[left_out]]) if left_out.any() else reference
