"""The models for new patients, fitted on the whole cohort."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
from kedro.pipeline import Node

from netprog.errors import NetprogError
from netprog.methods.base import TwoClassMethod
from netprog.methods.cohort import Cohort
from netprog.methods.network_cox import NetworkCox
from netprog.methods.prior import Prior, learn_prior
from netprog.network import Network
from netprog.pipelines.steps import step
from netprog.prediction.model import Model
from netprog.study.files import Files
from netprog.study.genes import GeneNames
from netprog.study.load import read_study
from netprog.study.options import IntakeOptions
from netprog.study.study import OMICS, Study


def make_prior(sources: list[Files] | Prior, names: GeneNames, network: Network, endpoint: Any) -> Prior | list[None]:
    """An empty list stands for no prior, since Kedro does not store None."""

    def read(files: Files) -> Study:
        needed = replace(files, paths={role: path for role, path in files.paths.items() if role not in OMICS[1:]})
        try:
            return read_study(needed, names, IntakeOptions(endpoint=endpoint, covariates=[]))
        except NetprogError as error:
            raise NetprogError(
                f"In the prior's cohorts, which take no `intake` setting but the endpoint: {error}"
            ) from None

    if isinstance(sources, Prior):
        return sources
    return learn_prior(map(read, sources), network) if sources else []


def fit_network_cox(
    study: Study, prior: Prior | list[None], parameters: dict[str, Any], horizon_years: float, seed: int
) -> tuple[Model, Model, pd.DataFrame]:
    estimator = NetworkCox(study.network, prior if isinstance(prior, Prior) else None, random_state=seed, **parameters)
    signature = estimator.fit(study.X, study.y).signature_
    full = Model.of("network_cox", estimator.predictor_, signature, study, horizon_years)
    return (
        full,
        Model.of("network_cox_compact", estimator.compact_predictor_, signature, study, horizon_years),
        signature,
    )


def fit_classifier(
    name: str, estimator: TwoClassMethod, cohort: Cohort, signature: pd.DataFrame, study: Study
) -> Model:
    return Model.of(name, estimator.train(cohort, signature), signature, study, estimator.horizon_years)


def create_nodes() -> list[Node]:
    classifiers = {"gves": ["n_trees"], "gves_signed": ["n_trees"], "gan_pagerank": ["hidden_units", "alphas"]}
    return [
        Node(
            make_prior, ["prior_files", "gene_names", "network", "params:intake.endpoint"], "prior", name="learn_prior"
        ),
        Node(
            fit_network_cox,
            ["study", "prior", "params:network_cox", "params:horizon_years", "params:seed"],
            ["model_network_cox", "model_network_cox_compact", "signature_network_cox"],
            name="fit_network_cox",
        ),
        *(
            step(
                name, partial(fit_classifier, name), [f"signature_{name}", "study"], f"model_{name}", own, f"fit_{name}"
            )
            for name, own in classifiers.items()
        ),
    ]
