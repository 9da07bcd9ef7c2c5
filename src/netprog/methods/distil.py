"""A compact signature that imitates a full ridge model."""

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

from netprog.methods.cohort import direction
from netprog.methods.predictor import Inputs
from netprog.methods.terms import Term
from netprog.study.study import OMICS

_PENALTY = 0.3  # a patient: the chosen genes are alike, and should share their weight


def distil(
    terms: dict[str, Term], weights: dict[str, np.ndarray], risks: np.ndarray, n_features: int
) -> tuple[pd.DataFrame, Inputs, np.ndarray]:
    """The signature, its inputs and its risks. `weights` and `risks` have a column for the fit and for each refit.

    A feature's score is the part of the omics risk's variance that it carries: its weight times its covariance
    with that risk. Unlike a lasso's choice among correlated genes, this changes little when patients do.
    """
    genes = [name for name in terms if name in OMICS]
    omics_risks = risks - sum(terms[name].times(weights[name]) for name in terms if name not in genes)
    omics_risks -= omics_risks.mean(axis=0)
    carried = np.concatenate(
        [weights[name] * term.against(omics_risks if name in genes else risks) for name, term in terms.items()]
    ) / len(risks)
    is_gene = np.concatenate([np.full(len(term.kept), name in genes) for name, term in terms.items()])
    # Covariates and summaries are few and strong, so they go in first.
    orders = [np.lexsort((-column, is_gene))[:n_features] for column in carried.T]
    chosen, frequency = np.sort(orders[0]), np.bincount(np.ravel(orders[1:]), minlength=len(carried)) / len(orders[1:])

    starts = np.cumsum([0, *(len(term.kept) for term in terms.values())])
    scores = np.hstack(
        [
            term.scores(chosen[(chosen >= a) & (chosen < b)] - a)
            for term, a, b in zip(terms.values(), starts, starts[1:])
        ]
    )
    coefficients = np.concatenate([column[:, 0] for column in weights.values()])[chosen]
    if (picked := is_gene[chosen]).any():
        # The chosen genes take over the others' part. Their weights only grow, so no direction is reversed.
        signs, left = np.sign(coefficients[picked]), omics_risks[:, 0] - scores[:, picked] @ coefficients[picked]
        ridge = Ridge(_PENALTY * len(risks), positive=True).fit(scores[:, picked] * signs, left)
        coefficients[picked] += signs * ridge.coef_
    order = np.argsort(-np.abs(coefficients), kind="stable")
    inputs = Inputs.joined([term.inputs for term in terms.values()]).take(chosen[order])
    return (
        cox_signature(inputs, coefficients[order]).assign(frequency=frequency[chosen[order]]),
        inputs,
        scores @ coefficients,
    )


def cox_signature(inputs: Inputs, coefficients: np.ndarray) -> pd.DataFrame:
    """The risk is the sum of coefficient x (value - mean) / sd, with that z-score held within +/- clip."""
    return inputs.columns.to_frame(index=False, name=["layer", "gene"])[["gene", "layer"]].assign(
        score=np.abs(coefficients), direction=direction(coefficients), coefficient=coefficients,
        mean=inputs.center, sd=inputs.scale, clip=inputs.clip,
    )  # fmt: skip
