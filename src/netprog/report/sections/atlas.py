"""What was borrowed from other cohorts, and what that gave."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from netprog.biology.agreement import LEFT_OUT
from netprog.methods.registry import RECOMMENDED, WITHOUT_ATLAS
from netprog.models.borrowing.columns import SAME
from netprog.report.page import Part, render_part
from netprog.report.performance import METRIC_NAMES

_TEMPLATE = """
{% if used | length %}<p>NetworkCox starts from the gene weights of {{ used | length }} other cohorts with
{{ used.patients.sum() | int }} patients, and this study's patients then correct them.
{% if same %}Those of this cancer count most: {{ same | join(", ") }}.
{% elif cancer %}None of them is of the cancer {{ cancer }}; they are of {{ used.cancer.unique() | sort | join(", ") }}.
{% else %}No cancer was named, so all count alike: set <code>cancer</code> to gain more.{% endif %}</p>
{% else %}<p>Nothing was borrowed.</p>{% endif %}
{% for gain in gains %}<p>{{ gain.name }} is {{ "%.3f" | format(gain.with) }} with the atlas and
{{ "%.3f" | format(gain.without) }} without it, a difference of {{ "%+.3f" | format(gain.value) }}
({{ "%+.3f" | format(gain.ci_low) }} to {{ "%+.3f" | format(gain.ci_high) }}).</p>{% endfor %}
{% if left_out %}<p>Left out, so that no cohort judges what it taught or counts twice:</p>
<ul>{% for reason, names in left_out.items() %}<li>{{ names }} ({{ reason }})</li>{% endfor %}</ul>{% endif %}
{% if used | length %}<details><summary>The cohorts, their credit and their terms</summary>{{ table(used, "wrap") }}
</details>{% endif %}
"""


def write(
    borrowed: pd.DataFrame, metrics: pd.DataFrame, differences: pd.DataFrame, run_record: Mapping[str, Any]
) -> Part:
    if borrowed.empty:
        return Part()
    is_left_out = borrowed["role"] == LEFT_OUT
    values = metrics.set_index(["method", "metric"])["value"]
    paired = differences[(differences["method"] == RECOMMENDED) & (differences["versus"] == WITHOUT_ATLAS)]
    gains = [
        gain
        | {"name": METRIC_NAMES[gain["metric"]]}
        | {"with": values[RECOMMENDED, gain["metric"]], "without": values[WITHOUT_ATLAS, gain["metric"]]}
        for gain in paired[paired["metric"].isin(["auc", "c_index"])].tail(1).to_dict("records")
    ]
    return render_part(
        _TEMPLATE,
        "Borrowed",
        used=borrowed[~is_left_out].drop(columns="reason"),
        same=borrowed["cohort"][borrowed["role"] == SAME].tolist(),
        cancer=run_record["parameters"]["cancer"],
        gains=gains,
        left_out=borrowed[is_left_out].groupby("reason", sort=False)["cohort"].agg(", ".join).to_dict(),
    )
