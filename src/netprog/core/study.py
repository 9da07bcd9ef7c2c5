"""A study as it was read, and as it is analysed."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self, get_args

import numpy as np
import pandas as pd

from netprog.core.gene_names import GeneNames
from netprog.core.network import Network
from netprog.core.storable import storable

Layer = Literal["mrna", "cna", "methylation", "mutation"]
OMICS: tuple[Layer, ...] = get_args(Layer)
CLINICAL = "clinical"
AS_GIVEN, LOGGED, PER_MILLION = "used as they are", "log2(value + 1)", "log2(value per million + 1)"


@storable
@dataclass(frozen=True)
class Preparation:
    """What was done to a study's values that another study's must match."""

    mrna: str | None = None  # AS_GIVEN, LOGGED or PER_MILLION
    genes: list[str] | None = None  # those that `features.genes` kept
    targeted: bool = False  # mutations come from gene panels, so a gene that is absent was not measured


@storable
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
    sample_types: dict[str, str] = field(default_factory=dict)  # by id key, where a table states one
    targeted: bool = False


@storable
@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """A cohort ready for the estimators.

    Parameters
    ----------
    name : str
        What messages and reports call it.
    X : pandas.DataFrame
        Patients x (layer, feature), NaN where not measured.
    y : numpy.ndarray
        Event and time in days. Times are NaN only in a study read for prediction, where outcomes are optional.
    network : Network, optional
        The reference folder's gene network.
    endpoint : str, optional
        What the event is, such as "OS"; "label" for good and poor labels without times.
    mrna_scale : str, optional
        The scale on which the mRNA came.
    gene_names : GeneNames
        The table by which its genes were named.
    intake : pandas.DataFrame
        What was dropped, renamed or decided while reading.
    simulated : bool
        Whether the patients are made up.
    preparation : Preparation, optional
        What was done to its values; None in a study of format 1, which did not record that.

    Examples
    --------
    >>> study.X["mrna"].shape
    (90, 240)
    >>> len(study.rows(study.y["time"] > 0).X)
    90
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
    preparation: Preparation | None = field(default_factory=Preparation)

    def rows(self, kept: np.ndarray) -> Self:
        """The study of these patients, given as positions or as a mask."""
        return replace(self, X=self.X.iloc[kept], y=self.y[kept])

    def __repr__(self) -> str:
        layers = self.X.columns.get_level_values(0).value_counts(sort=False)
        sizes = ", ".join(f"{count} {layer}" for layer, count in layers.items())
        return f"Study({self.name!r}: {len(self.X)} patients, {self.y['event'].sum()} events; {sizes})"
