"""A study as it was read, and as it is analysed."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from netprog.network import Network
from netprog.study.genes import GeneNames

OMICS = ("mrna", "cna", "methylation", "mutation")
CLINICAL = "clinical"


@dataclass(frozen=True, eq=False)
class RawStudy:
    """The files' content under their own sample and gene names."""

    name: str
    layers: dict[str, pd.DataFrame]  # features x samples
    sources: dict[str, str]  # the file behind each role
    patients: dict[str, str]  # the patient for each id key in the clinical table
    covariates: pd.DataFrame
    outcomes: pd.DataFrame | None
    endpoint: str | None
    intake: pd.DataFrame
    simulated: bool


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """A cohort ready for the estimators.

    X: patients x (layer, feature), NaN where not measured.
    y: event and time in days; NaN times only in a study read for prediction, where outcomes are optional.
    """

    name: str
    X: pd.DataFrame
    y: np.ndarray
    network: Network | None = None
    endpoint: str | None = "OS"
    mrna_scale: str | None = None
    gene_names: GeneNames = field(default_factory=GeneNames)
    intake: pd.DataFrame = field(default_factory=pd.DataFrame)
    simulated: bool = False

    def rows(self, kept: np.ndarray) -> Self:
        return replace(self, X=self.X.iloc[kept], y=self.y[kept])

    def __repr__(self) -> str:
        layers = self.X.columns.get_level_values(0).value_counts(sort=False)
        sizes = ", ".join(f"{count} {layer}" for layer, count in layers.items())
        return f"Study({self.name!r}: {len(self.X)} patients, {self.y['event'].sum()} events; {sizes})"
