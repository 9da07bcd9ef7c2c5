"""Which items of the reporting guidelines the outputs cover. The rest only the authors can supply."""

import pandas as pd

_ROWS = [
    # What, where, REMARK's items, TRIPOD+AI's items.
    ("Endpoint and predictors, as they were coded", "methods.txt", "7, 8", "8a, 9a, 9b"),
    ("Preparation, missing data and statistical methods", "methods.txt", "10, 11", "7, 11, 12a-e, 15"),
    ("The flow of patients", "patient_flow.tsv", "12", "20a, 21"),
    ("The patients' characteristics", "characteristics.tsv", "13", "20b"),
    ("Survival by risk group", "figures/risk-*.svg", "15", ""),
    ("Effects beside the standard covariates", "added_value.tsv", "16, 17", ""),
    ("The model in full", "model_sheets/", "", "22"),
    ("Internal validation, with intervals", "metrics.tsv, calibration.tsv", "18", "23a"),
]
_VALIDATED = ("External validation, heterogeneity and updating", "validation.tsv, adapted/", "", "12f, 23b, 24")
_LEFT = (
    "Objectives, setting, treatments, specimens, assays, sample size, fairness, ethics and interpretation",
    "left to you", "1-6, 9, 14, 19, 20", "all others",
)  # fmt: skip


def checklist(is_validated: bool) -> pd.DataFrame:
    return pd.DataFrame([*_ROWS, *[_VALIDATED] * is_validated, _LEFT], columns=["what", "where", "REMARK", "TRIPOD+AI"])
