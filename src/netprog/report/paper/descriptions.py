"""Each method in a phrase, into which its parameters go."""

from collections.abc import Mapping
from typing import Any

from netprog.methods.registry import METHODS, label, make_method
from netprog.models.signature import SHIPPED

_FOREST = "a random forest of {n_trees} trees"
_BY_SECTION = {
    "network_cox": "ridge Cox regression on all omics layers and any covariates",
    "network_cox_panel": (
        "{n_genes} well-expressed genes, with weights that sum to zero, fitted to the risk from a ridge Cox model of "
        "the mRNA"
    ),
    "gves": (
        "after Ko, Choi and Ahn, 2021; the best {ratio:.0%} of the genes, vectors of {dimensions} dimensions from "
        "{walks_per_gene} walks a gene, and {n_genes} genes in " + _FOREST
    ),
    "gan_pagerank": (
        "after Kim, Oh and Ahn, 2018; {repeats} networks trained for {epochs} epochs, PageRank with damping {damping}, "
        "and the genes among the best {n_genes} in at least {min_hits} of them in a multilayer perceptron"
    ),
    "cpr": "after Choi et al., 2017; {n_genes} genes in " + _FOREST,
    "g2vec": "after Choi et al., 2018; {n_genes} genes in " + _FOREST,
    "wu_stein": "2012; up to {n_modules} network modules in a logistic model",
    "wgcna": "after Langfelder and Horvath, 2008; power {power:g}, and up to {n_genes} genes in " + _FOREST,
    "gedfn": "after Kong and Yu, 2018; up to {epochs} epochs",
    "diff_gene": "up to {n_genes} differential genes in " + _FOREST,
    "clinical_cox": "the covariates alone, with a ridge penalty of {penalty:g}",
    "ridge_cox": "the first omics layer and any covariates, with a penalty of {penalty:g}",
    "coxnet": "an elastic net on the first omics layer, with its penalty chosen by inner 3-fold validation",
    "survival_forest": (
        "{n_trees} trees on any covariates and up to {max_genes} of the most variable genes, with log-rank splits at "
        "{cut_points} quantiles and up to {time_points} event times"
    ),
    "random_genes": "{n_genes} genes drawn at random, in " + _FOREST,
    "top_hubs": "the {n_genes} best-connected genes, in " + _FOREST,
}
_VARIANTS = {
    "network_cox_compact": "up to {n_features} features fitted to the full model's risk",
    "gves_signed": (
        "netprog's variant of GVES that heeds the direction of a gene's difference; the best {ratio:.0%} of the genes, "
        "and {n_genes} of them in " + _FOREST
    ),
    "network_cox_no_atlas": "the same model without the atlas",
}


def described(name: str, parameters: Mapping[str, Any]) -> str:
    """A method's label and, in brackets, what it was in this run."""
    if name.removesuffix("_tuned") in parameters["evaluation"]["tune"] and name.endswith("_tuned"):
        return f"{label(name)} (settings chosen by inner {parameters['evaluation']['inner_folds']}-fold validation)"
    if name not in METHODS:
        return f"{name} (a published signature{'; ' + SHIPPED[name] if name in SHIPPED else ''})"
    entry = METHODS[name]
    phrase = _VARIANTS.get(name) or _BY_SECTION.get(entry.section)
    settings = make_method(name, **parameters.get(entry.section, {})).get_params()
    return f"{label(name)} ({phrase.format(**settings)})" if phrase else label(name)
