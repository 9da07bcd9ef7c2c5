"""What a patient's risk is made of."""

import numpy as np
import pandas as pd

from netprog.core.features import aligned
from netprog.models.heads import Linear
from netprog.models.predictor import Predictor

_DRIVERS = 5


def explain(predictor: Predictor, X: pd.DataFrame) -> pd.DataFrame:
    """The share of features measured and, for a Cox model, each layer's and the largest features' part in the risk."""
    columns = predictor.inputs.columns
    table = pd.DataFrame({"measured": (~np.isnan(aligned(X, columns))).mean(axis=1)})
    if isinstance(predictor.head, Linear):
        parts = predictor.inputs(X) * predictor.head.weights
        for layer in columns.unique(0):
            table[f"part_{layer}"] = parts @ (columns.get_level_values(0) == layer)
        table["drivers"] = [
            "; ".join(f"{columns[at][1]} ({columns[at][0]}) {row[at]:+.3f}" for at in np.argsort(-abs(row))[:_DRIVERS])
            for row in parts
        ]
    return table
