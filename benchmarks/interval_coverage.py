"""How often cross-validation's 95% intervals cover the true value of the model that is fitted on the whole cohort.

Usage: python benchmarks/interval_coverage.py [DRAWS]

Cohorts are simulated, so that the truth can be had from 20,000 further patients. The learners are quick stand-ins for
netprog's: a ridge on all genes, the same with another penalty, the ten best genes, and two covariates.
"""

import sys
from collections import defaultdict
from functools import partial

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import stats

from netprog.core.outcome import DAYS_PER_YEAR, GOOD, POOR, labels_at, make_outcome
from netprog.evaluation.splits import deal
from netprog.models.heads import cox_head
from netprog.stats.cox import PartialLikelihood
from netprog.stats.curves import censoring_curve
from netprog.stats.intervals import across_folds, cases_behind, difference_interval, share_interval
from netprog.stats.metrics import Scorer, brier_tally

GENES, FACTORS, HORIZON, NEW_PATIENTS, PAIRS = 200, 10, 3, 20_000, 100_000
# Patients, the share of them with an event, the log hazard ratio of the signal, folds, repeats.
SCENARIOS = [
    (40, 0.5, 0, 10, 1), (40, 0.5, 1, 10, 1), (160, 0.125, 0, 10, 1), (160, 0.125, 0.7, 5, 1), (150, 0.5, 0, 10, 1),
    (150, 0.5, 0, 5, 3), (150, 0.5, 0.4, 10, 1), (150, 0.5, 1.5, 10, 1), (500, 0.35, 0, 10, 1), (500, 0.35, 0.5, 10, 1),
]  # fmt: skip
COMPARED = [("ridge", "covariates"), ("ridge", "best genes"), ("ridge", "weaker ridge")]
INFLATIONS = (1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.8, 2)


