"""The methods in words. Every sentence is made from what this run did, and appears only if it did it."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from netprog.biology.agreement import LEFT_OUT
from netprog.core.cohorts import cohorts_of, rows_by_cohort
from netprog.core.features import covariate_behind, layers_of
from netprog.core.outcome import has_times
from netprog.core.study import AS_GIVEN, CLINICAL, LOGGED, PER_MILLION, Study
from netprog.evaluation.splits import leaves_cohorts_out
from netprog.methods.base import TwoClassMethod
from netprog.methods.network_cox.borrower import Borrower
from netprog.methods.registry import estimator_of, label
from netprog.models.borrowing.columns import SAME
from netprog.models.missing_genes import MADE_UP
from netprog.report.paper.descriptions import described

_LAYERS = {"mrna": "mRNA", "cna": "copy number", "methylation": "methylation", "mutation": "mutations"}
_ENDPOINTS = {
    "OS": "overall survival", "DSS": "disease-specific survival", "PFI": "the progression-free interval",
    "DFI": "the disease-free interval", "RFS": "relapse-free survival", "DFS": "disease-free survival",
    "DMFS": "distant metastasis-free survival",
}  # fmt: skip
_PREPARED = {
    AS_GIVEN: "used as given",
    LOGGED: "taken as log2(value + 1)",
    PER_MILLION: "taken as log2(per million + 1)",
}


def methods_text(
    study: Study,
    splits: pd.DataFrame,
    metrics: pd.DataFrame,
    borrowed: pd.DataFrame,
    tests: Mapping[str, pd.DataFrame],
    record: Mapping[str, Any],
) -> str:
    """Paragraphs, one a line. `tests` has the tables of what a run may or may not do, by their datasets' names."""
    parameters, done = record["parameters"], {name for name, table in tests.items() if len(table)}
    failed = metrics["method"][metrics["status"] != "ok"].tolist()
    methods = [name for name in metrics["method"].unique() if name not in failed]
    paragraphs = [
        [f"Data were analysed with netprog {record['software']['netprog']}.", *_data(study, parameters)],
        _models(study, methods, failed, borrowed, parameters),
        [*_evaluation(study, splits, parameters), *_experiments(tests, done, parameters)],
        [*_biology(done, parameters), *_validation(tests, done)],
    ]
    return "\n".join(" ".join(sentences) for sentences in paragraphs if sentences) + "\n"


def _listed(items: Iterable[object]) -> str:
    *first, last = map(str, items)
    return f"{', '.join(first)} and {last}" if first else last


def _data(study: Study, parameters: Mapping[str, Any]) -> list[str]:
    sizes = study.X.columns.get_level_values(0).value_counts()
    layers = [f"{_LAYERS[layer]} ({sizes[layer]} genes)" for layer in layers_of(study.X) if layer != CLINICAL]
    covariates = dict.fromkeys(map(covariate_behind, study.X[CLINICAL])) if CLINICAL in sizes else {}
    cohorts, events = [name for name in rows_by_cohort(study.X.index) if name], study.y["event"].sum()
    kind = "simulated patients" if study.simulated else "patients"
    origin = f"{len(cohorts)} pooled cohorts ({_listed(cohorts)})" if cohorts else f"the cohort {study.name}"
    sentences = [f"They were of {len(study.X)} {kind} from {origin}, with one sample each, and held {_listed(layers)}."]
    if parameters["intake"]["exclude"]:
        sentences.append(f"{len(parameters['intake']['exclude'])} further patients were excluded by the analyst.")
    if parameters["features"]["genes"]:
        sentences.append("Only genes from a list given by the analyst were used.")
    sentences.append(f"The covariates were {_listed(covariates)}." if covariates else "No covariates were used.")
    if has_times(study.y):
        sentences.append(
            f"The endpoint was {_ENDPOINTS.get(str(study.endpoint), study.endpoint)}, with {events} events."
        )
    else:
        sentences.append(f"The outcome was a label given with the data, which was poor for {events} patients.")
    if cohorts:
        sentences.append(
            "Genes were standardised within each cohort, on training patients only or, for a cohort that was held out, "
            "on its own values. Survival models gave each cohort its own baseline hazard."
        )
    elif study.preparation and study.preparation.mrna and "mrna" in sizes:
        sentences.append(f"Expression was {_PREPARED[study.preparation.mrna]}.")
    return sentences


