"""How much of a model's score can be had from some of its features, told from aggregates of the training values."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from sklearn.utils.extmath import randomized_svd

from netprog.core.storable import storable
from netprog.core.study import CLINICAL
from netprog.models.heads import Linear
from netprog.models.predictor import Predictor

LEAST_COVERAGE = 0.8
_MOST_PATIENTS = 600
_MOST_FACTORS, _PATIENTS_PER_FACTOR = 10, 10  # so few that no patient's values can be rebuilt from them


@storable
@dataclass(frozen=True, eq=False)
class Covariation:
    """One layer's features as a multiple of the layer's score, a few shared factors, and noise of their own."""

    weights: np.ndarray
    with_score: np.ndarray
    factors: np.ndarray
    noise: np.ndarray

    @classmethod
    def learn(cls, values: np.ndarray, weights: np.ndarray) -> Self:
        values = (values - values.mean(axis=0)) / np.float32(np.sqrt(len(values)))
        score = values @ weights.astype(values.dtype)
        score /= np.linalg.norm(score) or 1
        with_score = score @ values
        values -= np.outer(score, with_score)
        rank = int(np.clip(len(values) // _PATIENTS_PER_FACTOR, 1, min(_MOST_FACTORS, len(weights))))
        _, strength, axes = randomized_svd(values, rank, n_iter=1, random_state=0)
        factors = strength[:, None] * axes
        noise = np.maximum(np.einsum("ij,ij->j", values, values) - (factors**2).sum(axis=0), 0)
        return cls(weights.astype(np.float32), with_score, factors.astype(np.float16), noise)

    def coverage(self, measured: np.ndarray) -> float:
        """The correlation, in training, of the score from the measured features with the score from all."""
        if not self.weights[~measured].any():
            return 1.0
        shared, variance = self._part_of_score(measured)
        return float(shared / np.sqrt(variance)) if shared else 0.0

    def slope(self, measured: np.ndarray) -> np.ndarray:
        """For each patient: that of the score from all features on the score from their measured ones, in training."""
        shared, variance = self._part_of_score(measured)
        return np.asarray((self.weights @ self.with_score) * shared / np.maximum(variance, 1e-30))

    def _part_of_score(self, measured: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The measured features' score: its covariance with the standardised full score, and its variance."""
        kept = self.weights * measured.astype(float)
        shared = kept @ self.with_score
        own_noise, all_noise = kept**2 @ self.noise, self.weights**2 @ self.noise
        # Over all features the noise cancels, since the score was taken out before.
        noise = own_noise * np.maximum(1 - own_noise / (all_noise or 1), 0)
        return shared, shared**2 + np.sum((kept @ self.factors.T.astype(float)) ** 2, axis=-1) + noise


def learn_covariation(predictor: Predictor, X: pd.DataFrame) -> dict[str, Covariation]:
    """For each omics layer that the predictor reads."""
    values = predictor.inputs(X.iloc[:: math.ceil(len(X) / _MOST_PATIENTS)])
    head, layers = predictor.head, predictor.inputs.columns.get_level_values(0)
    weights = head.weights if isinstance(head, Linear) else _imitate(values, head.risk(values))
    return {
        layer: Covariation.learn(np.compress(layers == layer, values, axis=1), weights[layers == layer])
        for layer in layers.unique()
        if layer != CLINICAL
    }


def _imitate(values: np.ndarray, risk: np.ndarray) -> np.ndarray:
    """Ridge weights that stand in for a forest or a network."""
    centred = values - values.mean(axis=0)
    kernel = (centred @ centred.T).astype(float)
    penalty = (kernel.diagonal().mean() or 1) * np.eye(len(kernel))
    return np.asarray(np.linalg.solve(kernel + penalty, risk - risk.mean()) @ centred)
