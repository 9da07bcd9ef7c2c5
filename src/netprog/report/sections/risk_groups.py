"""Survival in each risk group, and what the risk adds to the covariates."""

import pandas as pd

from netprog.core.cohorts import cohorts_of
from netprog.core.study import Study
from netprog.report.headline import leading_method
from netprog.report.page import Part, render_part
from netprog.report.performance import survival_curves

_TEMPLATE = """
{% if adjusted %}<h3>Risk groups</h3>
{{ chooser("risk", adjusted, lead) }}
{% for method, cox in adjusted.items() %}<div data-group="risk" data-method="{{ method }}">
{{ figure("risk-" ~ method, "Held-out patients, " ~ ("in thirds of risk within each cohort." if is_pool else
          "grouped by the cut-offs of the model that did not see them.")) }}
{% if cox | length %}{{ table(cox) }}
<p class="note">A Cox model of the out-of-fold risk from omics (per standard deviation) with the covariates,
stratified by fold. The risk's interval and p-value allow for the folds' shared training patients.
A small "proportional p" says that the term's effect changes over time.</p>{% endif %}
</div>{% endfor %}{% endif %}
"""


def write(study: Study, risk_groups: pd.DataFrame, added_value: pd.DataFrame, metrics: pd.DataFrame) -> Part:
    figures, adjusted = {}, {}
    for method, curves in risk_groups.groupby("method", sort=False):
        figures[f"risk-{method}"] = survival_curves(curves)
        adjusted[method] = added_value[added_value["method"] == method].drop(columns="method")
    return render_part(
        _TEMPLATE,
        None,
        figures,
        adjusted=adjusted,
        lead=leading_method(metrics),
        is_pool=cohorts_of(study.X.index) is not None,
    )
