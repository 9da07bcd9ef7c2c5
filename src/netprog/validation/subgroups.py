"""Whether a score works alike in different kinds of patient."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from netprog.stats.meta_analysis import heterogeneity_p
from netprog.stats.metrics import c_tally
from netprog.validation.added_value import LEAST_EVENTS_TO_FIT
from netprog.validation.figures import Figure
from netprog.validation.measures import hazard_ratio, share_figure

SUBGROUP_COLUMNS = [
    "variable", "level", "patients", "events", "c_index", "hazard_ratio", "ci_low", "ci_high", "interaction_p",
    "status", "interaction_holm",
]  # fmt: skip
_MOST_CODES = 5


def subgroup_table(y: np.ndarray, risk: np.ndarray, clinical: pd.DataFrame, named: Sequence[str]) -> pd.DataFrame:
    """Hazard ratios are for one standard deviation of the whole cohort, so that they can be compared."""
    rows: list[tuple[object, ...]] = []
    for variable in dict.fromkeys(["stage", "age", *named]):
        levels = _levels(clinical, variable)
        if variable in named and not levels:
            rows.append((variable, "", *[np.nan] * 7, "the cohort has no such column"))
        ratios = {name: _ratio(y[own], risk[own], risk.std(ddof=1)) for name, own in levels.items()}
        known = np.array([(ratio.centre, ratio.error) for ratio in ratios.values() if not np.isnan(ratio.value)])
        interaction = heterogeneity_p(*known.T) if len(known) > 1 else np.nan
        for name, own in levels.items():
            ratio, events = ratios[name], int(y["event"][own].sum())
            c_index = share_figure("c_index", c_tally(y[own], risk[own]), events).value
            rows.append(
                (
                    variable,
                    name,
                    own.sum(),
                    events,
                    c_index,
                    ratio.value,
                    ratio.ci_low,
                    ratio.ci_high,
                    interaction,
                    ratio.status,
                )
            )
    table = pd.DataFrame(rows, columns=SUBGROUP_COLUMNS[:-1])
    tests = table.groupby("variable")["interaction_p"].first().dropna().astype(float)
    return table.assign(interaction_holm=table["variable"].map(_holm(tests)).astype(float))


def _holm(p_values: pd.Series) -> pd.Series:
    """Corrected for their number. statsmodels' own runs a full garbage collection at every call."""
    ordered = p_values.sort_values()
    return (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1)


def _ratio(y: np.ndarray, risk: np.ndarray, spread: float) -> Figure:
    if y["event"].sum() < LEAST_EVENTS_TO_FIT:
        return Figure("hazard_ratio", status=f"needs {LEAST_EVENTS_TO_FIT} events")
    return hazard_ratio(y, risk, spread)


def _levels(clinical: pd.DataFrame, variable: str) -> dict[str, np.ndarray]:
    """Who is in each subgroup. A measurement is split at its median."""
    values = clinical.get(variable)
    if values is None:
        levels = {name.partition("=")[2]: clinical[name] == 1 for name in clinical if name.startswith(f"{variable}=")}
    elif variable == "stage":
        levels = {"up to II": values <= 2, "III and IV": values > 2}
    elif values.nunique() <= _MOST_CODES:
        levels = {f"{code:g}": values == code for code in np.unique(values.dropna())}
    else:
        middle = float(f"{values.median():.2g}")  # rounded, so that it is no patient's own value
        levels = {f"up to {middle:g}": values <= middle, f"over {middle:g}": values > middle}
    return {name: own.to_numpy() for name, own in levels.items() if own.any()}
