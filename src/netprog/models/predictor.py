"""What every fitted method comes down to: which columns, how they are scaled, and a head."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from netprog.core.arrays import moments, standardised
from netprog.core.errors import NetprogError, examples
from netprog.core.features import aligned, layer_of, layers_of, measured, patient_blocks
from netprog.core.outcome import DAYS_PER_YEAR
from netprog.core.storable import storable
from netprog.core.study import CLINICAL, OMICS
from netprog.models.heads import Head, Linear, cox_head
from netprog.models.training_patients import Sketches, refuse_known
from netprog.stats.metrics import is_followed
from netprog.stats.odds import event_share, label_odds, times_odds

MAX_MISSING = 0.4  # of a layer's genes, by their share in the model
RISK_GROUPS = ("low", "intermediate", "high")
_LEAST_TO_VARY = 10


def risk_groups(risk: np.ndarray, cutoffs: np.ndarray) -> np.ndarray:
    return np.array(RISK_GROUPS)[np.searchsorted(cutoffs, risk)]


def thirds(risk: np.ndarray) -> np.ndarray:
    """Cut-offs from training patients' risks: held-out ones where the model overfits its own."""
    return np.quantile(risk, [1 / 3, 2 / 3])


@storable
@dataclass(frozen=True, eq=False)
class Inputs:
    """Turns X into a head's input. Missing values become the training mean."""

    columns: pd.MultiIndex
    center: np.ndarray
    scale: np.ndarray
    clip: float = np.inf
    ranked: bool = False  # replace values by their ranks within the patient
    context: pd.MultiIndex | None = None  # z-score each layer within the patient, over these columns
    relative: bool = False  # take off the patient's mean over the columns, and so any depth or loading

    @classmethod
    def learn(
        cls, columns: pd.MultiIndex, values: np.ndarray, clip: float = np.inf, context: pd.MultiIndex | None = None
    ) -> Self:
        return cls(columns, *moments(values)[1:], clip, context=context)

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        center, scale = (np.concatenate([getattr(part, name) for part in parts]) for name in ("center", "scale"))
        return replace(
            parts[0], columns=parts[0].columns.append([p.columns for p in parts[1:]]), center=center, scale=scale
        )

    @property
    def needed(self) -> pd.MultiIndex:
        """The columns that are read."""
        return self.columns if self.context is None else self.context.union(self.columns, sort=False)

    def take(self, kept: np.ndarray) -> Self:
        return replace(self, columns=self.columns[kept], center=self.center[kept], scale=self.scale[kept])

    def transform(self, values: np.ndarray) -> np.ndarray:
        if self.ranked:
            return np.asarray(rankdata(np.where(np.isnan(values), self.center, values), axis=1), np.float32)
        if self.relative:
            values = levelled(values, self.center)
        return standardised(values, self.center, self.scale, self.clip)

    def __call__(self, X: pd.DataFrame) -> np.ndarray:
        if self.context is None:
            return self.transform(aligned(X, self.columns))
        values, layers = aligned(X, self.context), self.context.get_level_values(0)
        for layer in layers.unique():
            values[:, layers == layer] = within_patient(values[:, layers == layer])
        return self.transform(values[:, self.context.get_indexer(self.columns)])


def levelled(values: np.ndarray, center: np.ndarray) -> np.ndarray:
    """Each patient's log values, shifted together until on average they lie at `center`."""
    return np.asarray(values - moments((values - center).T)[1][:, None], values.dtype)


def within_patient(values: np.ndarray) -> np.ndarray:
    """Z-scores across each patient's genes; NaN stays NaN."""
    _, mean, spread = moments(values.T)
    return (values - mean[:, None].astype(np.float32)) / np.where(spread > 0, spread, 1)[:, None].astype(np.float32)


