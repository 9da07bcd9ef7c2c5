"""How the models and signatures hold up on other cohorts."""

import pandas as pd
import plotly.graph_objects as go

from netprog.core.ids import claim_name, slug
from netprog.methods.registry import label
from netprog.models.prediction import NOT_EXTERNAL
from netprog.models.signature import SHIPPED
from netprog.report import validation_figures as draw
from netprog.report.page import Part, render_part
from netprog.report.performance import survival_curves
from netprog.validation.figures import CROSS_VALIDATED, OK
from netprog.validation.floor import DRAWS, RANDOM, SIZE
from netprog.validation.pooling import POOLED

_NAMES = {
    "c_index": "C-index", "auc": "AUC at the horizon", "hazard_ratio": "Hazard ratio per SD",
    "log_rank_p": "Log-rank p",
    "adjusted_hazard_ratio": "Hazard ratio per SD, adjusted", "likelihood_ratio_p": "Likelihood-ratio p",
    "delta_c": "Gain in C over clinical", "calibration_slope": "Calibration slope",
    "observed_over_expected": "Observed over expected", "brier": "Brier score", "brier_null": "Brier score, null model",
}  # fmt: skip
_MARKS = {CROSS_VALIDATED: "*", NOT_EXTERNAL: " (not external)"}
_TEMPLATE = """
<p>The C-index of each model's genes alone, with 95% intervals. Under random is the median and the middle 95% of
{{ draws }} signatures of {{ size }} random genes: a signature within that range is no better than any genes.</p>
{{ table(overview, "wrap") }}
{% for cohort, reason in unread %}<p class="failed">{{ cohort }}: {{ reason }}</p>{% endfor %}
{{ chooser("judged", models, models | first, "Model") }}
{% for model, own in models.items() %}<div data-group="judged" data-method="{{ model }}">
{{ figure(own.forest, "Two or more cohorts are pooled by random effects, with Hartung and Knapp's interval.") }}
{% if model in citations %}<p class="note">{{ citations[model] }}.</p>{% endif %}
{% if own.pooled | length %}<h3>Pooled</h3>{{ table(own.pooled, "wrap") }}
<p class="note">{{ own.pool }}</p>{% endif %}
{% set group = "cohort" ~ loop.index %}<h3>By cohort</h3>
{{ chooser(group, own.cohorts, own.cohorts | first, "Cohort") }}
{% for cohort, page in own.cohorts.items() %}<div data-group="{{ group }}" data-method="{{ cohort }}">
{% if page.about.patients %}<p>{{ page.about.patients }} patients with {{ page.about.events }} events
({{ page.about.endpoint }}); the horizon is {{ page.about.horizon_years | years }}. {{ page.about.notes }}</p>
{{ table(page.table, "wrap") }}{% else %}<p class="failed">{{ page.about.notes }}</p>{% endif %}
<div class="pairs">{% for name, caption in page.captions.items() %}{{ figure(name, caption) }}{% endfor %}</div>
{% if page.subgroups | length %}<h4>The genes in subgroups</h4>{{ table(page.subgroups) }}
<p class="note">Only a small "interaction holm" says that the subgroups differ: it is the p-value,
corrected for the number of variables.</p>{% endif %}
</div>{% endfor %}</div>{% endfor %}
<p class="note">* Cross-validated on the cohort's own covariates, because there is no fit from training or the cohort
lacks what that needs. It is no external validation.</p>
"""


