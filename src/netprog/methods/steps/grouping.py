"""Grouping patients by their expression."""

import warnings

import numpy as np
import sklearn
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.extmath import randomized_svd

from netprog.core.arrays import z_scores
from netprog.core.parallel import one_blas_thread


def cluster(points: np.ndarray, count: int, seed: int) -> np.ndarray:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # fewer distinct points than clusters
        return np.asarray(sklearn.cluster.KMeans(count, n_init=5, random_state=seed).fit_predict(points))


def group_patients(values: np.ndarray, max_groups: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """k-means on two principal components, with k by silhouette. Returns the groups and the components."""
    with one_blas_thread():
        axes, spread, _ = randomized_svd(z_scores(values), 2, n_iter=4, random_state=seed)
    points = np.zeros((len(values), 2))
    points[:, : len(spread)] = axes * spread
    options = [cluster(points, count, seed) for count in range(2, min(max_groups, len(values) - 1) + 1)]

    def merit(groups: np.ndarray) -> float:
        judged = min(len(points), 2000)
        return float(sklearn.metrics.silhouette_score(points, groups, sample_size=judged, random_state=seed))

    return max((groups for groups in options if groups.any()), key=merit, default=np.zeros(len(values), int)), points
