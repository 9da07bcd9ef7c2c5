"""What NetworkCox takes from other cohorts."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from netprog.core.errors import NetprogError
from netprog.core.study import Study
from netprog.models.atlas.atlas import Atlas, load_atlas
from netprog.models.borrowing.columns import LEAST_GENES, UNIT, cancer_code
from netprog.models.borrowing.guides import PRIOR
from netprog.models.prior import Prior

# Of what a column would weigh if it were the very same as one of the prior's cohorts. One of the same name needs
# less, since the prior may have had only a few of its genes.
_SHARE_IN_PRIOR, _SHARE_IF_NAMED = 0.3, 0.02


def opened(atlas: object) -> Atlas | None:
    if atlas is None or isinstance(atlas, Atlas):
        return atlas
    if not isinstance(atlas, str | Path):
        raise NetprogError(f'`atlas` cannot be {atlas!r}: give "shipped", an Atlas, its file, or None.')
    return load_atlas(atlas)


def beside_prior(atlas: Atlas, prior: Prior | None) -> Atlas:
    """Less the cohorts that the prior has too, so that each counts once.

    A prior is a sum of like-sized columns, so a regression on the atlas's finds them under any name.
    """
    if prior is None:
        return atlas
    rows = atlas.rows_of(prior.weights.index)
    columns, total = atlas.weights[rows[rows >= 0]] / UNIT, prior.weights.to_numpy()[rows >= 0]
    checkable = np.count_nonzero(columns, axis=0) >= LEAST_GENES
    shares = np.linalg.lstsq(columns[:, checkable], total)[0] * np.sqrt(len(prior.studies))
    names = np.array(atlas.names, str)[checkable]
    is_named = np.isin(names, [cancer_code(name) for name in prior.studies])
    twice = names[shares > np.where(is_named, _SHARE_IF_NAMED, _SHARE_IN_PRIOR)]
    return atlas.less(dict.fromkeys(twice, "it is in the prior"))


def borrowed_weights(
    atlas: Atlas | None, cancer: str | None, prior: Prior | None, genes: pd.Index
) -> dict[str, np.ndarray]:
    """For each guide, a weight for each of these genes."""
    borrowed = {} if atlas is None else atlas.sums(cancer, genes)
    if prior is not None:
        borrowed[PRIOR] = prior.weights.reindex(genes, fill_value=0).to_numpy()
        if not borrowed[PRIOR].any():
            raise NetprogError("The prior shares no gene with this study: use the same gene names or remove `prior`.")
    return borrowed


def blind_to(method: BaseEstimator, study: Study) -> BaseEstimator:
    """A copy whose atlases, at any depth, lack the study's cohorts, so that no fold borrows from the one held out."""
    given = {name: opened(atlas) for name, atlas in method.get_params().items() if name.split("__")[-1] == "atlas"}
    blinded = {name: atlas.without(study) for name, atlas in given.items() if atlas is not None}
    return clone(method).set_params(**blinded) if blinded else method