def _models(
    study: Study, methods: list[str], failed: list[str], borrowed: pd.DataFrame, parameters: Mapping[str, Any]
) -> list[str]:
    sentences = [f"We evaluated {'; '.join(described(name, parameters) for name in methods)}."] if methods else []
    if failed:
        sentences.append(f"{'; '.join(map(label, failed))} could not be fitted.")
    estimators = [estimator_of(name.removesuffix("_tuned")) for name in methods]
    if any(own.needs_network() for own in estimators) and study.network is not None:
        edges, least = study.network.adjacency.nnz // 2, parameters["network"]["min_score"]
        scored = f" with a score of at least {least:g}" if least is not None else ""
        sentences.append(
            f"Network methods used a network of {len(study.network.genes)} genes and {edges} edges{scored}."
        )
    if len(used := borrowed[borrowed["role"] != LEFT_OUT]):
        same = (used["role"] == SAME).sum()
        sentences.append(
            f"NetworkCox started from the gene weights of {len(used)} other cohorts ({used['patients'].sum():.0f} "
            f"patients{f'; {same} cohorts of the same cancer counted most' * bool(same)}), from which any cohort that "
            "shared patients with the study had been removed."
        )
    if parameters["prior"] and any(issubclass(own, Borrower) for own in estimators):
        sentences.append("NetworkCox also used a prior on the genes, learnt from further cohorts.")
    if any(issubclass(own, TwoClassMethod) for own in estimators) and has_times(study.y):
        sentences.append("Classifiers were trained on the patients with a good or poor outcome only.")
    return [*sentences, "Missing values were replaced by the training mean."]


def _evaluation(study: Study, splits: pd.DataFrame, parameters: Mapping[str, Any]) -> list[str]:
    folds, repeats, patients = (splits[name].nunique() for name in ("fold", "repeat", "patient"))
    design = f"stratified {folds}-fold cross-validation{f', repeated {repeats} times,' * (repeats > 1)}"
    design = "leaving out one cohort at a time," if leaves_cohorts_out(splits["patient"]) else design
    who = (
        f"the {patients} patients with {_LAYERS[layers_of(study.X)[0]]}" if patients < len(study.X) else "all patients"
    )
    sentences = [
        f"Performance was estimated by {design} on {who}, with all scaling, selection and fitting inside the training "
        f"folds (random seed {parameters['seed']})."
    ]
    if has_times(study.y):
        years = f"{parameters['horizon_years']:g} year{'s' * (parameters['horizon_years'] != 1)}"
        sentences.append(
            f"We report Harrell's and Uno's C, and the area under the ROC curve at {years}, for which an event by then "
            "was a poor outcome and longer follow-up a good one."
        )
    else:
        sentences.append("We report the area under the ROC curve.")
    within = ", comparing patients only within a cohort," * (cohorts_of(study.X.index) is not None)
    return [
        *sentences,
        f"Metrics were computed in each fold{within} and averaged, with 95% intervals from each patient's influence on "
        "the metric, widened for the overlap of the training folds.",
        "Final models and signatures were then fitted on the whole study.",
    ]


def _experiments(tests: Mapping[str, pd.DataFrame], done: set[str], parameters: Mapping[str, Any]) -> list[str]:
    settings, sentences = parameters["evaluation"], []
    if "training_size" in done:
        sizes = _listed(tests["training_size"]["size"].unique())
        sentences.append(f"Methods were also trained on {settings['draws']} balanced draws each of {sizes} patients.")
    if "layer_metrics" in done:
        sentences.append("Each omics layer alone was compared with all together, on the patients who had every layer.")
    if "permutation_tests" in done:
        sentences.append(f"Cross-validation was repeated with {settings['permutations']} permutations of the outcomes.")
    return sentences


def _biology(done: set[str], parameters: Mapping[str, Any]) -> list[str]:
    sizes = parameters["enrichment"]
    sets = {
        "enrichment": f"gene sets of {sizes['min_size']} to {sizes['max_size']} genes",
        "driver_tests": "driver genes",
    }
    if not done & sets.keys():
        return []
    return [
        "Signatures were tested for over-representation of "
        f"{_listed(text for name, text in sets.items() if name in done)} "
        "against the measured genes, by the hypergeometric test and by a null matched on network degree, with "
        "Benjamini and Hochberg's false discovery rate."
    ]


def _validation(tests: Mapping[str, pd.DataFrame], done: set[str]) -> list[str]:
    if "validation_cohorts" not in done or (judged := tests["validation_cohorts"].query("patients > 0")).empty:
        return []
    sentences = [f"The final models were applied without refitting to {_listed(judged['cohort'].unique())}."]
    if len(moved := judged["cohort"][judged["harmonised"]].unique()):
        sentences.append(f"The values of {_listed(moved)} were first moved onto the training scale, without outcomes.")
    if len(partial := judged["cohort"][judged["notes"].astype(str).str.contains(MADE_UP, na=False)].unique()):
        sentences.append(
            f"Since genes were missing in {_listed(partial)}, a Cox model's score from the others was multiplied by "
            "the slope, in the training data, of the full score on it."
        )
    if len(lenders := judged["cohort"][~judged["external"]].unique()):
        sentences.append(f"{_listed(lenders)} had contributed to the atlas, and gave no external validation.")
    if judged["cohort"][judged["pooled"]].nunique() > 1:
        sentences.append("Results were pooled by random effects, with Hartung and Knapp's interval.")
    return sentences
