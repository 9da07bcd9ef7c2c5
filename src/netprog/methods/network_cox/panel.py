"""A few genes that stand in for NetworkCox, and that a lab can measure with nothing else."""

from typing import ClassVar

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError
from netprog.core.features import has_layer, layers_of
from netprog.core.parameters import parameter
from netprog.methods.declare import SEED, estimator
from netprog.methods.network_cox.borrower import ATLAS, CANCER, PRIOR_WEIGHTS, Borrower
from netprog.methods.steps.signatures import cox_signature, with_directions
from netprog.models.atlas.atlas import Atlas
from netprog.models.heads import Linear
from netprog.models.predictor import Inputs, Predictor
from netprog.models.prior import Prior
from netprog.models.terms import Term

_SIZES = (4, 8, 15, 25, 50)  # for the report's curve
_LEAST_MEAN = 3  # on a log2 scale
_LOW_PATIENTS = 0.005
_CHECKED = 400  # of the best genes in each direction
_PENALTY = 2.0  # a patient: the genes are alike, and near-equal weights travel best


@estimator
class NetworkCoxPanel(Borrower):
    """A panel of well-expressed genes that imitates NetworkCox's model of the mRNA.

    Its weights are on log values and sum to zero, so no depth of sequencing or loading changes a risk. A patient is
    scored from the panel's own counts, with no other genes and no covariates.

    Examples
    --------
    >>> panel = netprog.NetworkCoxPanel(n_genes=6).fit(study.X, study.y)
    >>> len(panel.signature_), round(abs(float(panel.signature_["coefficient"].sum())), 9)
    (6, 0.0)
    """

    about_signature: ClassVar = "The coefficients sum to zero, so the panel's own counts are enough."

    n_genes: int = parameter(15, "The genes in the panel.", ge=2, le=200)
    prior: Prior | None = PRIOR_WEIGHTS
    random_state: int | None = SEED
    cancer: str | None = CANCER
    atlas: Atlas | str | None = ATLAS

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> tuple[pd.DataFrame, Predictor]:
        if "mrna" not in layers_of(X):
            raise NetprogError("A panel is made of mRNA, and the study has none: take it out of `evaluation.methods`.")
        has_mrna = has_layer(X, "mrna")
        X, y = X[["mrna"]][has_mrna], y[has_mrna]
        full = self._fit_full(X, y)
        genes, risk = full.terms["mrna"], full.risks[:, 0] - full.risks[:, 0].mean()
        order = _best_first(genes, full.weights["mrna"][:, 0], risk, full.atlas)
        if len(order) < 2:
            raise NetprogError("A panel needs two genes that go with the risk: give more genes.")

        self.by_size_ = {}
        for size in sorted({min(size, len(order)) for size in (*_SIZES, self.n_genes)}):
            chosen = genes.inputs.take(order[:size])
            inputs = Inputs(chosen.columns, chosen.center, np.ones(size), relative=True)
            values = inputs.transform(genes.values[:, genes.kept[order[:size]]]).astype(float)
            weights = _zero_sum_ridge(values, risk, chosen.scale)
            self.by_size_[size] = self._predictor(inputs, weights, y, values @ weights)
        predictor = self.by_size_[min(self.n_genes, len(order))]
        assert isinstance(predictor.head, Linear)
        table = cox_signature(predictor.inputs, predictor.head.weights).drop(columns=["sd", "clip"])
        return with_directions(table, X, y).sort_values("score", ascending=False, ignore_index=True), predictor

    def predict_by_size(self, X: pd.DataFrame) -> dict[int, np.ndarray]:
        """The risks from smaller and larger panels, chosen in the same way."""
        on_scale = self.scales_(X) if self.scales_ else X
        return {size: predictor.risk(on_scale) for size, predictor in self.by_size_.items()}


def _best_first(genes: Term, weights: np.ndarray, risk: np.ndarray, atlas: Atlas | None) -> np.ndarray:
    """Harmful and protective genes by turns, each in the order of the risk that they carry."""
    carried = weights * genes.against(risk) * _on_platforms(genes, atlas) ** 2
    ranked = np.argsort(-carried, kind="stable")[: np.count_nonzero(carried > 0)]
    candidates = np.concatenate([ranked[side[ranked]][:_CHECKED] for side in (weights > 0, weights < 0)])
    expressed = _well_expressed(genes, candidates)
    candidates = candidates[expressed] if expressed.sum() >= _SIZES[-1] else candidates
    is_harmful = weights[candidates] > 0
    turn = np.where(is_harmful, is_harmful.cumsum(), (~is_harmful).cumsum())
    return candidates[np.argsort(turn, kind="stable")]


def _on_platforms(genes: Term, atlas: Atlas | None) -> np.ndarray:
    """About the share of the atlas's cohorts that could measure each gene: a later assay will probably do so too."""
    if atlas is None:
        return np.ones(len(genes.kept))
    rows = atlas.rows_of(genes.inputs.columns.get_level_values(1))
    columns = atlas.weights[rows][:, (atlas.cohorts["kind"] == "patients").to_numpy()]
    return np.asarray((np.count_nonzero(columns, axis=1) * (rows >= 0) + 1) / (columns.shape[1] + 1))


def _well_expressed(genes: Term, candidates: np.ndarray) -> np.ndarray:
    """On average, and in nearly every patient: the log of a count near zero does depend on the depth."""
    means = genes.inputs.center
    if means.std() < np.median(genes.inputs.scale):  # ratios and z-scores say nothing of abundance
        return np.ones(len(candidates), bool)
    low = np.nanquantile(genes.values[:, genes.kept[candidates]], _LOW_PATIENTS, axis=0)
    return np.asarray((means[candidates] > min(_LEAST_MEAN, np.median(means))) & (low > np.quantile(means, 0.1)))


def _zero_sum_ridge(values: np.ndarray, risk: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """The ridge sets the weights' proportions, and a plain regression their size."""
    curvature = values.T @ values / len(risk) + _PENALTY * np.diag(spread**2)
    free, constraint = np.linalg.solve(curvature, np.c_[risk @ values / len(risk), np.ones(len(spread))]).T
    weights = free - constraint * free.sum() / constraint.sum()
    score = values @ weights
    return np.asarray(weights * (score @ risk) / (score @ score))
