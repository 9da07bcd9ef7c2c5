"""The hybrid dynamic tree cut (Langfelder, Zhang and Horvath, Bioinformatics 2008)."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

_CORE_SCATTER = 0.82  # the original's deepSplit = 2
_GAP = (1 - _CORE_SCATTER) * 3 / 4


@dataclass
class _Branch:
    members: list[int] | None  # in order of joining; None once the branch holds two clusters
    size: int


def dynamic_tree_cut(distance: np.ndarray, min_size: int) -> np.ndarray:
    """Cluster numbers from 1, by average linkage; 0 for objects in no cluster."""
    merges = linkage(squareform(distance, checks=False), "average")
    floor = merges[max(round(0.05 * len(merges)), 1) - 1, 2]
    cut = floor + 0.99 * (merges[-1, 2] - floor)

    def stands_alone(branch: _Branch, height: float) -> bool:
        """Large enough, with a tight core, and well apart from what it joins."""
        if branch.members is None:
            return True
        if branch.size < max(min_size, 2) or height < floor:
            return False
        base = min_size / 2 + 1
        core = branch.members[: int(base + np.sqrt(branch.size - base)) if base < branch.size else None]
        scatter = distance[np.ix_(core, core)].sum() / (len(core) * (len(core) - 1))
        return bool(scatter <= floor + _CORE_SCATTER * (cut - floor) and height - scatter >= _GAP * (cut - floor))

    branches = {leaf: _Branch([leaf], 1) for leaf in range(len(distance))}
    clusters: list[list[int]] = []
    for number, (first, second, height, size) in enumerate(merges[merges[:, 2] <= cut], start=len(distance)):
        small, large = sorted((branches.pop(int(first)), branches.pop(int(second))), key=lambda branch: branch.size)
        if stands_alone(small, height) and stands_alone(large, height):
            clusters += [branch.members for branch in (small, large) if branch.members]
            branches[number] = _Branch(None, int(size))
            continue
        absorbed, host = (large, small) if stands_alone(small, height) else (small, large)
        if host.members is not None:
            host.members += absorbed.members or []
        branches[number] = _Branch(host.members, int(size))
    clusters += [branch.members for branch in branches.values() if branch.members and stands_alone(branch, cut)]

    labels = np.zeros(len(distance), int)
    for label, members in enumerate(sorted(clusters, key=len, reverse=True), start=1):
        labels[members] = label
    return _adopt_strays(distance, labels, cut) if clusters else labels


def _adopt_strays(distance: np.ndarray, labels: np.ndarray, cut: float) -> np.ndarray:
    """Each object left over joins the cluster nearest on average, if it is near enough."""
    members = (labels[:, None] == np.arange(1, labels.max() + 1)).astype(distance.dtype)
    totals, sizes = distance @ members, members.sum(axis=0)
    diameter = (totals * members).max(axis=0) / (sizes - 1)
    nearest = (totals / sizes).argmin(axis=1)
    near = (totals / sizes).min(axis=1) < np.maximum(diameter[nearest], cut)
    return np.where((labels == 0) & near, nearest + 1, labels)
