"""NetworkCox: ridge Cox over covariates and every layer, leaning on other cohorts."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from netprog.core.cohorts import cohorts_of
from netprog.core.errors import NetprogError
from netprog.core.features import layers_of
from netprog.core.network import Network
from netprog.core.parallel import side_by_side
from netprog.core.parameters import parameter, shared_parameter
from netprog.methods.base import Method
from netprog.methods.declare import FEATURES, NETWORK, SEED, estimator
from netprog.methods.network_cox.borrowing import beside_prior, borrowed_weights, opened
from netprog.methods.network_cox.distil import distil
from netprog.methods.network_cox.kernel import DERIVED_TERM, term_of, weigh_terms
from netprog.methods.steps.signatures import directed
from netprog.models.atlas.atlas import SHIPPED_ATLAS, Atlas
from netprog.models.borrowing.guides import Guides
from netprog.models.damping import Damping
from netprog.models.heads import cox_head
from netprog.models.predictor import Inputs, Predictor, thirds
from netprog.models.prior import Prior
from netprog.models.terms import Term
from netprog.stats.cox import fit_kernel_cox, refit_kernel_cox, require_events
from netprog.stats.fingerprints import refuse_known

_FOLDS = 5
_ROUNDS = 4


@estimator
class NetworkCox(Method):
    """The recommended model. It learns from time and censoring, keeps patients who lack a layer and needs no tuning.

    The log hazard is a sum of terms: each omics layer, the covariates, and the scores that the atlas and a prior give.
    Each term's weights have a ridge penalty, set by the variance that the term may explain. The network has no part
    in the fit: it adds each gene's neighbours within the signature to that table.

    After `fit`, `signature_` is a compact model of `n_features` features that imitates the full one,
    `variances_` says how much each term was allowed to explain, and `atlas_` is what it borrowed: never a cohort that
    shares patients with X.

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
    cancer: str | None = shared_parameter(None, 'A TCGA code such as "brca": its cohorts in the atlas count most.')
    atlas: Atlas | str | None = shared_parameter(
        SHIPPED_ATLAS, "The other cohorts to borrow from: an Atlas or its file, or None to learn from the study alone."
    )

    def fit(self, X: pd.DataFrame, y: np.ndarray) -> Self:
        """Learn from X, with (layer, feature) columns as in `study.X`, and from y, with an event and a time in days."""
        refuse_known(X, self._barred)
        super().fit(X, y)
        self._training = (X, y) if self.atlas_ is not None and self.atlas_.names else None
        return self

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> tuple[pd.DataFrame, Predictor]:
        require_events(y)
        rng = np.random.default_rng(self._seed())
        terms, self.atlas_ = self._terms_and_atlas(X, y)
        kernels, damping, guides = {}, None, Guides.none(len(y))
        if genes := terms.get("mrna"):
            damping = Damping.of(plain_kernel := genes.kernel())
            kernels["mrna"] = damping.apply_to(plain_kernel)
            names = genes.inputs.columns.get_level_values(1)
            guides = Guides.of(borrowed_weights(self.atlas_, self.cancer, self.prior, names), genes, damping)
        kernel, self.variances_ = weigh_terms(terms, kernels, guides, y, rng)

        # From here on, arrays have a column for each fit: first the model, then its refits.
        fitted_on = _subsamples(len(y), rng)
        offset = guides.scores @ guides.effects
        duals = _fit_each(kernel, y, offset, fitted_on)
        risks = kernel @ duals.astype(np.float32) + offset[:, None]
        weights = self._feature_weights(terms, duals, damping, guides)

        compact = distil(terms, weights, risks, self.n_features)
        signature = self._with_neighbours(directed(compact.signature, compact.scores, y))
        self.compact_predictor_ = self._predictor(compact.inputs, compact.coefficients, y, compact.risks)
        held_out_risks = compact.risks if self.compact else risks.mean(axis=1, where=~fitted_on)
        self.held_out_risks_ = pd.Series(held_out_risks, X.index)
        if self.compact:
            return signature, self.compact_predictor_

        inputs = Inputs.joined([term.inputs for term in terms.values()])
        model_weights = np.concatenate([by_fit[:, 0] for by_fit in weights.values()])
        return signature, self._predictor(inputs, model_weights, y, held_out_risks)

    def _terms_and_atlas(self, X: pd.DataFrame, y: np.ndarray) -> tuple[dict[str, Term], Atlas | None]:
        """Neither needs the other, so they are made side by side."""
        atlas = opened(self.atlas)
        jobs: dict[str, Callable[[], Any]] = {"atlas": lambda: atlas and beside_prior(atlas.safe_for(X, y), self.prior)}
        jobs |= {name: partial(term_of, X, name) for name in [*layers_of(X), DERIVED_TERM]}
        made = side_by_side(lambda name: jobs[name](), list(jobs))
        borrowed = made.pop("atlas")
        if not any(made.values()):
            raise NetprogError("No feature of X varies between patients: give omics or covariates.")
        return {name: term for name, term in made.items() if term}, borrowed

    @property
    def _barred(self) -> np.ndarray | None:
        return self.prior.barred if self.prior else None

    def _feature_weights(
        self, terms: dict[str, Term], duals: np.ndarray, damping: Damping | None, guides: Guides
    ) -> dict[str, np.ndarray]:
        """From weights on patients to weights on each term's features. The guides' part goes to the genes."""
        weights = {}
        for name, term in terms.items():
            own_duals = damping.undamped(duals) if damping and name == "mrna" else duals
            weights[name] = self.variances_[name] * term.weights_of(own_duals)
        if guides.names:
            variances = np.array([self.variances_[name] for name in guides.names])
            weights["mrna"] += guides.weights @ (guides.effects + variances * (duals.T @ guides.scores)).T
        return weights

    def _with_neighbours(self, signature: pd.DataFrame) -> pd.DataFrame:
        if self.network is None:
            return signature
        inside = self.network.among(signature["gene"])
        neighbours = pd.Series(inside.degree, inside.genes).reindex(signature["gene"], fill_value=0)
        return signature.assign(neighbours=neighbours.to_numpy())

    def _predictor(self, inputs: Inputs, weights: np.ndarray, y: np.ndarray, risks: np.ndarray) -> Predictor:
        return Predictor(inputs, cox_head(weights, y, risks), thirds(risks), barred=self._barred)

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        """One risk a patient; higher is worse. A pool's cohort is scored without its own column of the atlas."""
        lenders = self._lenders(X, None)
        if lenders and cohorts_of(X.index) is not None:
            return self._refitted_without(lenders).predict(X)
        if lenders:
            warnings.warn(
                f"The model borrowed from these patients ({', '.join(lenders)}), so their risks cannot validate it: "
                "fit it with atlas=netprog.load_atlas().without(their_study).",
                stacklevel=2,
            )
        return super().predict(X)

    def score(self, X: pd.DataFrame, y: np.ndarray) -> float:
        """Harrell's C. If the model borrowed from these patients, it is that of the same fit without them."""
        lenders = self._lenders(X, y)
        return self._refitted_without(lenders).score(X, y) if lenders else super().score(X, y)

    def _lenders(self, X: pd.DataFrame, y: np.ndarray | None) -> dict[str, str]:
        check_is_fitted(self)
        return {} if self.atlas_ is None else self.atlas_.sharing(X, y)

    def _refitted_without(self, lenders: dict[str, str]) -> Self:
        if self._training is None or self.atlas_ is None:
            raise NetprogError(
                f"The model borrowed from these patients ({', '.join(lenders)}), which would flatter it: fit it with "
                "atlas=netprog.load_atlas().without(their_study)."
            )
        refitted: Self = clone(self).set_params(atlas=self.atlas_.less(lenders))
        return refitted.fit(*self._training)

    def __getstate__(self) -> dict[str, object]:
        """A pickle must not take the training patients along."""
        return {name: None if name == "_training" else value for name, value in super().__getstate__().items()}

    def predict_survival(self, X: pd.DataFrame, years: list[float]) -> pd.DataFrame:
        """The chance of no event by each of these years; NaN beyond the training patients' follow-up."""
        return self.predictor_.survival(self.predict(X), years, cohorts_of(X.index)).set_axis(X.index)


def _subsamples(patients: int, rng: np.random.Generator) -> np.ndarray:
    """Patients x fits: who is in each. The refits leave a fifth out, for selection frequencies and held-out risks."""
    masks = [np.ones(patients, bool)]
    for _ in range(_ROUNDS):
        fold = rng.permutation(patients) % _FOLDS
        masks += [fold != left_out for left_out in range(_FOLDS)]
    return np.transpose(masks)


def _fit_each(kernel: np.ndarray, y: np.ndarray, offset: np.ndarray, fitted_on: np.ndarray) -> np.ndarray:
    """Patients x fits: each patient's dual weight, which is 0 for those left out."""
    whole, _ = fit_kernel_cox(kernel, y, offset)
    return np.c_[whole, refit_kernel_cox(kernel, y, offset, fitted_on.T[1:].copy(), whole).T]
