"""MCL and WGCNA against the original programs, whose answers fixtures/make_originals.py recorded."""

import json

from fixtures.make_originals import ANSWERS, expression, weighted_graph
from sklearn.metrics import adjusted_rand_score

from netprog.methods.comparators.mcl import markov_clusters
from netprog.methods.comparators.wgcna import coexpression_modules

ORIGINAL = json.loads(ANSWERS.read_text())


def test_markov_clusters_are_mcls():
    for inflation, expected in ORIGINAL["mcl"].items():
        assert len(set(expected)) > 3
        assert adjusted_rand_score(markov_clusters(weighted_graph(), float(inflation)), expected) == 1


def test_modules_are_wgcnas():
    for seed, expected in enumerate(ORIGINAL["wgcna"]):
        assert len(set(expected)) > 3
        assert adjusted_rand_score(coexpression_modules(expression(seed), 6, 20), expected) > 0.98
