"""The answer in plain words."""

import re

import pandas as pd

from netprog.biology.agreement import LEFT_OUT
from netprog.core.cohorts import cohorts_of
from netprog.core.features import is_gene
from netprog.core.outcome import has_times
from netprog.core.study import Study
from netprog.evaluation.splits import leaves_cohorts_out
from netprog.methods.registry import CLINICAL_BASELINE, PANEL, RECOMMENDED, WITHOUT_ATLAS, label
from netprog.models.borrowing.columns import SAME


def leading_method(metrics: pd.DataFrame) -> str | None:
    """The recommended method, or else the first that was asked for. Never the best: picking it would flatter it."""
    working = metrics["method"][metrics["value"].notna()].tolist()
    return RECOMMENDED if RECOMMENDED in working else next(iter(working), None)


def how_validated(splits: pd.DataFrame) -> str:
    folds, patients = splits["fold"].nunique(), splits["patient"].nunique()
    if leaves_cohorts_out(splits["patient"]):
        return f"leave-one-cohort-out validation, as the mean of {folds} cohorts with {patients} patients"
    within = ", each compared within their own cohort" * (cohorts_of(pd.Index(splits["patient"])) is not None)
    return f"{folds}-fold cross-validation on {patients} patients{within}"


def _borrowing(borrowed: pd.DataFrame, without: float) -> str:
    used, same = (borrowed["role"] != LEFT_OUT).sum(), (borrowed["role"] == SAME).sum()
    which = f"{same} of them of this cancer" if same else "none known to be of this cancer"
    return f"It borrows from {used} other cohorts, {which}; without them it has {without:.2f}."


def _validated(method: str, summary: str) -> list[str]:
    """A validation's summary has a line for each model, which starts with its label."""
    start = re.compile(rf"{re.escape(label(method))}(?=, pooled over |, on |( has no ))")
    found = ((line, start.match(line)) for line in summary.splitlines())
    return [f"In the validation{' it' * bool(match[1])}{line[match.end() :]}" for line, match in found if match]


def headline_of(
    study: Study,
    splits: pd.DataFrame,
    metrics: pd.DataFrame,
    differences: pd.DataFrame,
    signatures: pd.DataFrame,
    permutation_tests: pd.DataFrame,
    failures: pd.DataFrame,
    borrowed: pd.DataFrame,
    validation_summary: str = "",
) -> str:
    """A sentence or two a line."""
    metric, called = ("c_index", "C-index") if has_times(study.y) else ("auc", "AUC")
    scores = metrics[(metrics["metric"] == metric) & metrics["value"].notna()].set_index("method")
    above, lead = scores.index[scores["ci_low"] > 0.5].tolist(), leading_method(metrics)
    lines = (
        [] if above else ["No method predicts better than chance in this study, so do not rely on any signature below."]
    )
    if study.simulated:
        lines.append("This cohort is SIMULATED: no real patient or gene is in it.")
    if lead is not None and lead in scores.index:
        value, low, high = scores.loc[lead, ["value", "ci_low", "ci_high"]]
        lines.append(
            f"{label(lead)} has a {called} of {value:.2f} (95% interval {low:.2f} to {high:.2f}) in "
            f"{how_validated(splits)}, which is "
            f"{'' if lead in above else 'not clearly '}better than chance (0.50)."
        )
        if lead == RECOMMENDED and WITHOUT_ATLAS in scores.index:
            lines.append(_borrowing(borrowed, scores["value"][WITHOUT_ATLAS]))
        if above and lead not in above:
            lines.append(f"Above chance: {'; '.join(map(label, above))}; among {len(scores)} methods that can be luck.")
        for test in permutation_tests[permutation_tests["method"] == lead].itertuples():
            lines.append(f"Against {test.permutations} permutations of the outcomes, p = {test.p_value:.2g}.")
        paired = differences.query("method == @lead and versus == @CLINICAL_BASELINE and metric == @metric")
        adds = lead in above and (paired["ci_low"] > 0).any()
        for pair in paired.itertuples():
            verdict = "beats" if pair.ci_low > 0 else "is worse than" if pair.ci_high < 0 else "does not clearly beat"
            lines.append(
                f"It {verdict} the clinical covariates alone ({scores['value'][CLINICAL_BASELINE]:.2f}): "
                f"the difference is {pair.value:+.3f} ({pair.ci_low:+.3f} to {pair.ci_high:+.3f})."
                + " That says little, since it is itself not clearly above chance."
                * (pair.ci_low > 0 and not adds)
            )
        if paired.empty and lead != CLINICAL_BASELINE:
            lines.append(
                "It was not compared with clinical covariates, which needs `clinical_cox` and some covariates."
            )
        lines += _validated(lead, validation_summary)
        if PANEL in scores.index and lead != PANEL:
            value, low, high = scores.loc[PANEL, ["value", "ci_low", "ci_high"]]
            lines.append(
                f"A panel of {(signatures['method'] == PANEL).sum()} genes alone has {value:.2f} ({low:.2f} to "
                f"{high:.2f})."
            )
        genes = signatures[(signatures["method"] == lead) & is_gene(signatures)].drop_duplicates("gene").head(8)
        if lead in above and len(genes):
            listed = ", ".join(
                genes["gene"] + " (" + (genes["layer"] + " ").replace("mrna ", "") + genes["direction"] + ")"
            )
            caveat = "" if adds else " Treat them as leads only."
            lines.append(f"The genes that weigh most, up or down in patients who do worse: {listed}.{caveat}")
    if len(failed := metrics["method"][metrics["status"] != "ok"]):
        lines.append(f"Failed in cross-validation, with the reasons in metrics.tsv: {'; '.join(map(label, failed))}.")
    if len(failures):
        lines.append(f"No model, with the reasons in failures.tsv: {'; '.join(map(label, failures['method']))}.")
    return "\n".join(lines)