@storable
@dataclass(frozen=True, eq=False)
class Predictor:
    inputs: Inputs
    head: Head
    cutoffs: np.ndarray  # between the low, intermediate and high risk groups
    horizon_years: float | None = None  # set where the risk is itself the probability of a poor label at that time
    barred: np.ndarray | None = None  # fingerprints of the patients that a prior learnt from
    odds: float | None = 1.0  # turns the odds of a poor label into those of an event; format 1 did not record it
    sketches: list[Sketches] = field(default_factory=list)  # of the same patients as `barred`

    def for_cohort(self, y: np.ndarray) -> Self:
        """With the `odds` of the patients that it was trained on."""
        return self if self.horizon_years is None else replace(self, odds=label_odds(y, self.horizon_years))

    def groups(self, risk: np.ndarray) -> np.ndarray:
        return risk_groups(risk, self.cutoffs)

    def unmeasured(self, X: pd.DataFrame) -> np.ndarray:
        """Which inputs no patient in X has. An omics value that is the same in a whole cohort was not measured."""
        values = aligned(X, self.inputs.columns)
        lowest, highest = np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
        layers = self.inputs.columns.get_level_values(0)
        can_be_flat = layers.isin([CLINICAL, "mutation", "cna"]) | (len(X) < _LEAST_TO_VARY)
        return np.asarray(np.isnan(lowest) | ((lowest == highest) & ~can_be_flat))

    def missing(self, X: pd.DataFrame) -> pd.DataFrame:
        """The unmeasured features, with each one's share of its layer in the model."""
        columns = self.inputs.columns
        features = columns.to_frame(index=False, name=["layer", "gene"])
        weight = pd.Series(np.abs(self.head.weights) if isinstance(self.head, Linear) else np.ones(len(columns)))
        features["share"] = weight / weight.groupby(features["layer"]).transform("sum")
        return features[self.unmeasured(X)]

    def must_cover(self, X: pd.DataFrame) -> list[str]:
        """The model's first layer, and those others that X has. They may be absent whole, as in training."""
        used = [layer for layer in (*OMICS, CLINICAL) if layer in self.inputs.columns.unique(0)]
        return used[:1] + [layer for layer in used[1:] if layer != CLINICAL and layer in layers_of(X)]

    def check(self, X: pd.DataFrame) -> None:
        """Refuse too many missing genes, for want of the training study's covariation that a `Model` has."""
        for layer, lacking in self.missing(X).groupby("layer"):
            share = lacking["share"].sum()
            if share <= MAX_MISSING or layer not in self.must_cover(X):
                continue
            # Patients who lack a layer of their own study, or the genes outside their panel, are still scored.
            present = pd.MultiIndex.from_frame(lacking[["layer", "gene"]]).isin(X.columns).all()
            if not (present and (layer == "mutation" or not measured(layer_of(X, layer)).any())):
                raise NetprogError(
                    f"The study lacks {len(lacking)} of the model's {layer} features ({examples(lacking['gene'])}), "
                    f"{share:.0%} of that layer's part in it, and the limit is {MAX_MISSING:.0%}: check the gene "
                    "names, or train on the features that both studies have."
                )

    def risk(self, X: pd.DataFrame) -> np.ndarray:
        refuse_known(X, self.barred, self.sketches)
        return np.concatenate([self.head.risk(self.inputs(block)) for block in patient_blocks(X)])

    def recalibrated(self, y: np.ndarray, risk: np.ndarray) -> Self:
        """With these patients' baseline risk. The risks, and so the order of patients, stay as they are."""
        if isinstance(self.head, Linear):
            return replace(self, head=cox_head(self.head.weights, y, risk))
        if self.horizon_years is None or not is_followed(y, self.horizon_years):
            return self
        share = event_share(y, self.horizon_years)
        factors = np.exp(np.linspace(-7, 7, 1401))
        return replace(self, odds=float(min(factors, key=lambda odds: abs(times_odds(risk, odds).mean() - share))))

    def survival(self, risk: np.ndarray, years: list[float], cohorts: np.ndarray | None = None) -> pd.DataFrame:
        """The chance of no event by each of these times that the model can speak for."""
        chances = {when: self.probability(risk, when, cohorts) for when in years}
        return pd.DataFrame({when: 1 - p for when, p in chances.items() if p is not None}, index=range(len(risk)))

    def probability(self, risk: np.ndarray, years: float, cohorts: np.ndarray | None = None) -> np.ndarray | None:
        """The chance of an event within `years`, where the model gives one."""
        if isinstance(self.head, Linear):
            has_baseline = len(self.head.times) > 0
            return 1 - self.head.survival(risk, years * DAYS_PER_YEAR, cohorts) if has_baseline else None
        return times_odds(risk, self.odds) if years == self.horizon_years and self.odds else None
