"""What other cohorts say about each gene."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from netprog.core.storable import storable
from netprog.models.training_patients import Sketches


@storable
@dataclass(frozen=True, eq=False, repr=False)
class Prior:
    """Gene weights from other cohorts, as `learn_prior` makes them. It holds no patient's id or values.

    Parameters
    ----------
    weights : pandas.Series
        By gene; positive where high expression went with a worse outcome.
    studies : list of str
        The names of the cohorts that it was learnt from.
    barred : numpy.ndarray
        Hashes of those cohorts' patients' values, by which to refuse them later.
    sketches : list of Sketches
        To know them on another scale too.

    Examples
    --------
    >>> netprog.learn_prior([other_study])
    Prior(240 genes from simulated)
    """

    weights: pd.Series
    studies: list[str]
    barred: np.ndarray
    sketches: list[Sketches] = field(default_factory=list)

    def __sklearn_clone__(self) -> Self:
        return self

    def __repr__(self) -> str:
        return f"Prior({len(self.weights)} genes from {', '.join(self.studies)})"
