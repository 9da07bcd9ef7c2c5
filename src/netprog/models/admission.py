"""Checking a new study against a model's training study, and putting its values as the model takes them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netprog.core.cohorts import cohorts_of, own_ids
from netprog.core.errors import NetprogError, examples
from netprog.core.features import layers_of
from netprog.core.gene_names import GeneNames
from netprog.core.study import CLINICAL, Study
from netprog.models.borrowing.overlap import id_stems
from netprog.models.cohort_scales import on_one_scale
from netprog.models.covariates import checked_covariates, lacking_covariates
from netprog.models.coverage import LEAST_COVERAGE
from netprog.models.harmonise import OtherScaleError, in_one_unit, learn_platform, levelled_study, moved, require_scale
from netprog.models.missing_genes import making_up
from netprog.models.predictor import Inputs, Predictor
from netprog.models.preparation import on_the_same_genes, prepared_alike, require_known_mutations
from netprog.models.trained import Trained
from netprog.models.training_patients import recognise
from netprog.reading.genes import current_symbols
from netprog.reading.intake import Intake

_UNCALIBRATED = (
    "These values seem to be from another platform than training's, which moves all risks alike. So the risks rank the "
    "patients, and there are no groups or survival: for those, score a reference batch with --harmonise."
)
_SAME_SOURCE = (
    "The ids are from the same source as the training patients'. None was recognised, but another platform can hide "
    "them: if they are the same patients, this is no validation."
)


@dataclass(frozen=True, eq=False)
class Admitted:
    study: Study  # on the model's scale
    predictor: Predictor  # the model's, making up for missing genes
    in_training: np.ndarray
    coverage: dict[str, float]  # by layer
    platform: pd.DataFrame | None  # the study's own means and sds, if it was harmonised
    notes: list[str]
    lenders: list[str]  # the borrowed cohorts that have any of these patients
    calibrated: bool = True  # whether the model's cut-offs and baseline hazard hold for them


def admit(model: Trained, study: Study, harmonise: bool, or_harmonise: bool = False) -> Admitted:
    """`or_harmonise` does so only if the values are on another scale, which is otherwise refused."""
    inputs = model.predictor.inputs
    study = replace(study, X=renamed(study.X, model.gene_names))
    in_training, lenders = recognise_training_patients(model, study.X), model.lenders(study)
    if cohorts_of(study.X.index) is not None:  # pooling them was the request to harmonise
        study, harmonise = on_one_scale(study), True
    require_known_mutations(study, inputs.columns, model.features)
    study = on_the_same_genes(study, model.preparation, inputs.columns)
    unmeasured = model.predictor.unmeasured(study.X)
    coverage = _require_coverage(model, study, unmeasured)
    X, notes = checked_covariates(_without(study.X, inputs.columns[unmeasured]), inputs, model.features)
    notes += _what_is_lacking(inputs, unmeasured, X, coverage)
    predictor, made_up = making_up(model, X)
    study, notes = replace(study, X=X), notes + made_up
    admitted = Admitted(study, predictor, in_training, coverage, None, notes, lenders)
    is_panel = inputs.relative and "zscore" not in (model.mrna_scale, study.mrna_scale)
    if is_panel:
        study = levelled_study(study, model.reference if model.platform is None else model.platform)
    if not harmonise:
        try:
            return replace(admitted, study=_as_it_is(model, study))
        except OtherScaleError:
            if is_panel and not or_harmonise:
                return replace(admitted, study=study, notes=[*notes, _UNCALIBRATED], calibrated=False)
            if not or_harmonise:
                raise
    platform = learn_platform(study, model.reference)
    how = "each gene was given the training study's mean and standard deviation"
    if is_panel:
        platform, how = in_one_unit(platform, model.reference), "all risks were moved alike, which keeps their order"
    if layers := " and ".join(platform.index.unique(0)):
        notes.insert(0, f"Harmonised {layers}: {how}.")
    if not in_training.any() and id_stems(own_ids(X.index)) & set(model.id_stems):
        notes.append(_SAME_SOURCE)
    harmonised = replace(study, X=moved(study.X, platform, model.reference))
    return replace(admitted, study=harmonised, platform=platform, notes=notes)


def _as_it_is(model: Trained, study: Study) -> Study:
    """For a study on the scale of training, or of the platform that the model was adapted to."""
    expected = model.reference if model.platform is None else model.platform
    study = prepared_alike(study, model.preparation, model.mrna_scale, expected)
    require_scale(study, expected, model.mrna_scale)
    return study if model.platform is None else replace(study, X=moved(study.X, model.platform, model.reference))


def renamed(X: pd.DataFrame, names: GeneNames) -> pd.DataFrame:
    """With its genes called as `names` calls them. A gene that has its current name already goes first."""
    given, layers = X.columns.get_level_values(1), X.columns.get_level_values(0)
    distinct = given[layers != CLINICAL].unique().tolist()
    symbols = current_symbols(distinct, names, "", Intake())
    changes = {
        name: symbol for name, symbol in zip(distinct, symbols) if symbol and symbol != name and names.knows(symbol)
    }
    if not changes:
        return X
    current = [
        name if layer == CLINICAL else changes.get(name, name) for layer, name in zip(layers.tolist(), given.tolist())
    ]
    columns = pd.MultiIndex.from_arrays([layers, current], names=X.columns.names)
    taken = (given != current) & (columns.isin(X.columns) | columns.duplicated())
    final = pd.MultiIndex.from_arrays([layers, np.where(taken, given, current)], names=X.columns.names)
    return X.set_axis(final, axis=1)


def recognise_training_patients(model: Trained, X: pd.DataFrame) -> np.ndarray:
    return recognise(X, model.trained_on, model.sketches)


def _without(X: pd.DataFrame, unmeasured: pd.MultiIndex) -> pd.DataFrame:
    """Genes that are only a constant, such as a platform's placeholder, are then taken at their training mean."""
    at = X.columns.get_indexer(unmeasured[~unmeasured.get_level_values(0).isin([CLINICAL, "mutation"])])
    return X.drop(columns=X.columns[at[at >= 0]]) if (at >= 0).any() else X


