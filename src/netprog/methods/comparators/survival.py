"""What analysts use today. Each uses the first omics layer and the covariates in X.

Coxnet and the forest are scikit-survival's, which is an extra.
"""

from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import ClassVar

import numpy as np
import pandas as pd
import sklearn

from netprog.core.errors import NetprogError
from netprog.core.features import layers_of
from netprog.core.outcome import event_and_time, make_outcome
from netprog.core.parameters import parameter
from netprog.core.study import CLINICAL
from netprog.methods.base import Method
from netprog.methods.declare import FEATURES, SEED, THREADS, estimator
from netprog.methods.steps.signatures import cox_signature, direction, with_directions
from netprog.models.heads import Trees, cox_head
from netprog.models.predictor import Inputs, Predictor, thirds
from netprog.models.terms import Term
from netprog.stats.cox import PartialLikelihood, fit_kernel_cox, on_one_clock, require_events
from netprog.stats.metrics import c_index
from netprog.stats.regression import fit_cox

_PENALTY = parameter(3.0, "The ridge penalty on standardised features.", gt=0)


def _sksurv(module: str) -> ModuleType:
    try:
        return import_module(f"sksurv.{module}")
    except ImportError:
        raise NetprogError("This method needs scikit-survival: install netprog with its `survival` extra.") from None


def _design(X: pd.DataFrame, y: np.ndarray, omics: bool = True) -> tuple[Inputs, np.ndarray, np.ndarray]:
    """The inputs, their standardised values, and which are genes."""
    require_events(y)
    layers = [layer for layer in layers_of(X) if layer != CLINICAL][: int(omics)]
    terms = [term for term in (Term.of_covariates(X), *(Term.of_genes(X, layer) for layer in layers)) if term]
    if not terms:
        raise NetprogError("No covariate varies between patients: name some with `intake.covariates`.")
    inputs = Inputs.joined([term.inputs for term in terms])
    values = np.hstack([term.scores(slice(None)) for term in terms])
    return inputs, values, np.asarray(inputs.columns.get_level_values(0) != CLINICAL)


def _linear(
    X: pd.DataFrame, y: np.ndarray, inputs: Inputs, values: np.ndarray, weights: np.ndarray, listed: int | None = None
) -> tuple[pd.DataFrame, Predictor]:
    order = np.argsort(-np.abs(weights), kind="stable")[: max(np.count_nonzero(weights), 1)]
    inputs, risks, weights = inputs.take(order), values @ weights, weights[order]
    signature = with_directions(cox_signature(inputs, weights)[:listed], X, y)
    return signature, Predictor(inputs, cox_head(weights, y, risks), thirds(risks))


@estimator
class ClinicalCox(Method):
    """Cox regression on the covariates alone: what omics have to improve on."""

    penalty: float = _PENALTY

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> tuple[pd.DataFrame, Predictor]:
        inputs, values, _ = _design(X, y, omics=False)
        return _linear(X, y, inputs, values, fit_cox(values, y, self.penalty).coefficients)


@estimator
class RidgeCox(Method):
    """Ridge Cox on all genes, which together weigh as one covariate. The signature lists the largest weights."""

    about_signature: ClassVar = "The model has every gene; these are its largest weights."

    penalty: float = _PENALTY
    n_features: int = FEATURES

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> tuple[pd.DataFrame, Predictor]:
        inputs, values, genes = _design(X, y)
        shrink = np.where(genes, max(genes.sum(), 1) ** -0.5, 1).astype(np.float32)
        scaled = values * shrink
        duals, _ = fit_kernel_cox(scaled @ scaled.T / np.float32(self.penalty), y, np.zeros(len(y)))
        weights = shrink * (duals.astype(np.float32) @ scaled) / self.penalty
        return _linear(X, y, inputs, values, weights.astype(float), self.n_features)


