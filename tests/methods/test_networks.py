import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from scipy.stats import ttest_ind
from support import random_network

from netprog import GEDFN, GanPageRank, NetprogError, Network
from netprog.methods.gan_pagerank import gan
from netprog.methods.steps.classifiers import fit_mlp
from netprog.methods.steps.cohort import t_test
from netprog.methods.steps.pagerank import pagerank

softplus = torch.nn.functional.softplus


@pytest.mark.parametrize("seed", range(3))
def test_the_gan_steps_as_the_dense_formula_does_under_autograd(seed, monkeypatch):
    monkeypatch.setattr(gan, "START_SCALE", 0.1)  # so that the fake samples matter from the start
    adjacency, real = random_network(70, 200, seed).adjacency, np.random.default_rng(seed).normal(size=(6, 70))
    weights, losses = gan.train_gan(adjacency, real, 2, 0.01, [seed])

    rng, entries, mask = np.random.default_rng([seed]), adjacency.tocoo().coords, torch.tensor(adjacency.toarray())

    def draw(*shape):
        return torch.tensor(rng.standard_normal(shape, np.float32), dtype=torch.float64)

    dense = torch.zeros(70, 70, dtype=torch.float64)
    dense[entries] = 0.1 * draw(adjacency.nnz)
    first, second = 0.1 * draw(256, 70), 0.1 * draw(256)
    judge, forger = (torch.optim.Adam([p.requires_grad_() for p in own], 0.01) for own in ([first, second], [dense]))
    expected = []
    for patient in (patient for _ in range(2) for patient in rng.permutation(6)):
        fake = torch.relu(draw(70) @ (mask * dense * dense.T))
        judged = softplus(-torch.relu(first @ torch.tensor(real[patient])) @ second)
        judged = judged + softplus(torch.relu(first @ fake.detach()) @ second)
        judge.zero_grad()
        judged.backward()
        judge.step()
        fooled = softplus(-torch.relu(first @ fake) @ second)
        forger.zero_grad()
        fooled.backward()
        forger.step()
        expected.append([judged.item(), fooled.item()])
    np.testing.assert_allclose(losses, expected, rtol=1e-3)
    np.testing.assert_allclose(weights, (dense * dense.T).detach().abs()[entries], atol=1e-5)


def test_a_missing_device_is_explained(study):
    with pytest.raises(NetprogError, match="cannot use the device"):
        GEDFN(study.network, device="cuda:99").fit(study.X, study.y)


@pytest.mark.parametrize("seed", range(3))
def test_pagerank_equals_networkx(seed):
    links = random_network(50, 60, seed).adjacency.astype(float)
    links.data = np.random.default_rng(seed).random(links.nnz).round(1)
    expected = nx.pagerank(nx.from_scipy_sparse_array(links, create_using=nx.DiGraph), 0.7, tol=1e-13, max_iter=999)
    np.testing.assert_allclose(pagerank(links, links.data, 0.7), list(expected.values()), atol=1e-10)


def test_t_equals_scipy_and_is_zero_where_undefined():
    values, poor = np.random.default_rng(0).normal(size=(20, 5)), np.arange(20) < 8
    values[3, 0], values[:, 4] = np.nan, 1
    expected = ttest_ind(values[poor, :4], values[~poor, :4], nan_policy="omit").statistic
    np.testing.assert_allclose(t_test(values, poor), [*expected, 0])


def test_subnetworks_keep_both_or_either_end():
    network = Network.from_edges(list("ABCBA"), list("BCDAA"))
    assert network.edges.T.tolist() == [[0, 1], [1, 2], [2, 3]]
    assert network.among(["A", "B", "D"]).degree.tolist() == [1, 1, 0]
    assert network.around(["B"]).genes.tolist() == ["A", "B", "C"]


@pytest.mark.parametrize("seed", range(3))
def test_rewiring_keeps_every_degree_and_few_edges(seed):
    network = random_network(200, 601, seed)
    rewired = network.rewired(seed)
    assert rewired.genes.equals(network.genes) and (rewired.degree == network.degree).all()
    assert rewired.adjacency.multiply(network.adjacency).nnz < 0.1 * network.adjacency.nnz


def test_a_genes_layers_are_its_own_or_its_neighbours():
    scores = pd.DataFrame({"mrna": [9, 8, 0, 1, 1, np.nan], "cna": [9, 0, 8, 1, 1, 1]}, index=list("ABCDEF"))
    network = Network.from_edges(list("ABBCB"), list("BDEEF"))
    layers = GanPageRank(n_seed_genes=2)._layers(scores, network)
    assert layers.astype(int).to_numpy().tolist() == [[1, 1], [1, 0], [0, 1], [1, 0], [1, 1], [0, 1]]


def test_a_strong_penalty_never_gives_a_constant_risk():
    rng = np.random.default_rng(0)
    values, poor = rng.normal(size=(20, 5)), np.arange(20) < 10
    values[poor, 0] += 2
    risk = fit_mlp(values, poor, [5], [200], 0).risk(values)
    assert risk[poor].mean() - risk[~poor].mean() > 0.05
