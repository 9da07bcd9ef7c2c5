"""Every method, by the name that parameters and results use."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any

from netprog.errors import NetprogError

if TYPE_CHECKING:
    from netprog.methods.base import Method


@dataclass(frozen=True)
class Entry:
    label: str
    estimator: str  # module.Class under netprog.methods, imported on use
    section: str | None = None  # the run's parameters that it takes
    fixed: dict[str, Any] = field(default_factory=dict)
    rewired: bool = False


_GVES, _GAN, _COX = "gves.GVES", "gan_pagerank.GanPageRank", "network_cox.NetworkCox"
METHODS = {
    "network_cox": Entry("NetworkCox", _COX, "network_cox"),
    "network_cox_compact": Entry("NetworkCox, compact", _COX, "network_cox", {"compact": True}),
    "gves": Entry("GVES", _GVES, "gves"),
    "gves_signed": Entry("GVES, signed", _GVES, "gves", {"variant": "signed"}),
    "gan_pagerank": Entry("GAN-PageRank", _GAN, "gan_pagerank"),
    "cpr": Entry("CPR", "cpr.CPR", "cpr"),
    "g2vec": Entry("G2Vec", "g2vec.G2Vec", "g2vec"),
    "wu_stein": Entry("Wu and Stein", "wu_stein.WuStein", "wu_stein"),
    "wgcna": Entry("WGCNA", "wgcna.WGCNA", "wgcna"),
    "gedfn": Entry("GEDFN", "gedfn.GEDFN", "gedfn"),
    "diff_gene": Entry("Differential genes", "simple.DiffGene", "diff_gene"),
    "clinical_cox": Entry("Clinical Cox", "survival.ClinicalCox"),
    "ridge_cox": Entry("Ridge Cox", "survival.RidgeCox"),
    "coxnet": Entry("Coxnet", "survival.Coxnet"),
    "survival_forest": Entry("Survival forest", "survival.SurvivalForest"),
    "random_genes": Entry("Random genes", "simple.RandomGenes"),
    "top_hubs": Entry("Top hubs", "simple.TopHubs"),
    "untrained_gan": Entry("Untrained GAN", _GAN, "gan_pagerank", {"epochs": 0}),
    "rewired_gves": Entry("GVES, rewired network", _GVES, "gves", rewired=True),
    "rewired_gan": Entry("GAN-PageRank, rewired network", _GAN, "gan_pagerank", rewired=True),
}


def label(name: str) -> str:
    base = name.removesuffix("_tuned")
    return METHODS[base].label + ", tuned" * (base != name) if base in METHODS else name


def make_method(name: str, context: dict[str, Any] | None = None, **parameters: Any) -> "Method":
    """The named estimator with these parameters.

    From `context` (such as `network`, `horizon_years`, `prior`, `random_state`) it takes only what it uses.
    """
    if name not in METHODS:
        raise NetprogError(f"There is no method {name!r}: choose from {', '.join(METHODS)}.")
    entry = METHODS[name]
    module, kind = entry.estimator.split(".")
    estimator = getattr(import_module(f"netprog.methods.{module}"), kind)()
    shared = {key: value for key, value in (context or {}).items() if key in estimator.get_params()}
    estimator.set_params(**shared | parameters | entry.fixed)
    if entry.rewired and estimator.network is not None:
        estimator.network = estimator.network.rewired(estimator.random_state)
    return estimator
