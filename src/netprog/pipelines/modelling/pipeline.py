"""The wiring of the modelling stage."""

import inspect
from collections.abc import Collection, Sequence

from kedro.pipeline import Node, Pipeline

from netprog.core.parameters import own_fields
from netprog.methods.registry import METHODS, PANEL, estimator_of
from netprog.pipelines.modelling import nodes
from netprog.pipelines.steps import lists_signatures, method_inputs


def create_pipeline(methods: Sequence[str], at_hand: Collection[str]) -> Pipeline:
    """`at_hand` names what the earlier stages make."""
    prior_inputs = ["prior_files", "gene_names", "network", "params:intake.endpoint"]
    prior = Node(nodes.make_prior, prior_inputs, "prior", name="learn_prior")
    # It is not stored, so the evaluation runs it too.
    choosing = ["atlas_file", "study", "judge_files"]
    atlas = Node(nodes.choose_atlas, choosing, "borrowing", name="choose_atlas", tags="evaluation")
    published = Node(nodes.name_published, ["signature_files", "gene_names"], "published", name="read_signatures")
    panel = Node(nodes.list_panel, f"signature_{PANEL}", "panel", name="list_panel")
    where_listed = [published] * lists_signatures(methods) + [panel] * (PANEL in methods)
    return Pipeline([prior, atlas, *where_listed, *(_fit(method, at_hand) for method in methods)])


def _fit(method: str, at_hand: Collection[str]) -> Node:
    estimator = estimator_of(method)
    own = [declared.name for declared in own_fields(estimator)] if method in METHODS else []
    signature, model = f"signature_{method}", f"model_{method}"
    if signature in at_hand:
        inputs = method_inputs(method, own, labels="labels", gene_sets="gene_sets", signature=signature)
        return Node(nodes.train_on_signature, inputs, model, name=f"fit_{method}")
    datasets = {"gene_sets": "gene_sets"} | ({} if method in METHODS else {"published": "published"})
    datasets |= (
        {"prior": "prior", "borrowing": "borrowing"} if "prior" in inspect.signature(estimator).parameters else {}
    )
    return Node(nodes.fit_method, method_inputs(method, own, **datasets), [signature, model], name=f"fit_{method}")
