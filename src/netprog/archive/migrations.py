"""Bringing what an earlier format stored up to today's."""

from dataclasses import replace
from typing import Any


def upgrade(kind: str, stored: dict[str, Any], version: int) -> dict[str, Any]:
    """The fields of a stored class, as today's class takes them."""
    if version < 2 and kind in ("Study", "Model"):
        stored["preparation"] = None  # it was not recorded
    if version < 2 and kind == "Model" and stored["predictor"].horizon_years and stored["endpoint"] != "label":
        stored["predictor"] = replace(stored["predictor"], odds=None)  # they were not recorded
    if version < 2 and kind == "RawStudy":  # samples that were no primary tumour had an empty patient
        stored["sample_types"] = {key: "normal" for key, patient in stored["patients"].items() if not patient}
        stored["patients"] = {key: patient for key, patient in stored["patients"].items() if patient}
    return stored
