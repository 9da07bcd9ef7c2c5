"""A validation in a few sentences."""

import pandas as pd

from netprog.methods.registry import label
from netprog.report.sections.validation import in_words, unjudged
from netprog.validation.cohort import SIMULATED
from netprog.validation.figures import OK
from netprog.validation.floor import RANDOM
from netprog.validation.pooling import POOLED


def validation_headline(metrics: pd.DataFrame, cohorts: pd.DataFrame) -> str:
    judged = cohorts[cohorts["patients"] > 0]
    lines = [f"Judged on {judged['cohort'].nunique()} of {cohorts['cohort'].nunique()} cohorts; intervals are 95%."]
    if any(SIMULATED in notes for notes in judged["notes"]):
        lines.append(SIMULATED)
    for model, own in cohorts.groupby("model", sort=False):
        lent = own["cohort"][~own["external"]]
        figures = metrics[(metrics["model"] == model) & ~metrics["cohort"].isin(lent)]
        line = label(model) + _verdict(figures.dropna(subset="value"), own)
        refused = own["cohort"][(own["patients"] == 0) & own["cohort"].isin(judged["cohort"])]
        if len(refused) and own["patients"].any():  # leaving out a hard cohort flatters a model
            line += f" It has no figure on {', '.join(map(str, refused))}, so compare it with others cohort by cohort."
        if len(lent) and figures["value"].notna().any():
            line += (
                f" It borrowed from {', '.join(map(str, lent))}, which cannot validate it and is not counted here, so "
                "compare it with others cohort by cohort."
            )
        lines.append(line)
    if len(floor := metrics["value"][metrics["model"] == RANDOM]):
        lines.append(f"Random signatures reach a C-index of {floor.median():.2f} in the typical cohort.")
    if harmonised := judged["cohort"][judged["harmonised"]].unique().tolist():
        lines.append(f"From another platform, and harmonised: {', '.join(map(str, harmonised))}.")
    return "\n".join(lines + [f"{name} was not judged. {reason}" for name, reason in unjudged(cohorts)])


def _verdict(figures: pd.DataFrame, cohorts: pd.DataFrame) -> str:
    if figures.empty and len(lent := cohorts["cohort"][~cohorts["external"]]):
        return f" has no external figure, since it borrowed from {', '.join(map(str, lent))} through its atlas."
    if figures.empty:
        return f" has no figure. {cohorts['notes'].iloc[0]}"
    pooled = figures[figures["cohort"] == POOLED]
    # Without a pool the first cohort is quoted, never the best.
    shown = pooled if len(pooled) else figures[figures["cohort"] == figures["cohort"].iloc[0]]
    where = f"pooled over {pooled['cohorts'].iloc[0]:.0f} cohorts" if len(pooled) else f"on {shown['cohort'].iloc[0]}"
    external = shown[~shown["status"].str.startswith("cross-validated")]
    metric = "c_index" if (external["metric"] == "c_index").any() else "auc"
    ranks = [f"{row['part']} {in_words(row)}" for _, row in external[external["metric"] == metric].iterrows()]
    text = f", {where}: {'C-index' if metric == 'c_index' else 'AUC'} of {', '.join(ranks)}."
    for _, row in external[external["metric"] == "adjusted_hazard_ratio"].iterrows():
        text += f" Beside the covariates, the genes' hazard ratio is {in_words(row)}."
    for _, row in external[external["metric"] == "observed_over_expected"].tail(1).iterrows():
        text += f" Events were {in_words(row)} times those that it predicted."
    if lacking := sorted({name for names in cohorts["lacks"].dropna() for name in names.split(", ") if name}):
        text += f" Not every cohort has its covariates ({', '.join(lacking)}), which weakens clinical and combined."
    mismatches = external["status"][external["status"] != OK].unique()
    return text + "".join(f" It is {status}." for status in mismatches)