def write(
    validation: pd.DataFrame,
    validation_cohorts: pd.DataFrame,
    subgroups: pd.DataFrame,
    validation_curves: pd.DataFrame,
    validation_calibration: pd.DataFrame,
    decision_curves: pd.DataFrame,
) -> Part:
    figures: dict[str, go.Figure] = {}

    def added(drawn: go.Figure, *about: object) -> str:
        """The name is also its file's."""
        name = claim_name("-".join(["validation", *(slug(str(word))[:60] for word in about)]), set(figures))
        figures[name] = drawn
        return name

    def cohort_page(about: pd.Series) -> dict[str, object]:
        def own(table: pd.DataFrame) -> pd.DataFrame:
            return table[(table["cohort"] == about["cohort"]) & (table["model"] == about["model"])]

        captions, whose = {}, (about["model"], about["cohort"])
        if len(curves := own(validation_curves)):
            part = curves["part"].iloc[0]
            captions[added(survival_curves(curves[curves["part"] == part]), *whose, "risk")] = (
                f"Risk groups of the {part} part."
            )
            captions[added(draw.auc_over_time(own(validation)), *whose, "auc")] = "AUC over time, with 95% intervals."
        if len(own(validation_calibration)):
            captions[added(draw.calibration_plot(own(validation_calibration)), *whose, "calibration")] = (
                "Calibration, in thirds of the predictions."
            )
            captions[added(draw.decision_plot(own(decision_curves)), *whose, "decision")] = (
                "Decision curves at the horizon."
            )
        within = own(subgroups).drop(columns=["cohort", "model"])
        return {"about": about, "table": _by_part(own(validation)), "captions": captions, "subgroups": within}

    c_index, models = validation[validation["metric"] == "c_index"], {}
    external, floor = c_index[c_index["status"] != NOT_EXTERNAL], c_index[c_index["model"] == RANDOM]
    for model, cohorts in validation_cohorts.groupby("model", sort=False):
        pooled = validation[(validation["model"] == model) & (validation["cohort"] == POOLED)].dropna(subset="value")
        models[model] = {
            "forest": added(draw.forest(external[external["model"] == model], floor), model),
            "pooled": _by_part(pooled),
            "pool": f"From {', '.join(map(str, cohorts['cohort'][cohorts['pooled']]))}, as far as each has the figure.",
            "cohorts": {str(about["cohort"]): cohort_page(about) for _, about in cohorts.iterrows()},
        }
    return render_part(
        _TEMPLATE, "Other cohorts", figures, overview=_overview(c_index), models=models, citations=SHIPPED,
        unread=unjudged(validation_cohorts), draws=DRAWS, size=SIZE,
    )  # fmt: skip


def unjudged(cohorts: pd.DataFrame) -> list[tuple[str, str]]:
    """The cohorts on which nothing could be judged, and why."""
    by_cohort = cohorts.groupby("cohort", sort=False)
    return [(str(name), own["notes"].iloc[0]) for name, own in by_cohort if not own["patients"].any()]


def in_words(row: pd.Series) -> str:
    if pd.isna(row["value"]):
        return str(row["status"]) if row["status"] != OK else ""
    if row["metric"].endswith("_p"):
        return f"{row['value']:.2g}"
    digits = 3 if row["metric"].startswith(("brier", "delta")) else 2
    value, low, high = (f"{row[name]:.{digits}f}" for name in ("value", "ci_low", "ci_high"))
    return f"{value} ({low} to {high})" + _MARKS.get(row["status"], "")


def _by_part(rows: pd.DataFrame) -> pd.DataFrame:
    cells: dict[str, dict[str, str]] = {name: {} for metric, name in _NAMES.items() if metric in set(rows["metric"])}
    for _, row in rows[rows["metric"].isin(_NAMES)].iterrows():
        spread = f"; I\u00b2 {row['i_squared']:.0%}" if pd.notna(row["i_squared"]) else ""
        cells[_NAMES[row["metric"]]][row["part"]] = in_words(row) + spread
    return pd.DataFrame([{"figure": name} | own for name, own in cells.items()])


def _overview(c_index: pd.DataFrame) -> pd.DataFrame:
    cells: dict[str, dict[str, str]] = {}
    genes = c_index[c_index["part"] == "genes"]
    for _, row in genes[(genes["cohort"] != POOLED) | genes["value"].notna()].iterrows():
        cells.setdefault(row["model"], {})[str(row["cohort"])] = (
            in_words(row) if pd.notna(row["value"]) else "no figure"
        )
    return pd.DataFrame([{"": label(model)} | own for model, own in cells.items()])
