"""Making sure that a model gets values that were prepared as its training values were."""

from dataclasses import replace

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError, examples
from netprog.core.features import DERIVED, layer_of, layers_of
from netprog.core.study import CLINICAL, LOGGED, PER_MILLION, Preparation, Study
from netprog.models.harmonise import OtherScaleError

_FIX = "or set `prediction.harmonise` (--harmonise) for a cohort"
_TELLING_PATIENTS = 5
# Format 1 took these as they were, and scaled every list of counts per million of itself.
TAKEN_AS_LOG_IN_FORMAT_1 = ("log_counts", "fractions")


def on_the_same_genes(study: Study, trained: Preparation | None, inputs: pd.MultiIndex) -> Study:
    """Summaries such as the number of mutations must be over the genes that training had, and no others."""
    X = study.X
    if trained and trained.genes:
        X = X.loc[:, X.columns.isin(trained.genes, level=1) | (X.columns.get_level_values(0) == CLINICAL)]
    if study.preparation and study.preparation.targeted:
        # Otherwise a gene that no list of variants names would be wild type.
        mutations = inputs[(inputs.get_level_values(0) == "mutation") & ~inputs.isin(DERIVED)]
        X = X.reindex(columns=X.columns.append(mutations.difference(X.columns)))
    return replace(study, X=X)


def prepared_alike(study: Study, trained: Preparation | None, mrna_scale: str | None, reference: pd.DataFrame) -> Study:
    """Refuses what is known to differ. Values that came as logs are left to the check of their means."""
    if study.preparation is None or "mrna" not in reference.index.unique(0):
        return study
    done = study.preparation.mrna
    if trained is not None:
        if {trained.mrna, done} == {LOGGED, PER_MILLION}:
            raise OtherScaleError(
                f"The model was trained on {trained.mrna} and {study.name} became {done}, since only a long list of "
                f"genes is scaled per million: give as many genes as training had, {_FIX}."
            )
    elif mrna_scale == "log" and study.mrna_scale in TAKEN_AS_LOG_IN_FORMAT_1:
        raise OtherScaleError(
            f"This model of format 1 took its values as they were, and those of {study.name} became {done}: load it "
            "with mrna_scale='log' to take them as they are too."
        )
    elif mrna_scale == "counts" and str(study.mrna_scale).endswith("counts") and done == LOGGED:
        return _per_million_of_itself(study, reference.loc["mrna"])
    return study


def _per_million_of_itself(study: Study, reference: pd.DataFrame) -> Study:
    """As format 1 prepared a short list of counts. That is right only if training had the same list."""
    counts = np.exp2(study.X["mrna"].astype(float)) - 1
    values = np.log2(counts.div(counts.sum(axis=1, min_count=1), axis=0) * 1e6 + 1).astype(np.float32)
    shift = (values.mean() - reference["mean"]).median()
    if not abs(shift) < 0.1 + 0.5 / np.sqrt(len(values)):
        raise OtherScaleError(
            f"This model of format 1 was trained on counts per million of a list of genes that it does not record, and "
            f"the {values.shape[1]} genes of {study.name} do not seem to be that list: give the whole matrix, {_FIX}."
        )
    X = study.X.copy()
    X["mrna"] = values
    return replace(study, X=X)


def require_known_mutations(study: Study, inputs: pd.MultiIndex, trained: pd.MultiIndex | None) -> None:
    """An absent gene is taken as wild type, so ids of another kind would make every patient so."""
    if "mutation" not in layers_of(study.X) or "mutation" not in inputs.unique(0):
        return
    genes = layer_of(study.X, "mutation").columns
    known = (inputs if trained is None else trained).unique(1)
    # A few patients may well have none of the model's genes mutated.
    telling = len(study.X) >= _TELLING_PATIENTS and trained is not None
    if not genes.isin(known).any() and (telling or genes.str.fullmatch(r"ENS\w+(\.\d+)?|\d+").all()):
        raise NetprogError(
            f"None of the mutated genes of {study.name} ({examples(genes)}) is a gene of the training study: name "
            "them as it did, or leave the mutations out."
        )
