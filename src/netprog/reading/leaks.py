"""What would flatter a model: the outcome among the features, and one patient twice."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from netprog.core.gene_names import GeneNames
from netprog.core.ids import slug
from netprog.reading.assemble import LayerView
from netprog.reading.column_names import NAMED_AS_CLINICAL, is_clinical
from netprog.reading.intake import CHECK, Intake
from netprog.reading.options import IntakeOptions
from netprog.reading.synonyms import COVARIATES
from netprog.stats.duplicates import find_lookalikes, profiles
from netprog.stats.restating import restating

_GENE_LIKE = r"[A-Z]{2}[A-Z0-9@.|_-]*|[A-Z]\d.*|\d.*|hsa.*"


def without_clinical_rows(
    matrix: pd.DataFrame, names: GeneNames, options: IntakeOptions, beside_outcomes: bool, source: str, intake: Intake
) -> pd.DataFrame:
    """Less the features whose names give them away. In a table that holds the outcomes too, less all but genes."""
    features = matrix.index
    named = {slug(name) for name in (options.time_column, options.event_column, *(options.covariates or [])) if name}
    # No clinical name has a digit, which spares most genes the closer look.
    suspects = features if beside_outcomes else features[~features.str.contains(r"\d")]
    dropped = [
        name
        for name in suspects.tolist()
        if (beside_outcomes and slug(name) in named) or (not names.knows(name) and is_clinical(name))
    ]
    intake.note(source, "feature", dropped, "dropped", NAMED_AS_CLINICAL)
    if beside_outcomes or dropped:
        odd = [name for name in features[~features.str.fullmatch(_GENE_LIKE)] if len(name) < 2 or not names.knows(name)]
        if len(odd) < len(features) / 2:
            intake.note(
                source, "feature", [name for name in odd if name not in dropped], "dropped", "its name is not a gene's"
            )
            dropped += odd
    return matrix.drop(index=dropped) if dropped else matrix


def drop_restated_outcome(block: LayerView, outcomes: pd.DataFrame, intake: Intake) -> None:
    """`outcomes` has each patient's event and time, where they are known."""
    time = outcomes["time"].to_numpy()
    patients = block.measured[~np.isnan(time[block.measured])]
    if len(patients):
        found = restating(block.values, patients, outcomes["event"].to_numpy()[patients] == 1, time[patients])
        # Stage may well tell all in a small cohort.
        found = found[~block.features[found].isin(COVARIATES)]
        block.drop(found, "it restates the time or the status", intake)


def find_repeats(block: LayerView, layer: str, records: pd.DataFrame, drop: bool, intake: Intake) -> np.ndarray:
    """Which patients to drop: all but the first id of each who is there more than once.

    `records` has the outcomes and covariates.
    """
    dropped = np.zeros(len(records), bool)
    if layer == "mutation":  # many tumours have the same few
        return dropped
    records, source = records.iloc[block.measured], block.source
    patients, scores = records.index, profiles(block.values, block.measured)
    # Quiet genomes have nearly the same copy number and methylation.
    same, suspect = find_lookalikes(scores, _record_numbers(records), needs_record=layer != "mrna")
    same = np.r_[same, suspect[_may_be_one(records, suspect)]]

    links = sparse.coo_array((np.ones(len(same)), tuple(same.T)), shape=(len(patients),) * 2)
    _, person = connected_components(links, directed=False)
    first = pd.Series(patients).groupby(person).transform("min")
    repeats = np.c_[range(len(patients)), patients.get_indexer(first)][first != patients]
    for (repeat, kept), agree in zip(repeats, _may_be_one(records, repeats)):
        reason = "the same profile as another patient" + ("" if agree else ", but another clinical record: a mix-up?")
        intake.note(source, "patient", [f"{patients[repeat]} = {patients[kept]}"], "dropped" if drop else CHECK, reason)
    alike = {" ~ ".join(sorted(patients[pair])) for pair in suspect if person[pair[0]] != person[pair[1]]}
    intake.note(source, "patient", sorted(alike), CHECK, "very alike, but kept as two because their records differ")
    dropped[block.measured[repeats[:, 0]]] = drop
    return dropped


def _record_numbers(records: pd.DataFrame) -> np.ndarray:
    """Equal for patients with the same outcome and covariates. One without an outcome equals nobody."""
    own = np.where(records["time"].isna(), np.arange(len(records)), -1)
    compared = records[["event", "time"]].fillna(0).assign(own=own).join(records.iloc[:, 2:].dropna(axis=1))
    return np.asarray(compared.groupby(list(compared)).ngroup())


def _may_be_one(records: pd.DataFrame, pairs: np.ndarray) -> np.ndarray:
    """Whether nothing that is known of both contradicts it. Times and ages may have been noted on different days."""
    first, second = (records.to_numpy(float)[pairs[:, side]] for side in (0, 1))
    return np.asarray((np.isclose(first, second, rtol=0.05) | np.isnan(first + second)).all(axis=1))
