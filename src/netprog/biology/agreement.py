"""What a model borrowed, and whether other cohorts agree with a signature's genes."""

import numpy as np
import pandas as pd

from netprog.models.borrowing.columns import OTHERS, SAME
from netprog.models.trained import Trained

LEFT_OUT = "left out"
_BORROWED = ["cohort", "role", "cancer", "patients", "events", "source", "accession", "credit", "terms", "reason"]
AGREEMENT = ["same_cancer_agree", "same_cancer_cohorts", "others_agree", "other_cohorts"]


def borrowed_cohorts(model: Trained | None) -> pd.DataFrame:
    """A row for each of the atlas's cohorts, with its role in the model."""
    if model is None or model.borrowed is None:
        return pd.DataFrame(columns=_BORROWED)
    atlas = model.borrowed
    used = atlas.cohorts.assign(role=np.where(atlas.of_same_cancer(model.cancer), SAME, OTHERS))
    unused = pd.DataFrame({"cohort": list(atlas.left_out), "role": LEFT_OUT, "reason": list(atlas.left_out.values())})
    table = pd.concat([used.sort_values("role", ascending=False, kind="stable"), unused], ignore_index=True)
    return table[_BORROWED].astype({"patients": "Int64", "events": "Int64"})


def agreement(model: Trained | None, signatures: pd.DataFrame) -> pd.DataFrame:
    """For each mRNA gene: how many borrowed cohorts measured it, and how many have this study's direction."""
    genes = signatures.loc[signatures["layer"] == "mrna", ["method", "gene", "direction"]]
    if model is None or model.borrowed is None or not model.borrowed.names:
        return genes[:0].reindex(columns=[*genes, *AGREEMENT])
    rows, same = model.borrowed.rows_of(pd.Index(genes["gene"])), model.borrowed.of_same_cancer(model.cancer)
    own_direction = np.where(genes["direction"] == "up", 1, -1) * (rows >= 0)
    votes = np.sign(model.borrowed.weights[rows]) * own_direction[:, None]
    counts = [voted[:, group].sum(axis=1) for group in (same, ~same) for voted in (votes > 0, votes != 0)]
    return genes.assign(**dict(zip(AGREEMENT, counts)))