def cohort(patients: int, rate: float, signal: float, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Two covariates, then genes in co-expressed modules. One covariate and one module bear on survival."""
    factors, covariates = rng.normal(size=(patients, FACTORS)), rng.normal(size=(patients, 2))
    genes = 0.6 * np.repeat(factors, GENES // FACTORS, axis=1) + 0.8 * rng.normal(size=(patients, GENES))
    death = rng.exponential(np.exp(-signal * (factors[:, 0] + 0.5 * covariates[:, 0])) / rate)
    contact = rng.uniform(0.5, 2.5, patients)
    return np.c_[covariates, genes], make_outcome(death < contact, np.minimum(death, contact) * HORIZON * DAYS_PER_YEAR)


def learn(values: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
    """Each learner's weights: one Newton step of a penalised Cox model."""
    centred = values - values.mean(axis=0)
    score, information = (
        PartialLikelihood(y, np.zeros(len(y))).gradient @ centred,
        centred.T @ centred * y["event"].mean(),
    )

    def ridge(columns: np.ndarray, penalty: float) -> np.ndarray:
        weights = np.zeros(values.shape[1])
        weights[columns] = np.linalg.solve(
            information[np.ix_(columns, columns)] + penalty * np.eye(len(columns)), score[columns]
        )
        return weights

    everything = np.arange(values.shape[1])
    return {
        "ridge": ridge(everything, 500), "weaker ridge": ridge(everything, 100),
        "best genes": ridge(np.argsort(-np.abs(score))[:10], 30), "covariates": ridge(everything[:2], 3),
    }  # fmt: skip


def predict(weights: np.ndarray, train: np.ndarray, y: np.ndarray, new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    risk = new @ weights
    return risk, 1 - cox_head(weights, y, train @ weights).survival(risk, HORIZON * DAYS_PER_YEAR)


def pairs_for(y: np.ndarray, scorer: Scorer, rng: np.random.Generator) -> dict[str, tuple[np.ndarray, ...]]:
    """For each metric, a sample of its pairs of a case and one who outlasts them, with their weights."""
    case, other = rng.choice(np.flatnonzero(y["event"]), PAIRS), rng.integers(len(y), size=PAIRS)
    labels, followed = labels_at(y, HORIZON), scorer.followed(y["time"][case])
    at_horizon, in_order = (labels[case] == POOR) & (labels[other] == GOOD), y["time"][case] < y["time"][other]
    weights = {"auc": at_horizon, "auc_ipcw": at_horizon / followed, "c_index": in_order}
    weights["c_uno"] = in_order * (y["time"][case] < scorer.until) / followed**2
    return {metric: (case, other, weight / weight.sum()) for metric, weight in weights.items()}


def intervals(folds: list, other: list | None, y: np.ndarray, metric: str, count: int) -> dict[str, tuple]:
    """Every candidate's interval, for one learner's metric or for its difference from another's."""
    estimate, cases = across_folds(folds, len(y)), cases_behind(y, metric, HORIZON)
    values = np.array([tally.value for _, tally in folds])
    if other:
        estimate, values = estimate.minus(across_folds(other, len(y))), values - [tally.value for _, tally in other]
    values = values[~np.isnan(values)]
    reach = stats.t.ppf(0.975, len(values) - 1) * values.std(ddof=1)
    by_folds = {"t over folds": len(values) ** -0.5, "Nadeau and Bengio": np.sqrt(1 / len(values) + 1 / (count - 1))}
    found = {name: (estimate.value - reach * scale, estimate.value + reach * scale) for name, scale in by_folds.items()}
    interval = partial(difference_interval, estimate, metric) if other else partial(share_interval, estimate)
    return found | {f"influence x {factor}": interval(cases, factor)[:2] for factor in INFLATIONS}


def simulate(number: int, draws: int) -> pd.DataFrame:
    patients, rate, signal, most_folds, repeats = SCENARIOS[number]
    rng, rows = np.random.default_rng(number), []
    new, new_y = cohort(NEW_PATIENTS, rate, signal, rng)
    pairs, followed = pairs_for(new_y, Scorer(new_y, HORIZON), rng), censoring_curve(new_y)
    for _ in range(draws):
        values, y = cohort(patients, rate, signal, rng)
        labels, scorer, tallies = labels_at(y, HORIZON), Scorer(y, HORIZON), defaultdict(list)
        if (count := min(most_folds, cases_behind(y, "auc", HORIZON))) < 5:
            continue
        for fold in (deal(labels, y["event"], count, rng) for _ in range(repeats)):
            for test in (fold == held for held in range(1, count + 1)):
                for learner, weights in learn(values[~test], y[~test]).items():
                    found = scorer(np.flatnonzero(test), *predict(weights, values[~test], y[~test], values[test]))
                    for metric, tally in found.items():
                        tallies[learner, metric].append((np.flatnonzero(test), tally))
        truth = {}
        for learner, weights in learn(values, y).items():
            risk, probability = predict(weights, values, y, new)
            truth |= {(learner, metric): share @ (risk[a] > risk[b]) for metric, (a, b, share) in pairs.items()}
            truth[learner, "brier"] = brier_tally(new_y, probability, HORIZON, followed).value
        for learner, metric in tallies:
            for versus in [None, *(second for first, second in COMPARED if first == learner)]:
                target = truth[learner, metric] - truth.get((versus, metric), 0)
                for name, (low, high) in intervals(
                    tallies[learner, metric], tallies.get((versus, metric)), y, metric, count
                ).items():
                    kind = "difference" if versus else "metric"
                    rows.append(
                        (kind, name, number, metric, learner, versus or "", low <= target <= high, (high - low) / 2)
                    )
    columns = ["kind", "interval", "scenario", "metric", "learner", "versus", "covers", "reach"]
    return pd.DataFrame(rows, columns=columns).groupby(columns[:6]).mean().reset_index()


if __name__ == "__main__":
    draws = int(sys.argv[1]) if sys.argv[1:] else 1000
    cells = pd.concat(Parallel(-1)(delayed(simulate)(number, draws) for number in range(len(SCENARIOS))))
    cells["kind"] += np.where(cells["metric"] == "brier", " in Brier score", " in AUC or C")
    summary = {"least": ("covers", "min"), "mean": ("covers", "mean"), "mean_reach": ("reach", "mean")}
    print(cells.groupby(["kind", "interval"]).agg(**summary).round(3).to_string())
