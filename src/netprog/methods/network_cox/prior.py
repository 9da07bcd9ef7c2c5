"""A prior over genes, distilled from other cohorts."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from netprog.core.cohorts import separate
from netprog.core.errors import NetprogError
from netprog.core.features import has_layer
from netprog.core.network import Network
from netprog.core.study import Study
from netprog.models.prior import Prior
from netprog.models.terms import Term
from netprog.models.training_patients import Sketches, prints_of
from netprog.stats.cox import fit_kernel_cox, require_events

_VARIANCE = 0.3
_NEIGHBOUR_WEIGHT = 0.5
_DOUBT = 3  # a few imaginary neighbours at zero, so that one real neighbour counts for little


def learn_prior(studies: Iterable[Study], network: Network | None = None) -> Prior:
    """Sum the cohorts' ridge Cox weights for mRNA, each scaled alike, and smooth them on the network.

    Parameters
    ----------
    studies : iterable of Study
        Other cohorts, with mRNA and outcomes. A generator holds one in memory at a time.
    network : Network, optional
        By default the studies' own.

    Examples
    --------
    >>> prior = netprog.learn_prior([other_study])
    >>> cox = netprog.NetworkCox(prior=prior).fit(study.X, study.y)
    """
    weights, names, prints, sketches = [], [], [], []
    for study in (cohort for given in studies for cohort in separate(given)):
        rows = has_layer(study.X, "mrna")
        genes = Term.of_genes(study.X[["mrna"]][rows], "mrna") if rows.any() else None
        if genes is None:
            raise NetprogError(f"The study {study.name} has no mRNA to learn from: take it out of `prior`.")
        require_events(y := study.y[rows])
        kernel = _VARIANCE * genes.kernel()
        learnt = genes.weights_of(fit_kernel_cox(kernel, y, np.zeros(len(y)))[0])
        weights.append(pd.Series(learnt / np.sqrt(np.mean(learnt**2)), genes.inputs.columns.get_level_values(1)))
        names.append(study.name)
        prints.append(prints_of(study.X[["mrna"]]))
        sketches.append(Sketches.of(study.X))
        network = network or study.network
    if not weights:
        raise NetprogError("A prior needs at least one study.")
    total = pd.concat(weights, axis=1, sort=True).sum(axis=1) / np.sqrt(len(weights))
    return Prior(_smoothed(total, network) if network else total, names, np.unique(np.concatenate(prints)), sketches)


def _smoothed(weights: pd.Series, network: Network) -> pd.Series:
    known = network.among(weights.index)
    neighbours = pd.Series(known.adjacency @ weights[known.genes].to_numpy() / (known.degree + _DOUBT), known.genes)
    return weights.add(_NEIGHBOUR_WEIGHT * neighbours, fill_value=0)
