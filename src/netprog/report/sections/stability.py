"""How much the genes change from fold to fold."""

import pandas as pd

from netprog.report.page import Part, render_part

_TEMPLATE = """
<h3>Stability across folds</h3>
{{ table(stability) }}
<p class="note">Means over pairs of folds. "Beyond chance" is 0 for random gene lists and 1 for identical ones. Folds
share most patients, so another cohort would agree less.</p>
"""


def write(stability: pd.DataFrame) -> Part:
    return render_part(_TEMPLATE, "Experiments", stability=stability)
