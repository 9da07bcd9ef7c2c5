"""What other cohorts say about each gene."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from netprog.core.storable import storable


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
        Hashes by which to refuse those cohorts' patients later.

    Examples
    --------
    >>> netprog.learn_prior([other_study])
    Prior(240 genes from simulated)
    """

    weights: pd.Series
    studies: list[str]
    barred: np.ndarray

    def __sklearn_clone__(self) -> Self:
        return self

    def __repr__(self) -> str:
        return f"Prior({len(self.weights)} genes from {', '.join(self.studies)})"
