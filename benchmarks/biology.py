"""Which genes the papers' methods find: pathways on the seven cohorts, and modules planted in the real network.

Usage: python benchmarks/biology.py DATA [CPR_GENES]

CPR_GENES lists the genes that the program of CPR's authors picks on PAAD, with one group of patients.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from real_cohorts import SEVEN, cohort, horizon_of, show

import netprog
from netprog.biology.enrichment import Enrichment, enrich
from netprog.core.features import usable
from netprog.core.outcome import GOOD, LABEL_DAYS, POOR, make_outcome
from netprog.reading.reference import find_reference, open_reference, with_current_symbols
from netprog.reading.simulate import grow_modules

PATIENTS, MODULES, MODULE_SIZE, DRAWS = 60, 4, 30, 5


def pathways(data: Path) -> pd.DataFrame:
    """How many gene sets pass an FDR of 0.05."""
    reference, sizes, rows = open_reference(find_reference(data / "reference")), Enrichment(), {}
    sets = with_current_symbols(reference.gene_sets, reference.gene_names)
    for name in SEVEN:
        study = cohort(data, name, all_layers=True)
        for method in ("gves", "gan_pagerank"):
            estimator = netprog.make_method(method, {"network": study.network, "horizon_years": horizon_of(name)})
            signature = estimator.fit(study.X, study.y).signature_.assign(method=method)
            tests = enrich(study, signature, sets, (sizes.min_size, sizes.max_size))
            rows[method, name] = (tests.filter(like="fdr") < 0.05).sum()
    return pd.DataFrame(rows).T.groupby(level=0).mean()


def planted(data: Path, seed: int) -> dict[str, int]:
    """PAAD's patients get random labels, and the poor ones one standard deviation more of the modules' genes."""
    study, rng = cohort(data, "paad"), np.random.default_rng(seed)
    genes = study.X["mrna"].iloc[rng.permutation(len(study.X))[:PATIENTS]].copy()
    network = study.network.among(genes.columns[usable(genes, "mrna")])
    chosen = network.genes[np.concatenate(grow_modules(network, MODULES, MODULE_SIZE, rng))]
    poor = np.arange(PATIENTS) < PATIENTS // 2
    genes[chosen] += np.outer(poor, genes[chosen].std()).astype(np.float32)
    X, y = pd.concat({"mrna": genes}, axis=1), make_outcome(poor, np.where(poor, LABEL_DAYS[POOR], LABEL_DAYS[GOOD]))
    methods = {name: netprog.make_method(name, {"network": study.network}) for name in ("gves", "gves_signed")}
    return {name: method.fit(X, y).signature_["gene"].isin(chosen).sum() for name, method in methods.items()}


def shared_with_cprs_authors(data: Path, theirs: list[str]) -> str:
    study = cohort(data, "paad")
    ours = netprog.CPR(study.network, horizon_of("paad"), max_groups=1).fit(study.X, study.y).signature_["gene"]
    return f"CPR shares {ours.isin(theirs).sum()} of its authors' {len(theirs)} genes"


if __name__ == "__main__":
    data = Path(sys.argv[1])
    show("Gene sets, as a mean over the cohorts", pathways(data))
    show(f"Found of {MODULES * MODULE_SIZE} planted genes", pd.DataFrame(planted(data, seed) for seed in range(DRAWS)))
    for listed in sys.argv[2:]:
        print(shared_with_cprs_authors(data, Path(listed).read_text().split()))
