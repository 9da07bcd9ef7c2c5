"""The settings that won in each fold."""

import pandas as pd

from netprog.report.page import Part, render_part

_TEMPLATE = """
{% for method, winners in tuning.items() %}
<h3>{{ method | label }}: the settings that inner validation chose</h3>{{ table(winners) }}{% endfor %}
"""


def write(tuning: pd.DataFrame) -> Part:
    return render_part(_TEMPLATE, tuning=_winners(tuning))


def _winners(tuning: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """For each tuned method, the point that won in each fold."""
    winners = tuning.dropna(subset="auc").sort_values("auc", ascending=False, kind="stable")
    winners = winners.drop_duplicates(["method", "repeat", "fold"]).sort_values(["repeat", "fold"])
    return {
        str(method): table.drop(columns=["method", "auc"]).dropna(axis=1, how="all")
        for method, table in winners.groupby("method")
    }
