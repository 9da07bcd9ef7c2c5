"""The methods side by side."""

import pandas as pd
import plotly.graph_objects as go

from netprog.core.outcome import has_times
from netprog.core.study import Study
from netprog.report.headline import leading_method
from netprog.report.page import Part, render_part
from netprog.report.performance import METRIC_NAMES, with_interval

_TEMPLATE = """
{{ figure("comparison", "Means over held-out folds. Every step, from scaling to gene selection, was refitted in each "
                        "fold.") }}
{{ table(comparison) }}
{% for row in failed.itertuples() %}<p class="failed">{{ row.method | label }} {{ row.status | without_examples
}}</p>{% endfor %}
<p class="note">Higher is better, except for the Brier score. The AUC uses good and poor patients only; the weighted AUC
makes up for those censored early. The Cox models and the survival forest also use the covariates; the panel and the
others use
omics alone.</p>
{% if differences | length %}<h3>{{ lead | label }} against each other method</h3>
{{ table(differences) }}
<p class="note">Paired by fold. The p-values are not adjusted for the number of comparisons.</p>{% endif %}
<div class="pairs">{{ figure("roc", "ROC curves at the horizon, averaged over folds.") }}
{{ figure("calibration", "Calibration of out-of-fold probabilities, in fifths of the predictions.") }}</div>
"""


def write(
    study: Study,
    metrics: pd.DataFrame,
    differences: pd.DataFrame,
    figure_comparison: go.Figure,
    figure_roc: go.Figure,
    figure_calibration: go.Figure,
) -> Part:
    lead = leading_method(metrics)
    return render_part(
        _TEMPLATE,
        "Methods compared",
        {"comparison": figure_comparison, "roc": figure_roc, "calibration": figure_calibration},
        lead=lead,
        comparison=_comparison(metrics),
        failed=metrics[metrics["status"] != "ok"],
        differences=_differences(differences, lead, "c_index" if has_times(study.y) else "auc"),
    )


def _comparison(metrics: pd.DataFrame) -> pd.DataFrame:
    shown = metrics.assign(text=with_interval(metrics))[metrics["value"].notna()]
    wide = shown.pivot(index="method", columns="metric", values="text").reindex(shown["method"].unique())
    return wide.filter(METRIC_NAMES).rename(columns=METRIC_NAMES).reset_index()


def _differences(differences: pd.DataFrame, lead: str | None, metric: str) -> pd.DataFrame:
    own = differences[(differences["method"] == lead) & (differences["metric"] == metric)]
    name = f"difference in {METRIC_NAMES[metric]}"
    return pd.DataFrame({"versus": own["versus"], name: with_interval(own, "+"), "p_value": own["p_value"]})