@estimator
class Coxnet(Method):
    """Elastic-net Cox with unpenalised covariates; the penalty is chosen by inner 3-fold validation."""

    random_state: int | None = SEED

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> tuple[pd.DataFrame, Predictor]:
        inputs, values, genes = _design(X, y)
        model = _sksurv("linear_model").CoxnetSurvivalAnalysis(
            l1_ratio=0.5, penalty_factor=np.maximum(genes, ~genes.any()).astype(float), tol=1e-4, n_alphas=15,
            alpha_min_ratio=0.25,
        )  # fmt: skip
        evened = on_one_clock(y)
        path = model.fit(values, evened).coef_
        model.set_params(alphas=model.alphas_)
        merit = np.zeros(path.shape[1])
        folds = sklearn.model_selection.StratifiedKFold(3, shuffle=True, random_state=self._seed())
        for train, test in folds.split(values, event_and_time(y)[0]):
            risks = values[test] @ model.fit(values[train], evened[train]).coef_
            scores = [c_index(y[test], risk) for risk in risks.T]
            merit += np.nan_to_num(np.pad(scores, (0, len(merit) - len(scores)), mode="edge"))
        return _linear(X, y, inputs, values, path[:, merit.argmax()])


@estimator
class SurvivalForest(Method):
    """A random survival forest on the covariates and the `max_genes` most variable genes.

    The signature lists the features that it splits on most often.
    """

    max_genes: int = parameter(1000, "The most variable genes that are used.", gt=0)
    n_trees: int = parameter(100, "The trees in the forest.", gt=0)
    cut_points: int = parameter(31, "The quantiles of a feature at which a split is tried.", gt=0, le=1000)
    time_points: int = parameter(50, "The most event times that a split is judged at.", gt=0)
    n_features: int = FEATURES
    n_jobs: int | None = THREADS
    random_state: int | None = SEED

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> tuple[pd.DataFrame, Predictor]:
        inputs, values, genes = _design(X, y)
        kept = np.lexsort((-inputs.scale, genes))[: self.max_genes + (~genes).sum()]
        inputs, values = inputs.take(kept), values[:, kept]
        model = _sksurv("ensemble").RandomSurvivalForest(
            self.n_trees, min_samples_leaf=5, low_memory=True, n_jobs=self.n_jobs, random_state=self._seed()
        )
        # Each split that scikit-survival tries costs a pass over the node's patients.
        cuts = np.quantile(values, np.linspace(0, 1, self.cut_points + 2)[1:-1], axis=0).T
        bins = np.transpose([np.searchsorted(own, column) for own, column in zip(cuts, values.T)])
        model.fit(bins, _on_grid(on_one_clock(y), self.time_points))
        trees = [tree.tree_ for tree in model.estimators_]
        forest = Trees.from_fitted(trees, [tree.value[:, 0, 0] for tree in trees])
        forest = replace(forest, threshold=cuts[forest.feature, forest.threshold.clip(0).astype(int)])
        splits = np.concatenate([tree.feature[tree.feature >= 0] for tree in trees])
        signature = inputs.columns.to_frame(index=False, name=["layer", "gene"])[["gene", "layer"]].assign(
            score=np.bincount(splits, minlength=len(kept)) / self.n_trees,
            direction=direction(PartialLikelihood(y, np.zeros(len(y))).gradient @ values),
        )
        risks = forest.out_of_bag(values, model.estimators_samples_)
        return signature.nlargest(self.n_features, "score").reset_index(drop=True), Predictor(
            inputs, forest, thirds(risks)
        )


def _on_grid(y: np.ndarray, points: int) -> np.ndarray:
    """Times as places on a grid of event times: a split costs a pass over all distinct times.

    Where the grid holds every event time, the log-rank statistic is unchanged.
    """
    event, time = event_and_time(y)
    grid = np.unique(time[event])
    if len(grid) > points:
        grid = np.unique(np.quantile(time[event], np.arange(1, points + 1) / points, method="inverted_cdf"))
    died_by, seen_until = np.searchsorted(grid, time) + 1, np.searchsorted(grid, time, side="right")
    return make_outcome(event, 1 + np.where(event, died_by, seen_until))
