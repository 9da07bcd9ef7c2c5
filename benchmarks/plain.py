"""What netprog is timed against: each job as an analyst would write it with the usual libraries.

The papers' recipes take minutes to hours, so a few patients or steps are timed. They are scaled up to the whole fit as
if they used every core perfectly.
"""

import random
import time
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import torch
from gensim.models import Word2Vec
from joblib import Parallel, cpu_count, delayed
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sksurv.ensemble import RandomSurvivalForest
from sksurv.linear_model import CoxnetSurvivalAnalysis
from sksurv.metrics import concordance_index_censored

import netprog
from netprog.core.outcome import labels_at

_PATIENTS_TIMED, _STEPS_TIMED = 3, 4


def _walk(neighbours: dict[int, list[int]], weights: list[float], start: int, length: int) -> list[int]:
    visited, gene = {start: None}, start
    while len(visited) < length:
        options = [other for other in neighbours[gene] if other not in visited]
        if not options:
            break
        (gene,) = random.choices(options, [weights[option] for option in options])
        visited[gene] = None
    return list(visited)


def gves_seconds(method: netprog.GVES, X: pd.DataFrame, y: np.ndarray) -> float:
    """Walks in Python on a networkx graph, and a gensim model for each patient. The other steps are not counted."""
    cohort = method.cohort(X, labels_at(y, method.horizon_years))
    subnetwork = method.reconstruct(cohort)[1]
    neighbours = nx.to_dict_of_lists(nx.from_scipy_sparse_array(subnetwork.adjacency))
    by_patient = method._step_weights(cohort.layers["mrna"][subnetwork.genes].to_numpy(), cohort.poor) + 1e-9
    began = time.process_time()
    for weights in by_patient[:_PATIENTS_TIMED].tolist():
        starts = [gene for gene in neighbours for _ in range(method.walks_per_gene)]
        sentences = [_walk(neighbours, weights, gene, method.max_length) for gene in starts]
        settings = {"vector_size": method.dimensions, "negative": method.negatives, "epochs": method.epochs}
        Word2Vec(sentences, window=1, min_count=1, sample=0, workers=1, **settings)
    return (time.process_time() - began) * len(by_patient) / _PATIENTS_TIMED / cpu_count()


def gan_seconds(method: netprog.GanPageRank, X: pd.DataFrame, y: np.ndarray) -> float:
    """The generator is a dense matrix under the network's mask, and torch has all cores."""
    cohort = method.cohort(X, labels_at(y, method.horizon_years))
    subnetwork = method.reconstruct(cohort)[1]
    adjacency, genes = torch.tensor(subnetwork.adjacency.toarray(), dtype=torch.float32), len(subnetwork.genes)
    generator = torch.nn.Parameter(torch.randn(genes, genes) / 100)
    layers = [torch.nn.Linear(genes, 256, bias=False), torch.nn.ReLU(), torch.nn.Linear(256, 1, bias=False)]
    discriminator = torch.nn.Sequential(*layers)
    adams = [torch.optim.Adam(own, method.learning_rate) for own in (discriminator.parameters(), [generator])]

    def descend(adam: torch.optim.Adam, samples: list[torch.Tensor], are_real: list[float]) -> None:
        logits = discriminator(torch.stack(samples))[:, 0]
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, torch.tensor(are_real), reduction="sum")
        adam.zero_grad()
        loss.backward(inputs=adam.param_groups[0]["params"])
        adam.step()

    steps = []
    for patient in cohort.layers["mrna"][subnetwork.genes].to_numpy()[:_STEPS_TIMED]:
        began = time.perf_counter()
        fake = (torch.randn(genes) @ (adjacency * generator * generator.T)).relu()
        descend(adams[0], [torch.tensor(patient), fake.detach()], [1.0, 0.0])
        descend(adams[1], [fake], [1.0])
        steps.append(time.perf_counter() - began)
    return min(steps) * method.repeats * method.epochs * len(cohort.poor)


def survival_forest(values: np.ndarray, y: np.ndarray) -> None:
    """Every split at every time, on all cores."""
    RandomSurvivalForest(100, min_samples_leaf=5, low_memory=True, n_jobs=-1, random_state=0).fit(values, y)


def _coxnet(values: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray, lean: bool) -> float:
    values = (values - values[train].mean(axis=0)) / (values[train].std(axis=0) + 1e-6)
    learnt, outcomes = values[train], y[train]
    inner = list(StratifiedKFold(3, shuffle=True, random_state=0).split(learnt, outcomes["event"]))
    path = CoxnetSurvivalAnalysis(n_alphas=15, alpha_min_ratio=0.25, tol=1e-4).fit(learnt, outcomes)
    model = CoxnetSurvivalAnalysis(alphas=path.alphas_, tol=1e-4)
    if not lean:
        search = GridSearchCV(model, {"alphas": [[alpha] for alpha in path.alphas_]}, cv=inner)
        return float(search.fit(learnt, outcomes).score(values[test], y[test]))
    merit = np.zeros(len(path.alphas_))
    for fitted, held in inner:
        for at, risk in enumerate((learnt[held] @ model.fit(learnt[fitted], outcomes[fitted]).coef_).T):
            merit[at] += concordance_index_censored(outcomes["event"][held], outcomes["time"][held], risk)[0]
    risk = values[test] @ path.coef_[:, merit.argmax()]
    return float(concordance_index_censored(y["event"][test], y["time"][test], risk)[0])


def coxnet_study(folder: Path, study: netprog.Study, splits: list[tuple[np.ndarray, np.ndarray]], lean: bool) -> None:
    """Read the counts, cross-validate Coxnet with 15 penalties on all cores, and fit it on everyone.

    The penalty is chosen by `GridSearchCV` or, if `lean`, from one path for each inner fold.
    The outcomes, the covariates and the choice of samples are given.
    """
    counts = pd.read_csv(folder / "mrna.tsv.gz", sep="\t", index_col=0).T
    counts = counts[counts.index.str[13:15] == "01"].rename(lambda barcode: barcode[:12])
    counts = counts[~counts.index.duplicated()].reindex(study.X.index)
    logs = np.log2(1 + 1e6 * counts.div(counts.sum(axis=1), axis=0))
    table = logs.loc[:, (logs > 1).mean() > 0.1].join(study.X["clinical"])
    values, everyone = table.fillna(table.mean()).to_numpy(), np.arange(len(table))
    Parallel(-1)(delayed(_coxnet)(values, study.y, *rows, lean) for rows in [*splits, (everyone, everyone)])
