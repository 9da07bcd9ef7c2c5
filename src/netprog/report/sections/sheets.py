"""Each Cox model written out, with a worked example and a nomogram."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from netprog.core.study import Study
from netprog.methods.registry import PANEL
from netprog.models.cohort_scales import on_one_scale
from netprog.models.model import Model
from netprog.report.headline import leading_method
from netprog.report.page import Part, render_part
from netprog.report.paper.nomogram import nomogram, nomogram_axes

_TEMPLATE = """
{{ chooser("sheet", sheets, lead) }}
{% for method, own in sheets.items() %}<div data-group="sheet" data-method="{{ method }}">
<ul>{% for row in own.formula.itertuples() %}<li><strong>{{ row.name }}</strong>: {{ row.note }}</li>{% endfor %}</ul>
{% if own.terms | length <= most %}{{ table(own.terms) }}
{% else %}<p>Its {{ own.terms | length }} terms are too many to print; the compact model and the panel are not.</p>
{% endif %}
<p>A risk is low up to {{ own.cutoffs[0] }}, intermediate up to {{ own.cutoffs[1] }}, and high above that.
All constants are in model_sheets/{{ method }}.tsv.</p>
<details><summary>The baseline survival S0, by years</summary>
<p class="note">{% for row in own.baseline.itertuples() %}{{ row.years }}:&nbsp;{{ row.value }}{{ "; " if not loop.last
}}
{%- endfor %}</p></details>
<p><strong>Worked example.</strong> The invented patient of the column "value" has a risk of {{ own.risk.value }}, which
is in {{ own.risk.note }}.{% for row in own.survival %} At {{ row.years | years }}:
{{ row.baseline }}<sup>exp({{ own.risk.value }})</sup> = {{ row.value }}.{% endfor %}</p>
{{ figure("nomogram-" ~ method, "Read each predictor's points off the top line, add them up, and read down from the "
          "total. " ~ own.genes, true) }}
</div>{% endfor %}
"""
_MOST_TERMS = 100
_ABOUT_PANEL = "A gene's axis is its log2 value less the patient's mean over the panel."
_ABOUT_SCORE = "The omics score is the sum of the omics terms."


def write(
    study: Study, models: Mapping[str, Model], model_sheets: Mapping[str, pd.DataFrame], metrics: pd.DataFrame
) -> Part:
    linear = {method: model for method, model in models.items() if method in model_sheets}
    if not linear:
        return Part()
    X, sheets, figures = on_one_scale(study).X, {}, {}
    for method, model in linear.items():
        axes = nomogram_axes(model, X)
        has_score = any(axis.title == "Omics score" for axis in axes)
        about_genes = _ABOUT_SCORE if has_score else _ABOUT_PANEL * model.predictor.inputs.relative
        sheets[method] = _shown(model_sheets[method]) | {"genes": about_genes}
        if axes:
            figures[f"nomogram-{method}"] = nomogram(axes)
    lead = PANEL if PANEL in sheets else leading_method(metrics)
    return render_part(_TEMPLATE, "Model sheet", figures, sheets=sheets, lead=lead, most=_MOST_TERMS)


def _shown(sheet: pd.DataFrame) -> dict[str, object]:
    """With enough digits to be used."""

    def rows(kind: str) -> pd.DataFrame:
        own = sheet[sheet["kind"] == kind].drop(columns="kind").replace(np.inf, np.nan).dropna(axis=1, how="all")
        return own if len(own) > _MOST_TERMS and kind == "term" else own.map(_in_digits)

    risk, *survival = sheet[sheet["kind"] == "example"].to_dict("records")
    return {
        "formula": rows("formula"),
        "terms": rows("term"),
        "baseline": rows("baseline"),
        "cutoffs": rows("cutoff")["value"].tolist(),
        "risk": {"value": f"{risk['value']:.4f}", "note": risk["note"]},
        "survival": [
            {
                "years": row["years"],
                "baseline": f"{row['value'] ** np.exp(-risk['value']):.4f}",
                "value": f"{row['value']:.3f}",
            }
            for row in survival
        ],
    }


def _in_digits(cell: object) -> object:
    return f"{cell:.5g}" if isinstance(cell, float) and not np.isnan(cell) else cell
