"""The picture that goes with the answer."""

from dataclasses import replace

import pandas as pd

from netprog.report.headline import leading_method
from netprog.report.page import Part, render_part
from netprog.report.performance import survival_curves

_TEMPLATE = """
{{ figure("risk-" ~ lead, "Survival by " ~ (lead | label) ~ "'s risk group, each patient placed by a model that had "
                          "not seen them.") }}
"""


def write(risk_groups: pd.DataFrame, metrics: pd.DataFrame) -> Part:
    lead = leading_method(metrics)
    if (curves := risk_groups[risk_groups["method"] == lead]).empty:
        return Part()
    return replace(render_part(_TEMPLATE, None, {f"risk-{lead}": survival_curves(curves)}, lead=lead), opens=True)
