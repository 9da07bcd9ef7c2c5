"""Each cohort of a pool."""

import pandas as pd

from netprog.core.errors import Failure
from netprog.evaluation.splits import leaves_cohorts_out
from netprog.methods.registry import label
from netprog.report.page import Part, render_part
from netprog.report.performance import METRIC_NAMES, with_interval

_TEMPLATE = """
<h3>By cohort</h3>
<p>{{ metric }} in each cohort, {{ "from a model of the others alone" if left_out else "from the folds" }}. Genes were
standardised within each cohort, each had its own baseline hazard, and no patient was compared with another cohort's.
{% if left_out %}The overall interval is for the mean of these cohorts; a further one may lie outside it.{% endif %}</p>
{{ table(by_cohort, "wrap") }}
"""


def write(cohort_metrics: pd.DataFrame | Failure, splits: pd.DataFrame) -> Part:
    if isinstance(cohort_metrics, Failure) or cohort_metrics.empty:
        return Part()
    metric = "c_index" if (cohort_metrics["metric"] == "c_index").any() else "auc"
    own = cohort_metrics[cohort_metrics["metric"] == metric]
    titles = own["cohort"] + " (" + own["patients"].astype(str) + " patients, " + own["events"].astype(str) + " events)"
    cells = own.assign(text=with_interval(own), title=titles)
    wide = cells.pivot(index="title", columns="method", values="text")[own["method"].unique()].rename(columns=label)
    left_out = leaves_cohorts_out(splits["patient"])
    return render_part(
        _TEMPLATE, metric=METRIC_NAMES[metric], left_out=left_out, by_cohort=wide.reset_index(names="cohort")
    )
