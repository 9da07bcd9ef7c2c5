"""The page of a prediction: each patient's risk, and what it is made of."""

import pandas as pd

from netprog.models.heads import Linear
from netprog.models.model import Model
from netprog.report.page import render_page, render_part
from netprog.report.performance import METRIC_NAMES, survival_curves

_MOST_PATIENTS = 2000
_TITLES = {"layer": "Omics layers", "covariate": "Covariates", "pathway": "Pathways", "gene": "Genes"}
_PATIENTS = """
<p class="note">Patients are numbered as the rows of predictions.tsv, so that this page holds no id.</p>
{{ table(patients, "short") }}
"""
_REASONS = """
{% if not reasons %}<p>This model does not record what is needed to explain a risk: train it again.</p>{% else %}
<p>{{ how }} Red raises the risk and blue lowers it, against the average patient. A gene counts in each of its
pathways, so pathways do not add up. {{ cut }}</p>
{% if not has_pathways %}<p class="note">This model holds no pathways: a run takes them from its gene sets.</p>
{% endif %}
{{ chooser("patient", reasons, reasons | first, "Patient") }}
{% for number, own in reasons.items() %}<div data-group="patient" data-method="{{ number }}" hidden>
<p>Risk {{ own.risk | cell }}, in the {{ own.group }} group.</p><div class="pairs">
{% for kind, title in titles.items() if kind in own.kinds %}<div><h3>{{ title }}</h3><table class="bars">
{%- for term, value in own.kinds[kind] %}<tr><td>{{ term }}</td><td>{{ "%+.3f" | format(value) }}</td><td><span
class="{{ 'up' if value > 0 else 'down' }}"
style="width:{{ (100 * value | abs / own.largest) | round }}%"></span></td></tr>
{%- endfor %}</table></div>{% endfor %}</div></div>{% endfor %}{% endif %}
"""
_OUTCOMES = """
{{ table(metrics) }}{{ figure("groups", "The patients who did not train the model, grouped by its cut-offs.") }}
"""


def prediction_page(
    name: str,
    model: Model,
    summary: str,
    predictions: pd.DataFrame,
    contributions: pd.DataFrame,
    metrics: pd.DataFrame,
    curves: pd.DataFrame,
) -> str:
    numbers = range(1, len(predictions) + 1)
    patients = predictions.filter(regex="^(risk|survival_|chance_|measured|in_training)")
    parts = [render_part(_PATIENTS, "Patients", patients=patients.set_axis(numbers).reset_index(names="patient"))]
    if isinstance(model.predictor.head, Linear):
        how = "The layers and covariates add up to the risk, which is a log hazard ratio."
    else:
        how = "These parts are of a linear model that imitates this one, and add up to its risk only roughly."
    cut = f"Only the first {_MOST_PATIENTS} patients are here; contributions.tsv has all." * (
        len(numbers) > _MOST_PATIENTS
    )
    parts.append(
        render_part(
            _REASONS, "What a risk is made of", reasons=_reasons(predictions[:_MOST_PATIENTS], contributions), how=how,
            cut=cut, titles=_TITLES, has_pathways=(contributions["kind"] == "pathway").any(),
        )
    )  # fmt: skip
    if len(metrics):
        figures = {"groups": survival_curves(curves)} if len(curves) else {}
        named = metrics.drop(columns="method").replace({"metric": METRIC_NAMES})
        parts.append(render_part(_OUTCOMES, "Against the outcomes", figures, metrics=named))
    return render_page(name, "predicted risks", summary, parts, patient_level=True)


def _reasons(predictions: pd.DataFrame, contributions: pd.DataFrame) -> dict[str, dict[str, object]]:
    by_patient: dict[str, dict[str, list[tuple[str, float]]]] = {}
    for patient, kind, term, value in contributions.itertuples(index=False):
        by_patient.setdefault(patient, {}).setdefault(kind, []).append((term, value))
    return {
        str(number): {
            "risk": row.risk, "group": row.risk_group, "kinds": by_patient[row.patient],
            "largest": max(abs(value) for terms in by_patient[row.patient].values() for _, value in terms) or 1,
        }
        for number, row in enumerate(predictions.itertuples(), 1)
        if row.patient in by_patient and pd.notna(row.risk)
    }  # fmt: skip
