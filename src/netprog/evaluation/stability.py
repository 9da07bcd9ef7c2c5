"""How much the genes that a method chooses change with its training patients."""

from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd

from netprog.core.features import layer_of, layers_of, usable
from netprog.core.study import Study
from netprog.evaluation.fits import Results


def _candidates(study: Study) -> int:
    """The smallest pool that a method chooses from, which makes the overlap expected by chance the largest."""
    layer = layers_of(study.X)[0]
    genes = (block := layer_of(study.X, layer)).columns[usable(block, layer)]
    return (len(study.network.among(genes).genes) if study.network else 0) or len(genes)


def overlap(first: set[str], second: set[str], candidates: int) -> dict[str, float]:
    """`beyond_chance` is 0 for the overlap of random sets of these sizes, and 1 for equal sets."""
    shared, sizes = len(first & second), len(first) + len(second)
    expected = len(first) * len(second) / max(candidates, len(first | second), 1)
    room = sizes / 2 - expected
    return {
        "shared": shared,
        "jaccard": shared / max(sizes - shared, 1),
        "beyond_chance": (shared - expected) / room if room > 0 else 0,
    }


def stability(results: Results, study: Study) -> tuple[pd.DataFrame, pd.DataFrame]:
    """How often each gene was chosen, and the mean overlap between two folds' genes."""
    candidates = _candidates(study)
    chosen: dict[str, list[list[str]]] = {}
    for task, fit in results:
        chosen.setdefault(task.method, []).append(fit.genes)
    frequency, summary = [], []
    for method, lists in chosen.items():
        if counts := Counter(gene for genes in lists for gene in genes):
            frequency += [(method, gene, count / len(lists)) for gene, count in counts.most_common()]
            pairs = pd.DataFrame(overlap(a, b, candidates) for a, b in combinations(map(set, lists), 2))
            summary.append({"method": method, "genes": np.mean(list(map(len, lists))), **pairs.mean()})
    return (
        pd.DataFrame(frequency, columns=["method", "gene", "frequency"]),
        pd.DataFrame(summary, columns=["method", "genes", "shared", "jaccard", "beyond_chance"]),
    )
