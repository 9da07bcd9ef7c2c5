"""Every method, by the name that parameters and results use."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from netprog.core.errors import NetprogError
from netprog.core.parameters import own_fields, section_of
from netprog.methods.base import Method
from netprog.methods.comparators.cpr import CPR
from netprog.methods.comparators.g2vec import G2Vec
from netprog.methods.comparators.gedfn import GEDFN
from netprog.methods.comparators.published import PublishedSignature
from netprog.methods.comparators.simple import DiffGene, RandomGenes, TopHubs
from netprog.methods.comparators.survival import ClinicalCox, Coxnet, RidgeCox, SurvivalForest
from netprog.methods.comparators.wgcna import WGCNA
from netprog.methods.comparators.wu_stein import WuStein
from netprog.methods.gan_pagerank.estimator import GanPageRank
from netprog.methods.gves.estimator import GVES
from netprog.methods.network_cox.estimator import NetworkCox
from netprog.methods.network_cox.panel import NetworkCoxPanel
from netprog.models.signature import SHIPPED, load_signature


@dataclass(frozen=True)
class Entry:
    label: str
    estimator: type[Method]
    fixed: Mapping[str, object] = field(default_factory=dict)
    rewired: bool = False

    @property
    def section(self) -> str:
        """Its parameters stand under the name of the first method that has the same estimator."""
        return next(name for name, entry in METHODS.items() if entry.estimator is self.estimator)


PANEL = "network_cox_panel"
WITHOUT_ATLAS = "network_cox_no_atlas"
METHODS = {
    "network_cox": Entry("NetworkCox", NetworkCox),
    "network_cox_compact": Entry("NetworkCox, compact", NetworkCox, {"compact": True}),
    PANEL: Entry("NetworkCox, panel", NetworkCoxPanel),
    WITHOUT_ATLAS: Entry("NetworkCox, no atlas", NetworkCox, {"atlas": None}),
    "gves": Entry("GVES", GVES),
    "gves_signed": Entry("GVES, signed", GVES, {"variant": "signed"}),
    "gan_pagerank": Entry("GAN-PageRank", GanPageRank),
    "cpr": Entry("CPR", CPR),
    "g2vec": Entry("G2Vec", G2Vec),
    "wu_stein": Entry("Wu and Stein", WuStein),
    "wgcna": Entry("WGCNA", WGCNA),
    "gedfn": Entry("GEDFN", GEDFN),
    "diff_gene": Entry("Differential genes", DiffGene),
    "clinical_cox": Entry("Clinical Cox", ClinicalCox),
    "ridge_cox": Entry("Ridge Cox", RidgeCox),
    "coxnet": Entry("Coxnet", Coxnet),
    "survival_forest": Entry("Survival forest", SurvivalForest),
    "random_genes": Entry("Random genes", RandomGenes),
    "top_hubs": Entry("Top hubs", TopHubs),
    "untrained_gan": Entry("Untrained GAN", GanPageRank, {"epochs": 0}),
    "rewired_gves": Entry("GVES, rewired network", GVES, rewired=True),
    "rewired_gan": Entry("GAN-PageRank, rewired network", GanPageRank, rewired=True),
}
# The run's parameters for each estimator that has any.
METHOD_SECTIONS = {
    name: section_of(name, own_fields(entry.estimator))
    for name, entry in METHODS.items()
    if name == entry.section and own_fields(entry.estimator)
}
RECOMMENDED = "network_cox"  # leads the report where it is listed
CLINICAL_BASELINE = "clinical_cox"  # what omics have to improve on
DEFAULT_METHODS = (
    *(RECOMMENDED, "network_cox_compact", PANEL, "gves", "gves_signed", "gan_pagerank"),
    *("diff_gene", "ridge_cox", CLINICAL_BASELINE, "random_genes"),
)


def estimator_of(name: str) -> type[Method]:
    """A listed method that is none of netprog's own is a published signature."""
    return METHODS[name].estimator if name in METHODS else PublishedSignature


def label(name: str) -> str:
    base = name.removesuffix("_tuned")
    return METHODS[base].label + ", tuned" * (base != name) if base in METHODS else name


def make_method(name: str, context: Mapping[str, object] | None = None, **parameters: object) -> Method:
    """An estimator, by the name that `evaluation.methods` uses.

    Parameters
    ----------
    name : str
        Such as "gves_signed" or "coxnet".
    context : mapping, optional
        Values such as `network`, `horizon_years`, `cancer` and `random_state`, of which it takes only those it uses.
    **parameters
        The estimator's own parameters.

    Examples
    --------
    >>> netprog.make_method("gves_signed", {"network": study.network, "prior": None}, n_genes=30)
    GVES(n_genes=30, network=Network(240 genes, ... edges), variant='signed')
    """
    if name in SHIPPED:
        return PublishedSignature(load_signature(name))
    if name not in METHODS:
        raise NetprogError(f"There is no method {name!r}: choose from {', '.join([*METHODS, *SHIPPED])}.")
    entry = METHODS[name]
    method = entry.estimator()
    used = {key: value for key, value in (context or {}).items() if key in method.get_params()}
    method.set_params(**{**used, **parameters, **entry.fixed})
    if entry.rewired and method.network is not None:
        method.set_params(network=method.network.rewired(method.random_state))
    return method
