"""NetworkCox's full model, from which the compact signature and the panel are made."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError
from netprog.core.features import layers_of
from netprog.core.parallel import side_by_side
from netprog.methods.network_cox.borrowing import beside_prior, borrowed_weights
from netprog.methods.network_cox.kernel import DERIVED_TERM, is_large, term_of, weigh_terms
from netprog.models.atlas.atlas import Atlas
from netprog.models.borrowing.guides import Guides
from netprog.models.damping import Damping
from netprog.models.prior import Prior
from netprog.models.terms import Term
from netprog.stats.cox import fit_kernel_cox, refit_kernel_cox, require_events

_FOLDS = 5
_ROUNDS = 4
_made_before: ContextVar[dict[str, Any]] = ContextVar("terms and kernels")


@dataclass(frozen=True, eq=False)
class Full:
    """Arrays have a column for each fit: first the model, then its refits."""

    terms: dict[str, Term]
    variances: dict[str, float]
    atlas: Atlas | None  # what was borrowed
    weights: dict[str, np.ndarray]  # by term
    risks: np.ndarray
    fitted_on: np.ndarray


def fit_full(
    X: pd.DataFrame, y: np.ndarray, atlas: Atlas | None, cancer: str | None, prior: Prior | None, seed: int
) -> Full:
    require_events(y)
    rng = np.random.default_rng(seed)
    terms, kernels, atlas = _prepared(X, y, atlas, prior)
    damping, guides = None, Guides.none(len(y))
    if genes := terms.get("mrna"):
        plain_kernel = kernels["mrna"] if kernels else genes.kernel()
        damping = Damping.of(plain_kernel)
        kernels["mrna"] = damping.apply_to(plain_kernel)
        names = genes.inputs.columns.get_level_values(1)
        guides = Guides.of(borrowed_weights(atlas, cancer, prior, names), genes, damping)
    kernel, variances = weigh_terms(terms, kernels, guides, y, rng)

    fitted_on = _subsamples(len(y), rng)
    offset = guides.scores @ guides.effects
    duals = _fit_each(kernel, y, offset, fitted_on)
    risks = kernel @ duals.astype(np.float32) + offset[:, None]
    return Full(terms, variances, atlas, _feature_weights(terms, variances, duals, damping, guides), risks, fitted_on)


@contextmanager
def on_the_same_patients() -> Iterator[None]:
    """For several fits on one and the same X, which then make its terms and kernels only once."""
    token = _made_before.set({})
    try:
        yield
    finally:
        _made_before.reset(token)


def _prepared(
    X: pd.DataFrame, y: np.ndarray, atlas: Atlas | None, prior: Prior | None
) -> tuple[dict[str, Term], dict[str, np.ndarray], Atlas | None]:
    """The terms, their kernels unless the cohort is large, and what may be borrowed. They are made side by side."""

    def term_and_kernel(name: str) -> tuple[Term | None, np.ndarray | None]:
        term = term_of(X, name)
        return term, term.kernel() if term and not is_large(len(y)) else None

    made = _made_before.get({})
    jobs: dict[str, Callable[[], Any]] = {"atlas": lambda: atlas and beside_prior(atlas.safe_for(X, y), prior)}
    jobs |= {name: partial(term_and_kernel, name) for name in [*layers_of(X), DERIVED_TERM] if name not in made}
    made |= side_by_side(lambda name: jobs[name](), list(jobs))
    borrowed = made.pop("atlas")
    terms = {name: term for name, (term, _) in made.items() if term}
    if not terms:
        raise NetprogError("No feature of X varies between patients: give omics or covariates.")
    return terms, {name: kernel.copy() for name, (_, kernel) in made.items() if kernel is not None}, borrowed


def _feature_weights(
    terms: dict[str, Term], variances: dict[str, float], duals: np.ndarray, damping: Damping | None, guides: Guides
) -> dict[str, np.ndarray]:
    """From weights on patients to weights on each term's features. The guides' part goes to the genes."""
    weights = {}
    for name, term in terms.items():
        own_duals = damping.undamped(duals) if damping and name == "mrna" else duals
        weights[name] = variances[name] * term.weights_of(own_duals)
    if guides.names:
        corrections = np.array([variances[name] for name in guides.names]) * (duals.T @ guides.scores)
        weights["mrna"] += guides.weights @ (guides.effects + corrections).T
    return weights


def _subsamples(patients: int, rng: np.random.Generator) -> np.ndarray:
    """Patients x fits: who is in each. The refits leave a fifth out, for selection frequencies and held-out risks."""
    masks = [np.ones(patients, bool)]
    for _ in range(_ROUNDS):
        fold = rng.permutation(patients) % _FOLDS
        masks += [fold != left_out for left_out in range(_FOLDS)]
    return np.transpose(masks)


def _fit_each(kernel: np.ndarray, y: np.ndarray, offset: np.ndarray, fitted_on: np.ndarray) -> np.ndarray:
    """Patients x fits: each patient's dual weight, which is 0 for those left out."""
    whole, _ = fit_kernel_cox(kernel, y, offset)
    return np.c_[whole, refit_kernel_cox(kernel, y, offset, fitted_on.T[1:].copy(), whole).T]
