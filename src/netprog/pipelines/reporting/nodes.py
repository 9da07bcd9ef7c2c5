"""The functions of the reporting stage."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from netprog.biology.agreement import agreement, borrowed_cohorts
from netprog.core.errors import Failure
from netprog.core.study import Study
from netprog.models.model import Model
from netprog.report import performance
from netprog.report.headline import headline_of
from netprog.report.networks import subnetwork
from netprog.report.page import Part, render_page, vector_figures
from netprog.report.paper.methods_text import methods_text
from netprog.report.paper.patients import characteristics, patient_flow
from netprog.report.paper.sheet import has_sheet, model_sheet
from netprog.report.sections import SECTIONS


def list_failures(**models: Model | Failure) -> pd.DataFrame:
    """The methods that gave no model on the whole cohort, and why."""
    rows = [(method, model.reason) for method, model in models.items() if isinstance(model, Failure)]
    return pd.DataFrame(rows, columns=["method", "reason"], dtype="str")


def gather_models(**models: Model | Failure) -> dict[str, Model]:
    return {method: model for method, model in models.items() if isinstance(model, Model)}


def write_model_sheets(models: Mapping[str, Model]) -> dict[str, pd.DataFrame]:
    return {method: model_sheet(model) for method, model in models.items() if has_sheet(model)}


def describe_patients(study: Study, labels: pd.DataFrame, splits: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    return characteristics(study), patient_flow(study, labels, splits)


def write_methods(
    study: Study,
    splits: pd.DataFrame,
    metrics: pd.DataFrame,
    borrowed: pd.DataFrame,
    run_record: Mapping[str, object],
    **tests: pd.DataFrame,
) -> str:
    return methods_text(study, splits, metrics, borrowed, tests, run_record)


def draw_for_print(*parts: Part) -> dict[str, str]:
    return vector_figures(parts)


def compare_with_atlas(signatures: pd.DataFrame, models: Mapping[str, Model]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A run's models all borrow the same cohorts."""
    borrower = next((model for model in models.values() if model.borrowed), None)
    return borrowed_cohorts(borrower), agreement(borrower, signatures)


def write_headline(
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
    return headline_of(
        study, splits, metrics, differences, signatures, permutation_tests, failures, borrowed, validation_summary
    )


def draw_comparison(metrics: pd.DataFrame) -> go.Figure:
    return performance.comparison(metrics)


def draw_roc_curves(predictions: pd.DataFrame, labels: pd.DataFrame) -> go.Figure:
    return performance.roc(predictions, labels)


def draw_calibration(calibration: pd.DataFrame) -> go.Figure:
    return performance.calibration(calibration)


def export_networks(study: Study, signatures: pd.DataFrame, methods: list[str]) -> list[object]:
    own = [signatures[signatures["method"] == method] for method in methods]
    return [subnetwork(study, table) if len(table) else Failure("It has no signature.") for table in own]


def write_section(name: str, **datasets: object) -> Part:
    return SECTIONS[name](**datasets)


def write_report(study: Study, headline: str, *parts: Part) -> str:
    return render_page(study.name, "prognosis from omics and a gene network", headline, parts)
