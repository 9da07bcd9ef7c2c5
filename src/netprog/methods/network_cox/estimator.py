"""NetworkCox: ridge Cox over covariates and every layer, leaning on other cohorts."""

from typing import ClassVar

import numpy as np
import pandas as pd

from netprog.core.network import Network
from netprog.core.parameters import parameter
from netprog.methods.declare import FEATURES, NETWORK, SEED, estimator
from netprog.methods.network_cox.borrower import ATLAS, CANCER, PRIOR_WEIGHTS, Borrower
from netprog.methods.network_cox.distil import distil
from netprog.methods.steps.signatures import directed
from netprog.models.atlas.atlas import Atlas
from netprog.models.predictor import Inputs, Predictor
from netprog.models.prior import Prior


@estimator
class NetworkCox(Borrower):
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
    prior: Prior | None = PRIOR_WEIGHTS
    n_features: int = FEATURES
    compact: bool = parameter(
        False, "Whether to predict with the signature instead of the full model.", in_section=False
    )
    random_state: int | None = SEED
    cancer: str | None = CANCER
    atlas: Atlas | str | None = ATLAS

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> tuple[pd.DataFrame, Predictor]:
        full = self._fit_full(X, y)
        compact = distil(full.terms, full.weights, full.risks, self.n_features)
        signature = self._with_neighbours(directed(compact.signature, compact.scores, y))
        self.compact_predictor_ = self._predictor(compact.inputs, compact.coefficients, y, compact.risks)
        held_out_risks = compact.risks if self.compact else full.risks.mean(axis=1, where=~full.fitted_on)
        self.held_out_risks_ = pd.Series(held_out_risks, X.index)
        if self.compact:
            return signature, self.compact_predictor_

        inputs = Inputs.joined([term.inputs for term in full.terms.values()])
        model_weights = np.concatenate([by_fit[:, 0] for by_fit in full.weights.values()])
        return signature, self._predictor(inputs, model_weights, y, held_out_risks)

    def _with_neighbours(self, signature: pd.DataFrame) -> pd.DataFrame:
        if self.network is None:
            return signature
        inside = self.network.among(signature["gene"])
        neighbours = pd.Series(inside.degree, inside.genes).reindex(signature["gene"], fill_value=0)
        return signature.assign(neighbours=neighbours.to_numpy())
