"""The functions of the modelling stage."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd

from netprog.core.errors import Failure, NetprogError
from netprog.core.gene_names import GeneNames
from netprog.core.ids import slug
from netprog.core.network import Network
from netprog.core.study import Study
from netprog.methods.base import TwoClassMethod
from netprog.methods.comparators.published import PublishedSignature
from netprog.methods.network_cox.prior import learn_prior
from netprog.methods.registry import make_method
from netprog.models.explain import linear_weights, weightiest_pathways
from netprog.models.model import Model
from netprog.models.prior import Prior
from netprog.models.signature import SHIPPED, Signature, load_signature
from netprog.pipelines.steps import fallible, set_up
from netprog.reading import synonyms
from netprog.reading.judged import read_for_any
from netprog.reading.load import study_from
from netprog.reading.options import IntakeOptions
from netprog.storage.sources import Borrowing, PriorCohorts
from netprog.storage.validation_sources import CohortFiles


def make_prior(cohorts: PriorCohorts | Prior, names: GeneNames, network: Network, endpoint: str) -> Prior | list[None]:
    """An empty list stands for no prior, since Kedro does not store None."""
    if isinstance(cohorts, Prior):
        return cohorts
    if not cohorts:
        return []
    options = IntakeOptions.model_validate({"endpoint": endpoint, "covariates": []})
    try:
        return learn_prior((study_from(read(), names, options) for read in cohorts), network)
    except NetprogError as error:
        raise NetprogError(
            f"In the prior's cohorts, which take no `intake` setting but the endpoint: {error}"
        ) from None


def choose_atlas(given: Borrowing, study: Study, judges: CohortFiles) -> Borrowing:
    """Less the study's own cohorts, and those that will judge its models."""
    if (atlas := given["atlas"]) is None:
        return given
    atlas = atlas.without(study).checkable_by(study.X)
    endpoints = [str(study.endpoint)] * (study.endpoint in synonyms.ENDPOINTS) + list(synonyms.ENDPOINTS)
    for _, tables in judges if atlas.names else ():
        with suppress(NetprogError):  # the validation will say why it cannot be read
            atlas = atlas.without(read_for_any(tables, study.gene_names, IntakeOptions(covariates=[]), endpoints))
    return given | {"atlas": atlas}


def name_published(signatures: list[Signature], names: GeneNames) -> dict[str, Signature]:
    """Under the names by which `evaluation.methods` lists them."""
    return {slug(own.name): own.named_as(names) for own in [*map(load_signature, SHIPPED), *signatures]}


@fallible(outputs=2)
def fit_method(
    study: Study,
    name: str,
    gene_sets: pd.DataFrame,
    horizon_years: float,
    prior: Prior | list[None] | None = None,
    borrowing: Borrowing | None = None,
    published: dict[str, Signature] | None = None,
    **settings: object,
) -> tuple[pd.DataFrame, Model]:
    context = {"network": study.network, "horizon_years": horizon_years, "prior": prior or None, **(borrowing or {})}
    method = PublishedSignature(published[name]) if published else make_method(name, context | settings)
    model = Model.from_estimator(method.fit(study.X, study.y), study, horizon_years)
    return method.signature_, _with_pathways(replace(model, method=name), gene_sets)


@fallible(outputs=1)
def train_on_signature(
    study: Study, labels: pd.DataFrame, name: str, gene_sets: pd.DataFrame, signature: pd.DataFrame, **settings: object
) -> Model:
    """The last step of a method whose earlier steps have stages of their own."""
    method, cohort = set_up(TwoClassMethod, name, study, labels, settings)
    predictor = method.train(cohort, signature).for_cohort(study.y)
    return _with_pathways(Model.of(name, predictor, signature, study, method.horizon_years), gene_sets)


def _with_pathways(model: Model, gene_sets: pd.DataFrame) -> Model:
    weights = linear_weights(model.predictor, model.covariation)
    return replace(model, pathways=weightiest_pathways(model.predictor.inputs.columns, weights, gene_sets))


def list_panel(signature: pd.DataFrame | Failure) -> pd.DataFrame | Failure:
    """What a lab needs: the risk is the sum of coefficient x (log value - mean)."""
    return signature if isinstance(signature, Failure) else signature[["gene", "coefficient", "mean", "direction"]]
