"""A model made ready for later patients of another platform."""

from dataclasses import replace

import numpy as np

from netprog.core.outcome import has_times
from netprog.core.study import Preparation, Study
from netprog.models.model import Model
from netprog.models.prediction import endpoint_mismatch
from netprog.models.training_patients import Sketches, prints_of
from netprog.validation.added_value import LEAST_EVENTS_TO_FIT
from netprog.validation.scores import COMBINED, Scores


def adapt(model: Model, study: Study, scores: Scores) -> tuple[Model, str] | None:
    """With the cohort's means and sds and, given enough events, its baseline risk; and what to say of that."""
    whole = COMBINED if model.covariates else next(iter(scores.parts))
    if whole not in scores.admitted or (platform := scores.admitted[whole].platform) is None:
        return None
    kept = model.preparation and model.preparation.genes
    preparation = replace(study.preparation or Preparation(), genes=kept or None)
    adapted = replace(model, platform=platform, mrna_scale=study.mrna_scale, preparation=preparation)
    known = ~np.isnan(study.y["time"]) & ~scores.in_training & ~np.isnan(scores.parts[whole].risk)
    y = study.y[known]
    if y["event"].sum() < LEAST_EVENTS_TO_FIT or not has_times(y) or endpoint_mismatch(model.endpoint, study.endpoint):
        return adapted, "The adapted model keeps the training study's baseline risk."
    submodels = {
        name: replace(own, predictor=own.predictor.recalibrated(y, scores.parts[name].risk[known]))
        for name, own in model.submodels.items()
        if name in scores.parts
    }
    predictor = model.predictor.recalibrated(y, scores.parts[whole].risk[known])
    # These patients' outcomes are now in the model, so they can no longer validate it.
    trained_on = np.union1d(model.trained_on, prints_of(study.X[known]))
    adapted = replace(
        adapted,
        predictor=predictor,
        submodels=submodels,
        trained_on=trained_on,
        sketches=[*model.sketches, Sketches.of(study.X[known])],
    )
    return adapted, "The adapted model is recalibrated to this cohort; the figures here are from before that."
