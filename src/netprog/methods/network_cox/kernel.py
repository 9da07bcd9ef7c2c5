"""The terms of NetworkCox, and how much each may explain."""

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError
from netprog.core.features import DERIVED, aligned, layers_of
from netprog.core.study import CLINICAL, OMICS
from netprog.methods.steps.terms import Term
from netprog.stats.cox import log_evidence

# The variance of the log hazard that each term may explain, unless the training patients say otherwise.
FIRST_LAYER_VARIANCE = 0.4
VARIANCES = {CLINICAL: 0.04, "derived": 0.01, "prior": 0.01, "cna": 0.005, "methylation": 0.05, "mutation": 0.005}
PRIOR_EFFECT = 0.2  # the expected log hazard ratio for one standard deviation of the prior's score
_FIRST_LAYER_FACTORS = (1 / 8, 8)
_OTHER_FACTORS = (8, 64)
_EVIDENCE_NEEDED = 2.0
_EVIDENCE_PATIENTS = 1200


def terms_of(X: pd.DataFrame) -> dict[str, Term]:
    terms = {layer: Term.of_genes(X, layer) for layer in layers_of(X) if layer != CLINICAL}
    terms[CLINICAL] = Term.of_covariates(X)
    derived = pd.MultiIndex.from_tuples(DERIVED)
    terms["derived"] = Term.of_columns(aligned(X, derived), derived)
    if not any(terms.values()):
        raise NetprogError("No feature of X varies between patients: give omics or covariates.")
    return {name: term for name, term in terms.items() if term}


def weigh_terms(
    terms: dict[str, Term], prior_score: np.ndarray, y: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, dict[str, float]]:
    """The weighted sum of the terms' kernels, and each term's variance."""
    is_large = len(y) > _EVIDENCE_PATIENTS
    rows = np.sort(rng.permutation(len(y))[:_EVIDENCE_PATIENTS]) if is_large else slice(None)
    score = prior_score[rows].astype(np.float32)
    shape = (len(score), len(score))
    kernels = {name: term.add_kernel(np.zeros(shape, np.float32), 1, rows) for name, term in terms.items()}
    if score.any():
        kernels["prior"] = np.outer(score, score)
    variances = _choose_variances(kernels, y[rows], PRIOR_EFFECT * prior_score[rows])
    if not is_large:
        return _total(kernels, variances), variances

    # Summed in place: a large cohort has no room for a kernel of each term.
    scaled_score = (np.sqrt(variances.get("prior", 0)) * prior_score).astype(np.float32)
    kernel = np.outer(scaled_score, scaled_score)
    for name, term in terms.items():
        term.add_kernel(kernel, variances[name])
    return kernel, variances


def _total(kernels: dict[str, np.ndarray], variances: dict[str, float]) -> np.ndarray:
    return np.asarray(sum(variance * kernels[name] for name, variance in variances.items()))


def _choose_variances(kernels: dict[str, np.ndarray], y: np.ndarray, offset: np.ndarray) -> dict[str, float]:
    """A variance leaves its default only where the evidence clearly says so. The first term is tried last."""
    first = next(iter(kernels))
    variances = {name: VARIANCES.get(name, FIRST_LAYER_VARIANCE) for name in kernels}
    if first in OMICS:
        variances[first] = FIRST_LAYER_VARIANCE
    best = log_evidence(_total(kernels, variances), y, offset)
    for name in sorted(kernels.keys() - {"derived"}, key=lambda name: (name == first, name)):
        factors = _FIRST_LAYER_FACTORS if name == first else _OTHER_FACTORS
        trials = [variances | {name: variances[name] * factor} for factor in factors]
        evidence = [log_evidence(_total(kernels, trial), y, offset) for trial in trials]
        if max(evidence) > best + _EVIDENCE_NEEDED:
            best = max(evidence)
            variances = trials[evidence.index(best)]
    return variances
