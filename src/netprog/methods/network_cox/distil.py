"""A compact signature that imitates a full ridge model."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import sklearn

from netprog.core.study import OMICS
from netprog.methods.steps.signatures import cox_signature
from netprog.models.predictor import Inputs
from netprog.models.terms import Term

_PENALTY = 0.3  # a patient: the chosen genes are alike, and should share their weight


class Compact(NamedTuple):
    signature: pd.DataFrame
    inputs: Inputs
    coefficients: np.ndarray
    scores: np.ndarray  # the training patients' z-scores

    @property
    def risks(self) -> np.ndarray:
        return np.asarray(self.scores @ self.coefficients)


def distil(terms: dict[str, Term], weights: dict[str, np.ndarray], risks: np.ndarray, n_features: int) -> Compact:
    """`weights` and `risks` have a column for the model, and then one for each refit."""
    omics_risks = _omics_part(terms, weights, risks)
    carried = _variance_carried(terms, weights, risks, omics_risks)
    is_gene = np.concatenate([np.full(len(term.kept), name in OMICS) for name, term in terms.items()])

    # Covariates and summaries are few and strong, so they go in first.
    by_model, *by_refits = (np.lexsort((-column, is_gene))[:n_features] for column in carried.T)
    chosen = np.sort(by_model)
    frequency = np.bincount(np.ravel(by_refits), minlength=len(carried)) / len(by_refits)

    scores = _scores_of(terms, chosen)
    coefficients = np.concatenate([by_fit[:, 0] for by_fit in weights.values()])[chosen]
    genes = is_gene[chosen]
    if genes.any():
        coefficients[genes] = _take_over(scores[:, genes], coefficients[genes], omics_risks[:, 0])

    largest_first = np.argsort(-np.abs(coefficients), kind="stable")
    listed = chosen[largest_first]
    inputs = Inputs.joined([term.inputs for term in terms.values()]).take(listed)
    signature = cox_signature(inputs, coefficients[largest_first]).assign(frequency=frequency[listed])
    return Compact(signature, inputs, coefficients[largest_first], scores[:, largest_first])


def _omics_part(terms: dict[str, Term], weights: dict[str, np.ndarray], risks: np.ndarray) -> np.ndarray:
    """The centred risks, less what covariates and summaries give."""
    others = sum(term.times(weights[name]) for name, term in terms.items() if name not in OMICS)
    omics_risks = risks - others
    return np.asarray(omics_risks - omics_risks.mean(axis=0))


def _variance_carried(
    terms: dict[str, Term], weights: dict[str, np.ndarray], risks: np.ndarray, omics_risks: np.ndarray
) -> np.ndarray:
    """Features x fits: a feature's weight times its covariance with the risk (for a gene, with the omics part).

    Unlike a lasso's choice among correlated genes, this changes little when patients do.
    """
    parts = [weights[name] * term.against(omics_risks if name in OMICS else risks) for name, term in terms.items()]
    return np.concatenate(parts) / len(risks)


def _scores_of(terms: dict[str, Term], chosen: np.ndarray) -> np.ndarray:
    """The z-scores of these features, which are numbered through all the terms."""
    blocks, start = [], 0
    for term in terms.values():
        end = start + len(term.kept)
        own = chosen[(chosen >= start) & (chosen < end)]
        blocks.append(term.scores(own - start))
        start = end
    return np.hstack(blocks)


def _take_over(scores: np.ndarray, coefficients: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The chosen genes take over the others' part. Their weights only grow, so no direction is reversed."""
    signs = np.sign(coefficients)
    unexplained = target - scores @ coefficients
    growth = sklearn.linear_model.Ridge(_PENALTY * len(target), positive=True).fit(scores * signs, unexplained).coef_
    return np.asarray(coefficients + signs * growth)
