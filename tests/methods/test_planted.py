"""Comparators that choose genes through the network find what was planted in it, and nothing in shuffled outcomes."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from netprog import GEDFN, G2Vec, Network, WuStein
from netprog.core.outcome import make_outcome

PATIENTS, MODULES, SIZE = 240, 12, 20
GENES = np.array([f"G{number:03}" for number in range(MODULES * SIZE)])
NETWORK = Network.from_edges(
    *np.transpose([(gene, other) for module in np.split(GENES, MODULES) for gene, other in combinations(module, 2)])
)
METHODS = {
    "g2vec": G2Vec(NETWORK, n_genes=20, max_length=5, n_trees=50),
    "gedfn": GEDFN(NETWORK, n_genes=20, learning_rate=1e-3, epochs=40),
    "wu_stein": WuStein(NETWORK, inflation=2, n_modules=1),
}


def cohort(seed):
    """Every module is co-expressed, but the first is so only in poor patients, in whom it is also higher."""
    rng, poor = np.random.default_rng(seed), np.arange(PATIENTS) % 2 == 0
    activity = 1.5 * rng.normal(size=(PATIENTS, MODULES))
    activity[:, 0] = np.where(poor, activity[:, 0] + 2, 0)
    values = 8 + np.repeat(activity, SIZE, axis=1) + rng.normal(size=(PATIENTS, len(GENES)))
    X = pd.concat({"mrna": pd.DataFrame(values, columns=GENES)}, axis=1)
    return X, make_outcome(poor, np.where(poor, 100, 2000))


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("name", METHODS)
def test_the_planted_module_is_found(name, seed):
    fitted = clone(METHODS[name]).fit(*cohort(seed))
    assert fitted.signature_["gene"].isin(GENES[:SIZE]).mean() >= 0.5  # by chance, a twelfth
    assert fitted.score(*cohort(9)) > 0.75


@pytest.mark.parametrize("name", METHODS)
def test_shuffled_outcomes_give_chance(name):
    X, y = cohort(0)
    shuffled = np.random.default_rng(0).permutation(y)
    assert clone(METHODS[name]).fit(X[:120], shuffled[:120]).score(X[120:], shuffled[120:]) < 0.62
