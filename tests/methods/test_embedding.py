import sys
from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import chisquare, ttest_1samp
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from support import command, random_network, small_method

from netprog import GVES
from netprog.methods.gves.cbow import initial_vectors, train_cbow, train_gensim
from netprog.methods.gves.scoring import mutual_information, two_means
from netprog.methods.steps.walks import Walks, random_walks


def walks_on(network, per_gene, max_length, seed=0):
    weight = np.random.default_rng(seed).lognormal(0, 1, len(network.genes))
    walks = random_walks(network.adjacency, weight[network.adjacency.indices], per_gene, max_length, seed)
    return walks, [walk.tolist() for walk in np.split(walks.tokens, walks.starts[1:-1])], weight


@pytest.mark.parametrize("seed", range(5))
def test_walks_obey_their_rules(seed):
    network = random_network(40, 30 + 40 * seed, seed)
    linked, walks = network.adjacency.toarray() > 0, walks_on(network, 5, 12, seed)[1]
    assert Counter(walk[0] for walk in walks) == dict.fromkeys(range(40), 5)
    for walk in walks:
        assert len(set(walk)) == len(walk) <= 12
        assert linked[walk[:-1], walk[1:]].all()
        assert len(walk) == 12 or set(np.flatnonzero(linked[walk[-1]])) <= set(walk)


def test_whole_walks_come_up_with_their_exact_probabilities():
    network = random_network(6, 22)
    _, walks, weight = walks_on(network, 20_000, 5)
    linked, counts = network.adjacency.toarray(), Counter(map(tuple, walks))

    def chance(walk):
        free = [linked[walk[at]] * weight * ~np.isin(range(6), walk[: at + 1]) for at in range(len(walk) - 1)]
        return np.prod([options[gene] / options.sum() for options, gene in zip(free, walk[1:])])

    expected = np.array([20_000 * chance(walk) for walk in counts])
    assert expected.sum() == pytest.approx(len(walks), rel=1e-3)
    assert chisquare(list(counts.values()), expected * len(walks) / expected.sum()).pvalue > 0.001


@pytest.mark.parametrize(("dimensions", "negatives"), [(10, 5), (20, 9)])
def test_the_kernel_learns_what_gensim_learns(dimensions, negatives):
    walks, start = walks_on(random_network(300, 700), 10, 30)[0], initial_vectors(300, dimensions, 0)
    ours = train_cbow(walks, start, negatives, 5, 0)
    theirs, theirs_again = (train_gensim(walks, start, negatives, 5, seed) for seed in (0, 1))

    def likeness(a, b):
        return np.corrcoef(pdist(a), pdist(b))[0, 1]

    # As close to gensim as gensim is to itself with other negatives.
    assert likeness(ours, theirs) > likeness(theirs, theirs_again) - 0.02 > 0.9
    assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.85
    # gensim skips a negative that is the target, which among so few genes happens in 3% of examples.
    assert ours.std() == pytest.approx(theirs.std(), rel=0.05)


@pytest.mark.parametrize("length", range(1, 20))
def test_the_kernel_trains_every_token_of_a_short_corpus_and_no_other(length):
    start = initial_vectors(25, 10, 0)
    learnt = train_cbow(Walks(np.arange(length, dtype=np.uint16), np.array([0, length])), start, 5, 3, 0)
    assert (learnt != start).any(axis=1).tolist() == [1 < length > gene for gene in range(25)]


def test_the_kernels_are_right_without_avx2(tmp_path):
    script = (
        "import sys, numpy as np; sys.path.insert(0, 'tests'); from support import random_network;"
        "from netprog.methods.gves import cbow; from netprog.methods.steps import walks;"
        "a = random_network(60, 150).adjacency;"
        "w = walks.random_walks(a, a.data, 5, 20, 0);"
        "np.save(sys.argv[1], cbow.train_cbow(w, cbow.initial_vectors(60, 10, 0), 5, 3, 0))"
    )
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(tmp_path)}
    finished = command(sys.executable.rpartition("/")[2], "-c", script, tmp_path / "generic.npy", env=generic)
    assert finished.returncode == 0, finished.stderr
    adjacency = random_network(60, 150).adjacency
    native = train_cbow(random_walks(adjacency, adjacency.data, 5, 20, 0), initial_vectors(60, 10, 0), 5, 3, 0)
    np.testing.assert_allclose(np.load(tmp_path / "generic.npy"), native, atol=2e-3)


def test_two_means_and_nmi_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    vectors = (rng.normal(size=(30, 10, 50)) + 3 * (rng.random((30, 1, 50)) < 0.35)).astype(np.float32)
    patients, poor = np.arange(5, 45), rng.random(40) < 0.4
    sides = two_means(vectors, patients)
    for points, side, score in zip(vectors, sides, mutual_information(sides, poor)):
        assert adjusted_rand_score(side, KMeans(2, n_init=5, random_state=0).fit_predict(points.T[patients])) == 1
        assert score == pytest.approx(normalized_mutual_info_score(poor, side), abs=1e-9)
    assert not mutual_information(two_means(np.full((2, 10, 50), 0.1, np.float32), patients), poor).any()


def test_published_weights_are_one_sample_t_statistics():
    values, poor = np.random.default_rng(0).normal(size=(12, 4)), np.arange(12) < 5
    expected = [np.abs(ttest_1samp(values[poor != side], row[None]).statistic) for row, side in zip(values, poor)]
    np.testing.assert_allclose(GVES()._step_weights(values, poor), expected)


def test_both_engines_rank_genes_alike(study):
    rows = np.argsort(study.y["time"])[np.r_[:15, -15:0]]
    models = [small_method("gves_signed", study, engine=engine, n_genes=48, epochs=5) for engine in ("numba", "gensim")]
    ours, theirs = (
        model.fit(study.X.iloc[rows], study.y[rows]).signature_.set_index("gene")["score"] for model in models
    )
    assert ours.corr(theirs) > 0.5
