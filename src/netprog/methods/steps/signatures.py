"""The table of a linear model's features."""

import numpy as np
import pandas as pd

from netprog.models.predictor import Inputs


def direction(effect: np.ndarray) -> np.ndarray:
    """ "up" where a higher value goes with a worse outcome."""
    return np.where(effect > 0, "up", "down")


def cox_signature(inputs: Inputs, coefficients: np.ndarray) -> pd.DataFrame:
    """The risk is the sum of coefficient x (value - mean) / sd, with that z-score held within +/- clip."""
    return inputs.columns.to_frame(index=False, name=["layer", "gene"])[["gene", "layer"]].assign(
        score=np.abs(coefficients), direction=direction(coefficients), coefficient=coefficients,
        mean=inputs.center, sd=inputs.scale, clip=inputs.clip,
    )  # fmt: skip
