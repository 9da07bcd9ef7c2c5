"""The self-contained HTML report."""

import json
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from netprog.methods.features import columns_of, is_gene
from netprog.methods.registry import label
from netprog.outcome import DAYS_PER_YEAR, GOOD, POOR, UNLABELLED, has_times
from netprog.report import experiments, networks, performance
from netprog.report.headline import leading_method
from netprog.report.style import BLUE, VERMILION, figure
from netprog.storage.lineage import flattened

INPUTS = """run_record study labels splits headline metrics differences risk_groups added_value stability gene_frequency
    signatures enrichment driver_tests gene_survival gene_curves training_size layer_metrics layer_overlap tuning
    permutation_tests permutation_nulls patient_groups gan_losses figure_comparison figure_roc
    figure_calibration""".split()  # noqa: SIM905
_PATHWAYS = 15
_PATHWAY_COLUMNS = ["set", "size", "overlap", "expected", "fdr", "expected_by_degree", "fdr_by_degree", "genes"]


def render(**inputs: Any) -> str:
    run = SimpleNamespace(**inputs)
    figures = {"comparison": run.figure_comparison, "roc": run.figure_roc, "calibration": run.figure_calibration}
    figures |= {
        "groups": experiments.patient_groups(run.patient_groups),
        "losses": experiments.gan_losses(run.gan_losses),
    }
    if len(run.training_size):
        figures["sizes"] = experiments.training_size(run.training_size)
    if len(run.layer_metrics):
        figures["layers"] = experiments.layers(run.layer_metrics)
    if len(run.permutation_tests):
        figures["permutations"] = experiments.permutations(run.permutation_nulls, run.permutation_tests)
    for method, curves in run.risk_groups.groupby("method"):
        figures[f"risk-{method}"] = performance.risk_groups(curves)
    signatures, labels = {}, run.labels["label"].to_numpy()
    for method, signature in run.signatures.groupby("method", sort=False):
        signatures[method] = _signature_tables(run, method, signature)
        if len(graph := networks.subnetwork(run.study, signature)):
            figures[f"network-{method}"] = networks.network_figure(graph)
            figures[f"heat-{method}"] = networks.heat_map(run.study, signature, labels)
    figures["gene"] = figure("Years", "Event-free share", 340, yaxis_range=[0, 1.02], colorway=[VERMILION, BLUE])

    compared = labels[run.study.X.index.get_indexer(run.splits["patient"].unique())]
    parameters = run.run_record["parameters"]
    templates = Environment(loader=PackageLoader("netprog.report"), autoescape=True, undefined=StrictUndefined)
    templates.filters |= {"label": label, "cell": _cell}
    return templates.get_template("report.html").render(
        run=run,
        lead=leading_method(run.metrics),
        timed=has_times(run.study.y),
        classes={
            name: (compared == value).sum()
            for name, value in [("good", GOOD), ("poor", POOR), ("unlabelled", UNLABELLED)]
        },
        figures={name: json.loads(drawn.to_json()) for name, drawn in figures.items()},
        comparison=_comparison(run.metrics),
        differences=_differences(
            run.differences, leading_method(run.metrics), "c_index" if has_times(run.study.y) else "auc"
        ),
        signatures=signatures,
        curves=_curves(run.gene_curves),
        intake=_intake(run.study.intake),
        tuning=_tuning(run.tuning),
        parameters=parameters,
        settings=pd.DataFrame(
            [(key[1:], str(value)) for key, value in flattened("", parameters).items()], columns=["parameter", "value"]
        ),
        plotly=get_plotlyjs(),
    )


def _cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() or abs(value) >= 1000 else f"{value:.3g}"
    return str(value)


def _with_interval(table: pd.DataFrame, sign: str = "") -> list[str]:
    rows = table[["value", "ci_low", "ci_high"]].itertuples(index=False)
    return ["" if np.isnan(v) else f"{v:{sign}.3f} ({low:{sign}.2f} to {high:{sign}.2f})" for v, low, high in rows]


def _comparison(metrics: pd.DataFrame) -> pd.DataFrame:
    shown = metrics.assign(text=_with_interval(metrics))[metrics["value"].notna()]
    wide = shown.pivot(index="method", columns="metric", values="text").reindex(shown["method"].unique())
    return wide.filter(performance.METRIC_NAMES).rename(columns=performance.METRIC_NAMES).reset_index()


def _differences(differences: pd.DataFrame, lead: str | None, metric: str) -> pd.DataFrame:
    own = differences[(differences["method"] == lead) & (differences["metric"] == metric)]
    name = f"difference in {performance.METRIC_NAMES[metric]}"
    return pd.DataFrame({"versus": own["versus"], name: _with_interval(own, "+"), "p_value": own["p_value"]})


def _signature_tables(run: SimpleNamespace, method: str, signature: pd.DataFrame) -> dict[str, pd.DataFrame]:
    def own(table: pd.DataFrame) -> pd.DataFrame:
        return table[table["method"] == method].drop(columns="method")

    genes = own(signature).dropna(axis=1, how="all").drop(columns=["clip", "filter_score"], errors="ignore")
    if len(folds := own(run.gene_frequency).set_index("gene")["frequency"]):
        genes["share_of_folds"] = genes["gene"].map(folds).fillna(0).where(is_gene(genes))
    p_values = own(run.gene_survival).set_index(["layer", "gene"])["p_value"]
    genes["descriptive_p"] = p_values.reindex(columns_of(genes)).to_numpy()
    return {
        "genes": genes.drop(columns="score" if "coefficient" in genes else []),
        "pathways": own(run.enrichment).sort_values("p_value").head(_PATHWAYS)[_PATHWAY_COLUMNS],
        "drivers": own(run.driver_tests)[_PATHWAY_COLUMNS],
    }


def _curves(curves: pd.DataFrame) -> dict[str, list[dict[str, Any]]]:
    """Plotly traces for each gene, keyed by layer and gene."""
    traces: dict[str, list[dict[str, Any]]] = {}
    for (layer, gene, group), own in curves.groupby(["layer", "gene", "group"]):
        traces.setdefault(f"{layer}:{gene}", []).append(
            {
                "x": (own["days"].to_numpy() / DAYS_PER_YEAR).round(2).tolist(),
                "y": own["survival"].to_numpy().round(3).tolist(),
                "name": f"{group} ({own['at_risk'].iloc[0]} patients)",
            }
        )
    return traces


def _intake(intake: pd.DataFrame) -> pd.DataFrame:
    grouped = intake.groupby(["source", "kind", "action", "reason"], sort=False)["item"]
    return grouped.agg(count="size", examples=lambda items: ", ".join(items[:3])).reset_index()


def _tuning(tuning: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """For each tuned method, the point that won in each fold."""
    winners = tuning.dropna(subset="auc").sort_values("auc", ascending=False, kind="stable")
    winners = winners.drop_duplicates(["method", "repeat", "fold"]).sort_values(["repeat", "fold"])
    return {
        str(method): table.drop(columns=["method", "auc"]).dropna(axis=1, how="all")
        for method, table in winners.groupby("method")
    }