def _require_coverage(model: Trained, study: Study, unmeasured: np.ndarray) -> dict[str, float]:
    if model.covariation is None:
        model.predictor.check(study.X)
        return {}
    columns, coverage = model.predictor.inputs.columns, {}
    layers = model.predictor.must_cover(study.X)
    for layer in layers:
        own = columns.get_level_values(0) == layer
        if layer == CLINICAL:  # a model of covariates alone
            covered = float(not unmeasured.all())
        else:
            covered = coverage[layer] = model.covariation[layer].coverage(~unmeasured[own])
        # A later layer may be absent altogether, so a part of it is no reason to refuse.
        if layer == layers[0] and (covered < LEAST_COVERAGE or unmeasured[own].all()):
            lacking = columns[own & unmeasured].get_level_values(1)
            raise NetprogError(
                f"{study.name} lacks {len(lacking)} of the model's {own.sum()} {layer} features ({examples(lacking)}). "
                f"In training, the score from the others correlates {covered:.2f} with the full score, and the limit "
                f"is {LEAST_COVERAGE}: check the gene names, or train on the features that both studies have."
            )
    return coverage


def _what_is_lacking(inputs: Inputs, unmeasured: np.ndarray, X: pd.DataFrame, coverage: dict[str, float]) -> list[str]:
    layers, notes = inputs.columns.get_level_values(0), []
    absent = [layer for layer in layers.unique() if layer not in [CLINICAL, *layers_of(X)]]
    for layer, count in layers[unmeasured & ~layers.isin([CLINICAL, *absent])].value_counts().items():
        note = f"{count} of the model's {(layers == layer).sum()} {layer} features are missing"
        if layer in coverage:
            note += f"; in training, the score from the others correlates {coverage[layer]:.2f} with the full score"
        notes.append(f"{note}.")
    if lacking := absent + lacking_covariates(X, inputs):
        notes.append(f"Scored without {', '.join(lacking)}.")
    if notes:
        notes.append("What is missing was taken at its training mean.")
    return notes
