"""NetworkCox: ridge Cox over covariates and every layer, leaning on a prior from other cohorts."""

from typing import ClassVar

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError
from netprog.core.network import Network
from netprog.core.parameters import parameter, shared_parameter
from netprog.methods.base import Method
from netprog.methods.declare import FEATURES, NETWORK, SEED, estimator
from netprog.methods.network_cox.distil import distil
from netprog.methods.network_cox.kernel import PRIOR_EFFECT, terms_of, weigh_terms
from netprog.methods.steps.signatures import with_directions
from netprog.methods.steps.terms import Term
from netprog.models.heads import cox_head
from netprog.models.predictor import Inputs, Predictor, thirds
from netprog.models.prior import Prior
from netprog.stats.cox import fit_kernel_cox, require_events
from netprog.stats.fingerprints import refuse_known

_FOLDS = 5
_ROUNDS = 4


@estimator
class NetworkCox(Method):
    """The recommended model. It learns from time and censoring, keeps patients who lack a layer and needs no tuning.

    The log hazard is a sum of terms: each omics layer, the covariates, and a prior's score. Each term's weights have
    a ridge penalty, set by the variance that the term may explain. The network's part in the fit is the smoothing
    of the prior; given here, it adds each gene's neighbours within the signature to that table.

    After `fit`, `signature_` is a compact model of `n_features` features that imitates the full one, and
    `variances_` says how much each term was allowed to explain.

    Examples
    --------
    >>> cox = netprog.NetworkCox(network=study.network, n_features=10).fit(study.X, study.y)
    >>> len(cox.signature_)
    10
    >>> cox.predict_survival(other_study.X, years=[1, 3]).shape
    (150, 2)
    """

    about_signature: ClassVar = "These are the compact model, which imitates the full one."

    network: Network | None = NETWORK
    prior: Prior | None = shared_parameter(None, "Gene weights from other cohorts, as `learn_prior` gives them.")
    n_features: int = FEATURES
    compact: bool = parameter(
        False, "Whether to predict with the signature instead of the full model.", in_section=False
    )
    random_state: int | None = SEED

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> tuple[pd.DataFrame, Predictor]:
        require_events(y)
        refuse_known(X, self._barred)
        rng = np.random.default_rng(self._seed())
        terms = terms_of(X)
        guide = self._guide(terms)
        prior_score = np.zeros(len(y)) if guide is None else terms["mrna"].times(guide)
        kernel, self.variances_ = weigh_terms(terms, prior_score, y, rng)

        # From here on, arrays have a column for each fit: first the model, then its refits.
        fitted_on = _subsamples(len(y), rng)
        offset = PRIOR_EFFECT * prior_score
        duals = _fit_each(kernel, y, offset, fitted_on)
        risks = kernel @ duals.astype(np.float32) + offset[:, None]
        weights = self._feature_weights(terms, duals, guide, prior_score)

        compact = distil(terms, weights, risks, self.n_features)
        signature = self._with_neighbours(with_directions(compact.signature, X, y))
        self.compact_predictor_ = self._predictor(compact.inputs, compact.coefficients, y, compact.risks)
        held_out_risks = compact.risks if self.compact else risks.mean(axis=1, where=~fitted_on)
        self.held_out_risks_ = pd.Series(held_out_risks, X.index)
        if self.compact:
            return signature, self.compact_predictor_

        inputs = Inputs.joined([term.inputs for term in terms.values()])
        model_weights = np.concatenate([by_fit[:, 0] for by_fit in weights.values()])
        return signature, self._predictor(inputs, model_weights, y, held_out_risks)

    @property
    def _barred(self) -> np.ndarray | None:
        return self.prior.barred if self.prior else None

    def _guide(self, terms: dict[str, Term]) -> np.ndarray | None:
        """The prior as weights on the mRNA features, scaled to give a score of unit variance."""
        if self.prior is None or "mrna" not in terms:
            return None
        genes = terms["mrna"]
        guide = self.prior.weights.reindex(genes.inputs.columns.get_level_values(1), fill_value=0).to_numpy()
        if not guide.any():
            raise NetprogError("The prior shares no gene with this study: use the same gene names or remove `prior`.")
        guide = guide * np.sqrt(genes.shares)
        return np.asarray(guide / genes.times(guide).std())

    def _feature_weights(
        self, terms: dict[str, Term], duals: np.ndarray, guide: np.ndarray | None, prior_score: np.ndarray
    ) -> dict[str, np.ndarray]:
        """From weights on patients to weights on each term's features. The prior's part goes to the genes."""
        weights = {
            name: self.variances_[name] * term.shares[:, None] * term.against(duals) for name, term in terms.items()
        }
        if guide is not None:
            prior_effects = PRIOR_EFFECT + self.variances_["prior"] * (prior_score @ duals)
            weights["mrna"] += np.outer(guide, prior_effects)
        return weights

    def _with_neighbours(self, signature: pd.DataFrame) -> pd.DataFrame:
        if self.network is None:
            return signature
        inside = self.network.among(signature["gene"])
        neighbours = pd.Series(inside.degree, inside.genes).reindex(signature["gene"], fill_value=0)
        return signature.assign(neighbours=neighbours.to_numpy())

    def _predictor(self, inputs: Inputs, weights: np.ndarray, y: np.ndarray, risks: np.ndarray) -> Predictor:
        return Predictor(inputs, cox_head(weights, y, risks), thirds(risks), barred=self._barred)

    def predict_survival(self, X: pd.DataFrame, years: list[float]) -> pd.DataFrame:
        """The chance of no event by each of these years; NaN beyond the training patients' follow-up."""
        return self.predictor_.survival(self.predict(X), years).set_axis(X.index)


def _subsamples(patients: int, rng: np.random.Generator) -> np.ndarray:
    """Patients x fits: who is in each. The refits leave a fifth out, for selection frequencies and held-out risks."""
    masks = [np.ones(patients, bool)]
    for _ in range(_ROUNDS):
        fold = rng.permutation(patients) % _FOLDS
        masks += [fold != left_out for left_out in range(_FOLDS)]
    return np.transpose(masks)


def _fit_each(kernel: np.ndarray, y: np.ndarray, offset: np.ndarray, fitted_on: np.ndarray) -> np.ndarray:
    """Patients x fits: each patient's dual weight, which is 0 for those left out."""
    duals = np.zeros(fitted_on.shape)
    for fit, rows in enumerate(fitted_on.T):
        own_kernel = kernel if rows.all() else kernel[rows][:, rows]
        duals[rows, fit], _ = fit_kernel_cox(own_kernel, y[rows], offset[rows])
    return duals
