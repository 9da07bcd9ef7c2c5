"""A fitted method with what it must know to be applied elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Self

import pandas as pd

from netprog.core.cohorts import own_ids, separate
from netprog.core.outcome import DEFAULT_HORIZON
from netprog.core.storable import storable
from netprog.core.study import CLINICAL, Study
from netprog.models.admission import admit
from netprog.models.borrowing.overlap import id_stems
from netprog.models.cohort_scales import on_one_scale
from netprog.models.covariates import covariates_of
from netprog.models.coverage import learn_covariation
from netprog.models.harmonise import moments_of
from netprog.models.prediction import Prediction, predict
from netprog.models.predictor import Predictor
from netprog.models.ranking import ready_for
from netprog.models.submodels import Fitted, Submodel, fit_submodels
from netprog.models.trained import Trained
from netprog.models.training_patients import Sketches, prints_of

SURVIVAL_YEARS = (1.0, 3.0, 5.0)


@storable
@dataclass(frozen=True, eq=False, repr=False)
class Model(Trained):
    """A fitted method that can be stored, passed on and applied to new patients. `from_estimator` makes one.

    Parameters
    ----------
    method : str
        The method's name.
    predictor : Predictor
        The columns, their scaling, and the fitted weights or trees.
    signature : pandas.DataFrame
        The features that the method chose.
    endpoint : str, optional
        What it predicts, such as "OS".
    horizon_years : float
        The time at which its AUC and Brier score are taken.
    study : str
        The training study's name.
    simulated : bool
        Whether the training patients were made up.
    mrna_scale : str, optional
        The scale on which the training study's mRNA came.
    reference : pandas.DataFrame
        Each gene's mean and sd in the training study, by (layer, feature).
    gene_names : GeneNames
        So that a new study's genes are named as the training study's were.
    trained_on : numpy.ndarray
        Fingerprints, to keep training patients out of a validation.
    preparation : Preparation, optional
        What was done to the training values; None in a model of format 1, which did not record that.
    covariation : dict, optional
        By layer, aggregates that tell how much of the score is left when genes are missing.
    submodels : dict
        For a model of omics and covariates, each of them alone: "genes" and "clinical".
    features : pandas.MultiIndex, optional
        All of the training study's columns.
    sketches : list of Sketches
        For each cohort, to recognise training patients under other names.
    pathways : pandas.DataFrame, optional
        The gene sets that weigh most in it, by which a risk is explained.
    platform : pandas.DataFrame, optional
        In a model that was adapted to another platform, each gene's mean and sd there.
    borrowed : Atlas, optional
        The cohorts that it learnt from besides its study, so that none of them is taken for an external validation.
    cancer : str, optional
        Whose cohorts counted most among those.
    id_stems : list of str
        The hospitals or the series that the training patients' public ids came from.

    Examples
    --------
    >>> model = netprog.Model.from_estimator(netprog.NetworkCox().fit(study.X, study.y), study)
    >>> model.apply(other_study).metrics["metric"].tolist()
    ['auc', 'auc_ipcw', 'c_index', 'c_uno', 'brier']
    """

    @classmethod
    def of(
        cls,
        method: str,
        predictor: Predictor,
        signature: pd.DataFrame,
        study: Study,
        horizon_years: float,
        submodels: dict[str, Submodel] | None = None,
    ) -> Self:
        predictors = [predictor, *(own.predictor for own in (submodels or {}).values())]
        columns = reduce(partial(pd.Index.union, sort=False), [own.inputs.needed for own in predictors])
        X = on_one_scale(study).X
        return cls(
            method, predictor, signature, study.endpoint, horizon_years, study.name, study.simulated, study.mrna_scale,
            moments_of(X, columns), study.gene_names, prints_of(study.X),
            study.preparation, learn_covariation(predictor, X),
            submodels or {},
            study.X.columns, [Sketches.of(cohort.X) for cohort in separate(study)],
            id_stems=sorted(id_stems(own_ids(study.X.index))),
        )  # fmt: skip

    @classmethod
    def from_estimator(cls, estimator: Fitted, study: Study, horizon_years: float = DEFAULT_HORIZON) -> Self:
        """Wrap a fitted estimator.

        Parameters
        ----------
        estimator : Method
            Any of netprog's estimators, after `fit`.
        study : Study
            What it was fitted on.
        horizon_years : float
            For the AUC of a model without a horizon of its own.
        """
        predictor = estimator.predictor_
        horizon = predictor.horizon_years or horizon_years
        model = cls.of(
            type(estimator).__name__, predictor, estimator.signature_, study, horizon, fit_submodels(estimator, study)
        )
        if (borrowed := getattr(estimator, "atlas_", None)) is None:
            return model
        return replace(model, borrowed=borrowed.to_pass_on(), cancer=getattr(estimator, "cancer", None))

    @property
    def covariates(self) -> list[str]:
        """The clinical columns to read from a new study."""
        predictors = [self.predictor, *(own.predictor for own in self.submodels.values())]
        return list(dict.fromkeys(name for own in predictors for name in covariates_of(own.inputs)))

    def alone(self, name: str) -> Self | None:
        """The model of the "genes" alone or of the "clinical" covariates alone, if there is one."""
        if own := self.submodels.get(name):
            return replace(self, predictor=own.predictor, covariation=own.covariation or self.covariation, submodels={})
        is_clinical = self.predictor.inputs.columns.get_level_values(0) == CLINICAL
        return self if (is_clinical == (name == CLINICAL)).all() else None

    def apply(self, study: Study, harmonise: bool = False, years: Sequence[float] = SURVIVAL_YEARS) -> Prediction:
        """Score a study's patients and, where their outcomes are known, validate the model on them.

        Parameters
        ----------
        study : Study
            The new patients; one is enough, and outcomes are optional.
        harmonise : bool
            Give each gene the training study's mean and standard deviation, for a cohort from another platform.
        years : sequence of float
            The times at which to give the chance of no event.

        Returns
        -------
        Prediction
            The tables `predictions`, `metrics`, `risk_groups` and `missing`, and a `summary` in words.
        """
        model = ready_for(self, study)
        return predict(model, admit(model, study, harmonise), years)
