"""The terms of NetworkCox, and how much each may explain."""

import numpy as np
import pandas as pd

from netprog.core.features import DERIVED, aligned
from netprog.core.parallel import one_blas_thread
from netprog.core.study import CLINICAL, OMICS
from netprog.models.borrowing.columns import OTHERS, SAME
from netprog.models.borrowing.guides import EFFECTS, PRIOR, Guides
from netprog.models.terms import Term
from netprog.stats.cox import Evidence

DERIVED_TERM = "derived"
# The variance of the log hazard that each term may explain, unless the training patients say otherwise.
FIRST_LAYER_VARIANCE = 0.4
VARIANCES = {CLINICAL: 0.04, DERIVED_TERM: 0.01, "cna": 0.005, "methylation": 0.05, "mutation": 0.005}
VARIANCES |= {SAME: 0.03, OTHERS: 0.015, PRIOR: 0.01}  # around a guide's expected effect
_FIRST_LAYER_FACTORS = (1 / 8, 8)
_OTHER_FACTORS = (8, 64)
# In log marginal likelihood. A layer that is given more variance fits this cohort better and others worse, whereas
# doubting a guide costs little.
_EVIDENCE_NEEDED, _EVIDENCE_AGAINST_GUIDE = 10.0, 2.0
_EVIDENCE_PATIENTS = 1200


def term_of(X: pd.DataFrame, name: str) -> Term | None:
    if name == DERIVED_TERM:
        derived = pd.MultiIndex.from_tuples(DERIVED)
        return Term.of_columns(aligned(X, derived), derived)
    return Term.of_covariates(X) if name == CLINICAL else Term.of_genes(X, name)


def is_large(patients: int) -> bool:
    """Then there is no room for a kernel of each term, and the variances are chosen on some of the patients."""
    return patients > _EVIDENCE_PATIENTS


def weigh_terms(
    terms: dict[str, Term], at_hand: dict[str, np.ndarray], guides: Guides, y: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, dict[str, float]]:
    """The weighted sum of the terms' kernels, and each term's variance. The kernels `at_hand` are used up.

    Unless the cohort is large, all are at hand.
    """
    rows = np.sort(rng.permutation(len(y))[:_EVIDENCE_PATIENTS]) if is_large(len(y)) else np.arange(len(y))
    scores = dict(zip(guides.names, guides.scores.T.astype(np.float32)))
    kernels = {
        name: _among(at_hand[name], rows) if name in at_hand else term.kernel(rows) for name, term in terms.items()
    }
    kernels |= {name: np.outer(score[rows], score[rows]) for name, score in scores.items()}
    with one_blas_thread():
        variances = _choose_variances(kernels, y[rows], guides.scores[rows] @ guides.effects)
    if not is_large(len(y)):
        return _total(kernels, variances), variances

    scaled = (guides.scores * np.sqrt([variances[name] for name in guides.names])).astype(np.float32)
    kernel = scaled @ scaled.T
    for name, term in terms.items():
        own = at_hand.pop(name) if name in at_hand else term.kernel()
        own *= np.float32(variances[name])
        kernel += own
    return kernel, variances


def _among(kernel: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return kernel if len(rows) == len(kernel) else kernel[np.ix_(rows, rows)]


def _total(kernels: dict[str, np.ndarray], variances: dict[str, float]) -> np.ndarray:
    return np.asarray(sum(variance * kernels[name] for name, variance in variances.items()))


def _choose_variances(kernels: dict[str, np.ndarray], y: np.ndarray, offset: np.ndarray) -> dict[str, float]:
    """A variance leaves its default only where the evidence clearly says so. The first term is tried last."""
    first = next(iter(kernels))
    variances = {name: VARIANCES.get(name, FIRST_LAYER_VARIANCE) for name in kernels}
    if first in OMICS:
        variances[first] = FIRST_LAYER_VARIANCE
    total = _total(kernels, variances)
    best = Evidence(total, y, offset)
    for name in sorted(kernels.keys() - {DERIVED_TERM}, key=lambda name: (name == first, name)):
        default, slope = variances[name], best.slope(kernels[name])
        needed, tried = _EVIDENCE_AGAINST_GUIDE if name in EFFECTS else _EVIDENCE_NEEDED, []
        for factor in _FIRST_LAYER_FACTORS if name == first else _OTHER_FACTORS:
            change = (factor - 1) * default
            if change * slope > needed:  # otherwise it has no chance, and a fit is saved
                tried.append((Evidence(total + change * kernels[name], y, offset), change))
        evidence, change = max(tried, key=lambda trial: trial[0].value, default=(best, 0))
        if evidence.value > best.value + needed:
            best, variances[name], total = evidence, default + change, total + change * kernels[name]
    return variances
