"""Who was analysed, without their ids, and what was dropped, renamed or decided."""

from collections.abc import Mapping

import pandas as pd

from netprog.core.outcome import GOOD, POOR, UNLABELLED, has_times
from netprog.core.study import Study
from netprog.evaluation.splits import leaves_cohorts_out
from netprog.report.page import Part, render_part
from netprog.report.paper.patients import flow_figure

_NEVER_PATIENTS = ("gene", "genes", "layer", "scale", "covariate", "outcome", "edge", "cohort")
_TEMPLATE = """
<div class="pairs"><div>{{ table(characteristics, "wrap") }}</div>
{{ figure("flow", "From the files to the analysis.") }}</div>
<p>{{ study.X | length }} patients were kept, with {{ study.y["event"].sum() }} events ({{ study.endpoint }}).
Methods are compared on the {{ splits.patient.nunique() }} who have the first layer:
{{ classes.good }} good, {{ classes.poor }} poor{% if timed %} and {{ classes.unlabelled }} censored before the horizon
of {{ parameters.horizon_years | years }}{% endif %}.
{% if not by_cohort and splits.fold.nunique() < parameters.evaluation.folds %}<strong>The smaller class allows only
{{ splits.fold.nunique() }} folds, not {{ parameters.evaluation.folds }}.</strong>{% endif %}
Every item is listed in intake.tsv.</p>
<details><summary>What was dropped, renamed or decided</summary>{{ table(intake, "short") }}</details>
"""


def write(
    study: Study,
    labels: pd.DataFrame,
    splits: pd.DataFrame,
    characteristics: pd.DataFrame,
    patient_flow: pd.DataFrame,
    run_record: Mapping[str, object],
) -> Part:
    compared = labels["label"][labels["patient"].isin(splits["patient"])]
    classes = {
        "good": (compared == GOOD).sum(),
        "poor": (compared == POOR).sum(),
        "unlabelled": (compared == UNLABELLED).sum(),
    }
    return render_part(
        _TEMPLATE,
        "Patients",
        {"flow": flow_figure(patient_flow)},
        characteristics=characteristics,
        study=study,
        splits=splits,
        classes=classes,
        by_cohort=leaves_cohorts_out(splits["patient"]),
        timed=has_times(study.y),
        parameters=run_record["parameters"],
        intake=_intake(study.intake),
    )


def _intake(intake: pd.DataFrame) -> pd.DataFrame:
    """Only what cannot be a patient's id or value is named. A file that is no layer may be one patient's."""
    is_named = intake["kind"].isin(_NEVER_PATIENTS)
    files = intake["source"].where(intake["source"].isin(intake["source"][is_named]), "other files")
    shown = intake.assign(source=files, item=intake["item"].where(is_named))
    grouped = shown.groupby(["source", "kind", "action", "reason"], sort=False)["item"]
    return grouped.agg(count="size", examples=lambda items: ", ".join(items[:3].dropna())).reset_index()
