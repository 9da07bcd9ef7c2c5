"""The table of a linear model's features."""

import numpy as np
import pandas as pd

from netprog.core.arrays import z_scores
from netprog.core.features import aligned, columns_of
from netprog.models.predictor import Inputs
from netprog.stats.cox import PartialLikelihood


def direction(effect: np.ndarray) -> np.ndarray:
    """ "up" where a higher value goes with a worse outcome."""
    return np.where(effect > 0, "up", "down")


def cox_signature(inputs: Inputs, coefficients: np.ndarray) -> pd.DataFrame:
    """The risk is the sum of coefficient x (value - mean) / sd, with that z-score held within +/- clip."""
    return inputs.columns.to_frame(index=False, name=["layer", "gene"])[["gene", "layer"]].assign(
        score=np.abs(coefficients), coefficient=coefficients,
        mean=inputs.center, sd=inputs.scale, clip=inputs.clip,
    )  # fmt: skip


def with_directions(signature: pd.DataFrame, X: pd.DataFrame, y: np.ndarray) -> pd.DataFrame:
    return directed(signature, z_scores(aligned(X, columns_of(signature))), y)


def directed(signature: pd.DataFrame, scores: np.ndarray, y: np.ndarray) -> pd.DataFrame:
    """Each feature's direction on its own. Beside the other features, its coefficient may have the opposite sign."""
    table = signature.copy()
    table.insert(3, "direction", direction(PartialLikelihood(y, np.zeros(len(y))).gradient @ scores))
    return table
