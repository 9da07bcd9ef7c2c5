"""The functions of the modelling stage."""

import pandas as pd

from netprog.core.errors import NetprogError
from netprog.core.gene_names import GeneNames
from netprog.core.network import Network
from netprog.core.study import Study
from netprog.methods.base import TwoClassMethod
from netprog.methods.network_cox.prior import learn_prior
from netprog.methods.registry import make_method
from netprog.models.model import Model
from netprog.models.prior import Prior
from netprog.pipelines.steps import fallible, set_up
from netprog.reading.load import study_from
from netprog.reading.options import IntakeOptions
from netprog.storage.sources import PriorCohorts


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


@fallible(outputs=2)
def fit_method(
    study: Study, name: str, horizon_years: float, prior: Prior | list[None] | None = None, **settings: object
) -> tuple[pd.DataFrame, Model]:
    context = {"network": study.network, "horizon_years": horizon_years, "prior": prior or None}
    method = make_method(name, context | settings).fit(study.X, study.y)
    return method.signature_, Model.of(name, method.predictor_, method.signature_, study, horizon_years)


@fallible(outputs=1)
def train_on_signature(
    study: Study, labels: pd.DataFrame, name: str, signature: pd.DataFrame, **settings: object
) -> Model:
    """The last step of a method whose earlier steps have stages of their own."""
    method, cohort = set_up(TwoClassMethod, name, study, labels, settings)
    return Model.of(name, method.train(cohort, signature), signature, study, method.horizon_years)
