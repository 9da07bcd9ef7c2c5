"""A fitted method with what it must know to be applied elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError
from netprog.core.features import DERIVED, aligned, column_blocks, moments
from netprog.core.gene_names import GeneNames
from netprog.core.outcome import DEFAULT_HORIZON
from netprog.core.storable import storable
from netprog.core.study import CLINICAL, Preparation, Study
from netprog.models.explain import explain
from netprog.models.harmonise import on_model_scale
from netprog.models.predictor import Predictor
from netprog.models.preparation import on_the_same_genes, prepared_alike
from netprog.stats.curves import group_curves
from netprog.stats.fingerprints import fingerprints
from netprog.stats.intervals import by_bootstrap

SURVIVAL_YEARS = (1.0, 3.0, 5.0)
_LEAST_EVENTS = 5
_PATIENTS_AT_ONCE = 500


class Fitted(Protocol):
    predictor_: Predictor
    signature_: pd.DataFrame


class Prediction(NamedTuple):
    predictions: pd.DataFrame
    metrics: pd.DataFrame
    risk_groups: pd.DataFrame
    missing: pd.DataFrame
    summary: str


@storable
@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A fitted method that can be stored, passed on and applied to new patients. `from_estimator` makes one.

    Parameters
    ----------
    method : str
        The method's name.
    predictor : Predictor
        The columns, their scaling, and the fitted weights or trees.
    signature : pandas.DataFrame
        The features that the method chose.
    endpoint : str, optional
        What it predicts, such as "OS".
    horizon_years : float
        The time at which its AUC and Brier score are taken.
    study : str
        The training study's name.
    simulated : bool
        Whether the training patients were made up.
    mrna_scale : str, optional
        The scale on which the training study's mRNA came.
    reference : pandas.DataFrame
        Each gene's mean and sd in the training study, by (layer, feature).
    gene_names : GeneNames
        So that a new study's genes are named as the training study's were.
    trained_on : numpy.ndarray
        Fingerprints, to keep training patients out of a validation.
    preparation : Preparation, optional
        What was done to the training values; None in a model of format 1, which did not record that.

    Examples
    --------
    >>> model = netprog.Model.from_estimator(netprog.NetworkCox().fit(study.X, study.y), study)
    >>> model.apply(other_study).metrics["metric"].tolist()
    ['auc', 'auc_ipcw', 'c_index', 'c_uno', 'brier']
    """

    method: str
    predictor: Predictor
    signature: pd.DataFrame
    endpoint: str | None
    horizon_years: float
    study: str
    simulated: bool
    mrna_scale: str | None
    reference: pd.DataFrame
    gene_names: GeneNames
    trained_on: np.ndarray
    preparation: Preparation | None

    @classmethod
    def of(cls, method: str, predictor: Predictor, signature: pd.DataFrame, study: Study, horizon_years: float) -> Self:
        inputs = predictor.inputs
        columns = inputs.columns if inputs.context is None else inputs.context
        columns = columns[~columns.get_level_values(0).isin([CLINICAL, "mutation"]) & ~columns.isin(DERIVED)]
        blocks = [moments(aligned(study.X, columns[block]))[1:] for block in column_blocks(len(study.X), len(columns))]
        reference = pd.DataFrame(np.concatenate(blocks, axis=1).T, columns, ["mean", "sd"])
        return cls(
            method, predictor, signature, study.endpoint, horizon_years, study.name, study.simulated, study.mrna_scale,
            reference, study.gene_names, np.setdiff1d(fingerprints(study.X), 0), study.preparation,
        )  # fmt: skip

    @classmethod
    def from_estimator(cls, estimator: Fitted, study: Study, horizon_years: float = DEFAULT_HORIZON) -> Self:
        """Wrap a fitted estimator.

        Parameters
        ----------
        estimator : Method
            Any of netprog's estimators, after `fit`.
        study : Study
            What it was fitted on.
        horizon_years : float
            For the AUC of a model without a horizon of its own.
        """
        predictor = estimator.predictor_
        horizon = predictor.horizon_years or horizon_years
        return cls.of(type(estimator).__name__, predictor, estimator.signature_, study, horizon)

    @property
    def covariates(self) -> list[str]:
        """The clinical columns to read from a new study."""
        names = [
            column[1] for column in self.predictor.inputs.columns if column[0] == CLINICAL and column not in DERIVED
        ]
        return list(dict.fromkeys("sex" if name == "sex_code" else name.partition("=")[0] for name in names))

    def apply(
        self, study: Study, harmonise: bool = False, years: Sequence[float] = SURVIVAL_YEARS, seed: int = 0
    ) -> Prediction:
        """Score a study's patients and, where their outcomes are known, validate the model on them.

        Parameters
        ----------
        study : Study
            The new patients; one is enough, and outcomes are optional.
        harmonise : bool
            Give each gene the training study's mean and standard deviation, for a cohort from another platform.
        years : sequence of float
            The times at which to give the chance of no event.
        seed : int
            For the bootstrap intervals.

        Returns
        -------
        Prediction
            The tables `predictions`, `metrics`, `risk_groups` and `missing`, and a `summary` in words.
        """
        study = on_the_same_genes(study, self.preparation, self.predictor.inputs.columns)
        self.predictor.check(study.X)
        if not harmonise:
            study = prepared_alike(study, self.preparation, self.mrna_scale, self.reference)
        X, scale_notes = on_model_scale(study, self.reference, self.mrna_scale, harmonise)
        table = self._score(X, years)
        table["in_training"] = np.isin(fingerprints(study.X), self.trained_on).any(axis=1)
        missing = self.predictor.missing(X)
        scored = table["risk"].notna().to_numpy()

        notes = [f"Scored {scored.sum()} patients of {study.name} with {self!r}.", *scale_notes]
        if self.simulated:
            notes.append("The model was trained on SIMULATED data.")
        if not scored.all():
            notes.append(f"{(~scored).sum()} patients have none of the model's features, and no risk.")
        if len(missing):
            lacking = ", ".join(f"{count} {layer}" for layer, count in missing["layer"].value_counts().items())
            notes.append(f"Missing features were taken at their training mean: {lacking}.")

        known = scored & ~np.isnan(study.y["time"])
        new = known & ~table["in_training"].to_numpy()
        if (known & ~new).any():
            notes.append(f"{(known & ~new).sum()} patients trained the model, so they do not validate it.")
        metrics, verdict = self._validate(study.rows(new), table["risk"].to_numpy()[new], seed)
        curves = group_curves(study.y[new], table["risk_group"].to_numpy()[new])
        for result in (metrics, curves):
            result.insert(0, "method", self.method)
        return Prediction(table, metrics, curves, missing, "\n".join(notes + verdict))

    def _score(self, X: pd.DataFrame, years: Sequence[float]) -> pd.DataFrame:
        risk = self.predictor.risk(X)
        table = pd.DataFrame(
            {"patient": X.index, "method": self.method, "risk": risk, "risk_group": self.predictor.groups(risk)}
        )
        if self.endpoint == "label":  # labels carry no times
            survival = self.predictor.survival(risk, [self.horizon_years]).rename(columns=lambda _: "chance_good")
        else:
            times = sorted({*years, self.horizon_years})
            survival = self.predictor.survival(risk, times).rename(columns="survival_{:g}y".format)
        blocks = (X.iloc[first : first + _PATIENTS_AT_ONCE] for first in range(0, len(X), _PATIENTS_AT_ONCE))
        details = pd.concat([explain(self.predictor, block) for block in blocks], ignore_index=True)
        table = pd.concat([table, survival, details], axis=1)
        table.loc[table["measured"] == 0, table.columns[2:].drop("measured")] = np.nan
        return table

    def _validate(self, study: Study, risk: np.ndarray, seed: int) -> tuple[pd.DataFrame, list[str]]:
        events = study.y["event"].sum()
        if events < _LEAST_EVENTS:
            why = f"There is no validation: it needs {_LEAST_EVENTS} events and there are {events}."
            return pd.DataFrame(columns=["metric", "value", "ci_low", "ci_high"]), [why] if len(risk) else []
        if len({self.endpoint, study.endpoint} - {"label"}) > 1:
            raise NetprogError(
                f"The model predicts {self.endpoint} and {study.name} was read for {study.endpoint}: "
                f"load it with endpoint={self.endpoint!r}."
            )
        probability = self.predictor.probability(risk, self.horizon_years)
        metrics = by_bootstrap(study.y, risk, probability, self.horizon_years, seed)
        shown = metrics[metrics["metric"].isin(["auc", "c_index"])].itertuples(index=False)
        figures = "; ".join("{} {:.3f} (95% interval {:.3f} to {:.3f})".format(*row) for row in shown)
        notes = [f"External validation on {len(risk)} patients with {events} events: {figures}."]
        if len(study.intake):  # columns that name no endpoint were taken on trust, so say which
            notes += [f"Outcome: {how}." for how in study.intake["reason"][study.intake["kind"] == "outcome"]]
        return metrics, notes

    def __repr__(self) -> str:
        return f"Model({self.method} for {self.endpoint}, trained on {self.study})"
