"""What random genes achieve. In many cancers that is well above chance, since so many genes follow proliferation."""

import numpy as np

from netprog.core.arrays import z_scores
from netprog.core.errors import NetprogError
from netprog.core.features import layer_of, usable
from netprog.core.study import Study
from netprog.models.signature import Signature
from netprog.models.submodels import GENES
from netprog.stats.metrics import c_index
from netprog.validation.figures import Figure
from netprog.validation.scores import score_signature

RANDOM = "random"
DRAWS, SIZE = 100, 50


def random_floor(study: Study, proliferation: Signature, seed: int) -> Figure:
    """Each random signature is its genes' first principal component, turned to rise with proliferation.

    No outcome is used to make them, so none is flattered.
    """
    block = layer_of(study.X, "mrna")
    values = block.to_numpy()[:, usable(block, "mrna")]
    try:
        guide = np.nan_to_num(score_signature(proliferation, study).parts[GENES].risk)
    except NetprogError:  # the cohort lacks proliferation's genes
        guide = z_scores(values).mean(axis=1)
    rng, found = np.random.default_rng(seed), []
    for _ in range(DRAWS):
        scores = z_scores(values[:, rng.choice(values.shape[1], min(SIZE, (values.shape[1] + 1) // 2), replace=False)])
        component = scores @ np.linalg.eigh(scores.T @ scores)[1][:, -1]
        found.append(c_index(study.y, component if component @ guide >= 0 else -component))
    value, low, high = np.quantile(found, [0.5, 0.025, 0.975])
    return Figure("c_index", value, low, high, f"the median and the middle 95% of {DRAWS} random signatures")
