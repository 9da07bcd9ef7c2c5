"""What an atlas stores, and leaving cohorts out of it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from netprog.core.cohorts import own_ids, rows_by_cohort
from netprog.core.errors import NetprogError, examples
from netprog.core.features import layer_of, layers_of, measured
from netprog.core.gene_names import GeneNames
from netprog.core.outcome import plain_outcome
from netprog.core.parallel import one_blas_thread
from netprog.core.study import Study
from netprog.models.borrowing.overlap import id_stems, outcome_traces, recognised_profiles
from netprog.models.borrowing.signs import Signs

UNIT = 16  # a column's root mean square, in the whole numbers that are stored
SAME, OTHERS = "same cancer", "other cancers"
_ONE_DISEASE = {"gbm": "lgg", "read": "coad", "coadread": "coad", "gbmlgg": "lgg"}
LEAST_GENES = 200  # in common with a column, for the checks to see anything
# Unrelated cohorts pass the first about once in 300 tries, which costs little. They hardly ever pass the second.
_TRACE, _SURE_TRACE = 3.0, 4.0


def cancer_code(name: str) -> str:
    return name.strip().lower().removeprefix("tcga-")


def _disease(cancer: str) -> str:
    return _ONE_DISEASE.get(cancer_code(cancer), cancer_code(cancer))


@dataclass(frozen=True, eq=False, repr=False)
class Columns:
    """`Atlas` explains the fields."""

    cohorts: pd.DataFrame
    genes: pd.Index
    weights: np.ndarray
    signs: dict[str, Signs]
    id_stems: dict[str, list[str]]
    left_out: dict[str, str] = field(default_factory=dict)
    gene_names: GeneNames = field(default_factory=GeneNames)

    @cached_property
    def names(self) -> list[str]:
        return list(self.cohorts["cohort"].tolist())

    @property
    def patient_level(self) -> bool:
        """Whether it holds sketches of patients who are not public. It must then be kept like their data."""
        return bool(self.cohorts["patient_level"].any())

    def without(self, *cohorts: Study | str) -> Self:
        """Less every cohort that shares patients with one of these studies, or that is named here."""
        reasons: dict[str, str] = {}
        for given in cohorts:
            if isinstance(given, Study):
                reasons = {name: f"{given.name}: {why}" for name, why in self.lenders(given).items()} | reasons
            elif given in [*self.names, *self.left_out]:
                reasons.setdefault(given, "left out by name")
            else:
                raise NetprogError(f"The atlas has no cohort {given!r}: choose from {examples(self.names, 60)}.")
        return self.less(reasons)

    def less(self, reasons: Mapping[str, str]) -> Self:
        """Less these cohorts, each with the reason."""
        kept = ~np.isin(self.names, list(reasons))
        if kept.all():
            return self
        return replace(
            self,
            cohorts=self.cohorts[kept].reset_index(drop=True),
            weights=self.weights[:, kept],
            signs={name: own for name, own in self.signs.items() if name not in reasons},
            id_stems={name: own for name, own in self.id_stems.items() if name not in reasons},
            left_out=self.left_out | {name: reasons[name] for name in self.names if name in reasons},
        )

    def lenders(self, study: Study, surely: bool = False) -> dict[str, str]:
        """The cohorts that share patients with the study, with the evidence. Doubt counts, unless `surely`."""
        titles = " ".join([study.name, *rows_by_cohort(study.X.index)])
        named = {
            name: f"it has the accession {accession}"
            for name, accession in zip(self.names, self.cohorts["accession"].fillna(""))
            if accession and re.search(rf"(?i)(?<![a-z0-9]){re.escape(accession)}(?![a-z0-9])", titles)
        }
        return named | self.sharing(study.X, study.y, surely)

    def sharing(self, X: pd.DataFrame, y: np.ndarray | None = None, surely: bool = False) -> dict[str, str]:
        """`lenders`, for patients who come without a study's name, and perhaps without outcomes."""
        stems = id_stems(own_ids(X.index))
        reasons = {name: "it has the same public ids" for name, own in self.id_stems.items() if stems & set(own)}
        if "mrna" not in layers_of(X) or not self.names:
            return reasons
        block = layer_of(X, "mrna")
        has_mrna = measured(block)
        for rows in rows_by_cohort(X.index).values():
            rows = rows[has_mrna[rows]]
            own = block if len(rows) == len(block) else block.iloc[rows]
            outcomes = None if y is None else plain_outcome(y[rows])
            with one_blas_thread():
                reasons = self.less(reasons)._by_values(own, outcomes, surely) | reasons
        return reasons

    def _by_values(self, block: pd.DataFrame, y: np.ndarray | None, surely: bool) -> dict[str, str]:
        values, places = block.to_numpy(), self.places_in(block)
        if not self.names or not (places >= 0).any():
            return {}
        counts = recognised_profiles(values, places, self.signs)
        reasons = {name: f"{count} profiles are the same" for name, count in counts.items() if count}
        if y is not None:
            traces = outcome_traces(values, places, y, self.weights)
            for name, trace, kind in zip(self.names, traces, self.cohorts["kind"]):
                profiles_differ = name in counts and kind == "patients"
                if trace > (_SURE_TRACE if surely or profiles_differ else _TRACE):
                    reasons.setdefault(name, f"its weights echo these outcomes (z = {trace:.1f})")
        return reasons

    @cached_property
    def _spellings(self) -> pd.Index:
        return self.genes.str.upper()

    def rows_of(self, genes: pd.Index) -> np.ndarray:
        """Each gene's place in the atlas, or -1."""
        return np.asarray(self._spellings.get_indexer(genes.astype("str").str.upper()))

    def places_in(self, block: pd.DataFrame) -> np.ndarray:
        """For each of the atlas's genes its column in the block, or -1 where nobody has a value."""
        rows, places = self.rows_of(block.columns), np.full(len(self.genes), -1)
        found = np.flatnonzero((rows >= 0) & measured(block.T))
        places[rows[found]] = found
        return places

    def safe_for(self, X: pd.DataFrame, y: np.ndarray) -> Self:
        """What these patients may borrow."""
        checkable = self.checkable_by(X)
        return checkable.less(checkable.sharing(X, y))

    def checkable_by(self, X: pd.DataFrame) -> Self:
        """Less the cohorts that have too few of these genes to tell whether they share patients."""
        if "mrna" not in layers_of(X):
            return self.less(dict.fromkeys(self.names, "the study has no mRNA"))
        in_common = np.count_nonzero(self.weights[self.places_in(layer_of(X, "mrna")) >= 0], axis=0)
        few = [name for name, count in zip(self.names, in_common) if count < LEAST_GENES]
        return self.less(dict.fromkeys(few, f"it has under {LEAST_GENES} of the study's genes"))

    def of_same_cancer(self, cancer: str | None) -> np.ndarray:
        return np.array([_disease(own) == _disease(cancer or "") for own in self.cohorts["cancer"]], bool)

    def sums(self, cancer: str | None, genes: pd.Index) -> dict[str, np.ndarray]:
        """These genes' weights, summed over the same cancer and over all others. More events count for more."""
        rows, same = self.rows_of(genes), self.of_same_cancer(cancer)
        weighted = self.weights[rows] * (rows >= 0)[:, None] * np.sqrt(self.cohorts["events"].to_numpy(np.float32))
        sums = {SAME: weighted[:, same].sum(axis=1), OTHERS: weighted[:, ~same].sum(axis=1)}
        return {name: total for name, total in sums.items() if total.any()}

    def reasons(self) -> dict[str, str]:
        """For each reason, the cohorts that were left out for it."""
        left_out = self.left_out.items()
        return {why: ", ".join(name for name, own in left_out if own == why) for why in self.left_out.values()}

    def to_pass_on(self) -> Self:
        """Without the sketches of patients who are not public. Their cohorts are still known by their outcomes."""
        private = set(self.cohorts["cohort"][self.cohorts["patient_level"]])
        signs = {name: own for name, own in self.signs.items() if name not in private}
        return replace(self, cohorts=self.cohorts.assign(patient_level=False), signs=signs, gene_names=GeneNames())

    def __sklearn_clone__(self) -> Self:
        return self

    def __repr__(self) -> str:
        marked = "; PATIENT-LEVEL" * self.patient_level
        return f"Atlas({len(self.cohorts)} cohorts, {self.cohorts['patients'].sum()} patients{marked})"
