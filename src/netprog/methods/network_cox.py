"""NetworkCox: ridge Cox over covariates and every layer, leaning on a prior from other cohorts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from netprog.errors import NetprogError
from netprog.methods.base import Method
from netprog.methods.cox import cox_head, fit_kernel_cox, log_evidence, require_events
from netprog.methods.distil import distil
from netprog.methods.features import DERIVED, aligned, layers_of
from netprog.methods.fingerprints import refuse_known
from netprog.methods.predictor import Inputs, Predictor, thirds
from netprog.methods.prior import Prior
from netprog.methods.terms import Term
from netprog.network import Network
from netprog.study.study import CLINICAL

# The variance of the log hazard that each term may explain, unless the training patients say otherwise.
FIRST_LAYER_VARIANCE = 0.4
VARIANCES = {CLINICAL: 0.04, "derived": 0.01, "prior": 0.01, "cna": 0.005, "methylation": 0.05, "mutation": 0.005}
PRIOR_EFFECT = 0.2  # the expected log hazard ratio for one standard deviation of the prior's score
_FACTORS, _EVIDENCE_NEEDED, _EVIDENCE_PATIENTS = (1 / 8, 8, 64), 2.0, 1200
_FOLDS, _ROUNDS = 5, 4


@dataclass(eq=False, repr=False)
class NetworkCox(Method):
    """The recommended model. It learns from time and censoring, keeps patients who lack a layer and needs no tuning.

    `signature_` is a compact model of `n_features` features that imitates the full one; `compact=True` predicts
    with it. `network` adds each gene's neighbours within the signature to that table; the network's part in the
    fit is the smoothing of the prior. After `fit`, `variances_` says how much each term was allowed to explain.
    """

    network: Network | None = None
    prior: Prior | None = None
    n_features: int = 50
    compact: bool = False
    random_state: int | None = 0

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> tuple[pd.DataFrame, Predictor]:
        require_events(y)
        barred = self.prior.barred if self.prior else None
        refuse_known(X, barred)
        rng, terms = np.random.default_rng(self._seed()), _terms(X)
        guide = self._guide(terms)
        prior_score = terms["mrna"].times(guide) if guide is not None else np.zeros(len(y))
        kernel, self.variances_ = _kernel(terms, prior_score, y, rng)

        # The first fit is the model. The others leave a fifth out, for selection frequencies and held-out risks.
        folds = [rng.permutation(len(y)) % _FOLDS for _ in range(_ROUNDS)]
        used = np.transpose([np.ones(len(y), bool), *(fold != left for fold in folds for left in range(_FOLDS))])
        duals, offset = np.zeros(used.shape), PRIOR_EFFECT * prior_score
        for fit, rows in enumerate(used.T):
            duals[rows, fit] = fit_kernel_cox(kernel[rows][:, rows] if fit else kernel, y[rows], offset[rows])[0]
        risks = kernel @ duals.astype(np.float32) + offset[:, None]

        weights = {
            name: self.variances_[name] * term.shares[:, None] * term.against(duals) for name, term in terms.items()
        }
        if guide is not None:
            weights["mrna"] += np.outer(guide, PRIOR_EFFECT + self.variances_["prior"] * (prior_score @ duals))
        signature, small, small_risks = distil(terms, weights, risks, self.n_features)
        self.compact_predictor_ = _predictor(small, signature["coefficient"].to_numpy(), y, small_risks, barred)
        if self.network is not None:
            inside = self.network.among(signature["gene"])
            signature["neighbours"] = (
                pd.Series(inside.degree, inside.genes).reindex(signature["gene"], fill_value=0).to_numpy()
            )
        if self.compact:
            return signature, self.compact_predictor_
        inputs = Inputs.joined([term.inputs for term in terms.values()])
        held_out = risks.mean(axis=1, where=~used)
        return signature, _predictor(inputs, np.concatenate([w[:, 0] for w in weights.values()]), y, held_out, barred)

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

    def predict_survival(self, X: pd.DataFrame, years: list[float]) -> pd.DataFrame:
        """The chance of no event by each time; NaN beyond the training patients' follow-up."""
        return self.predictor_.survival(self.predict(X), years).set_axis(X.index)


def _terms(X: pd.DataFrame) -> dict[str, Term]:
    terms = {layer: Term.of_genes(X, layer) for layer in layers_of(X) if layer != CLINICAL}
    terms[CLINICAL] = Term.of_covariates(X)
    derived = pd.MultiIndex.from_tuples(DERIVED)
    terms["derived"] = Term.of_columns(aligned(X, derived), derived)
    if not any(terms.values()):
        raise NetprogError("No feature of X varies between patients: give omics or covariates.")
    return {name: term for name, term in terms.items() if term}


def _kernel(
    terms: dict[str, Term], prior_score: np.ndarray, y: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, dict[str, float]]:
    """The sum of the terms' kernels. A variance leaves its default only where the evidence clearly says so."""
    rows = np.sort(rng.permutation(len(y))[:_EVIDENCE_PATIENTS]) if len(y) > _EVIDENCE_PATIENTS else slice(None)
    score = prior_score[rows].astype(np.float32)
    parts = {name: term.add_kernel(np.zeros((len(score),) * 2, np.float32), 1, rows) for name, term in terms.items()}
    parts |= {"prior": np.outer(score, score)} if score.any() else {}
    variances = {name: VARIANCES.get(name, FIRST_LAYER_VARIANCE) for name in parts}
    if (first := next(iter(terms))) not in (CLINICAL, "derived"):
        variances[first] = FIRST_LAYER_VARIANCE

    def total(variances: dict[str, float]) -> np.ndarray:
        return np.asarray(sum(variance * parts[name] for name, variance in variances.items()))

    def evidence(variances: dict[str, float]) -> float:
        return log_evidence(total(variances), y[rows], PRIOR_EFFECT * prior_score[rows])

    best = evidence(variances)
    for name in sorted(parts.keys() - {"derived"}, key=lambda name: (name == first, name)):
        factors = _FACTORS[:2] if name == first else _FACTORS[1:]
        trials = [variances | {name: variances[name] * factor} for factor in factors]
        found, trial = max(((evidence(trial), trial) for trial in trials), key=lambda pair: pair[0])
        if found > best + _EVIDENCE_NEEDED:
            best, variances = found, trial
    if len(score) == len(y):
        return total(variances), variances
    kernel = np.outer(*[(np.sqrt(variances.get("prior", 0)) * prior_score).astype(np.float32)] * 2)
    for name, term in terms.items():
        term.add_kernel(kernel, variances[name])
    return kernel, variances


def _predictor(
    inputs: Inputs, weights: np.ndarray, y: np.ndarray, risks: np.ndarray, barred: np.ndarray | None
) -> Predictor:
    return Predictor(inputs, cox_head(weights, y, risks), thirds(risks), barred=barred)
