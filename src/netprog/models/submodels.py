"""A model's genes alone and its covariates alone, so that a cohort that lacks either can judge the other."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import pandas as pd
from sklearn.base import clone

from netprog.core.cohorts import stratified
from netprog.core.errors import NetprogError
from netprog.core.storable import storable
from netprog.core.study import CLINICAL, Study
from netprog.models.cohort_scales import on_one_scale
from netprog.models.coverage import Covariation, learn_covariation
from netprog.models.heads import Linear, cox_head
from netprog.models.predictor import Predictor, thirds

GENES = "genes"


class Fitted(Protocol):
    predictor_: Predictor
    signature_: pd.DataFrame
    columns_: pd.MultiIndex


@storable
@dataclass(frozen=True, eq=False)
class Submodel:
    predictor: Predictor
    covariation: dict[str, Covariation] | None = None  # where it is not the whole model's


def fit_submodels(estimator: Fitted, study: Study) -> dict[str, Submodel]:
    """The covariates get a fit of their own. So do the genes, unless the model is a sum that they can be taken from."""
    predictor, submodels = estimator.predictor_, {}
    used = predictor.inputs.columns.unique(0)
    if CLINICAL not in used or len(used) == 1:
        return {}
    study = on_one_scale(study)
    fitted_on, clinical = study.X.columns.isin(estimator.columns_), study.X.columns.get_level_values(0) == CLINICAL
    for name, columns in ((GENES, fitted_on & ~clinical), (CLINICAL, fitted_on & clinical)):
        if name == GENES and isinstance(predictor.head, Linear):
            submodels[name] = Submodel(_genes_of(estimator, predictor.head, study))
            continue
        with suppress(NetprogError):  # the method cannot do without the other half
            alone = clone(estimator).fit(study.X.loc[:, columns], study.y).predictor_
            submodels[name] = Submodel(alone, learn_covariation(alone, study.X))
    return submodels


def _genes_of(estimator: Fitted, head: Linear, study: Study) -> Predictor:
    """The model's own weights on the genes, with a baseline hazard and cut-offs for them alone."""
    predictor = estimator.predictor_
    clinical = np.asarray(predictor.inputs.columns.get_level_values(0) == CLINICAL)
    held_out = getattr(estimator, "held_out_risks_", pd.Series())
    risks = held_out.to_numpy() if held_out.index.equals(study.X.index) else predictor.risk(study.X)
    risks = risks - predictor.inputs.take(clinical)(study.X) @ head.weights[clinical]
    own_head = cox_head(head.weights[~clinical], stratified(study.y, study.X.index), risks)
    return replace(predictor, inputs=predictor.inputs.take(~clinical), head=own_head, cutoffs=thirds(risks))
