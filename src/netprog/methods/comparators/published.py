"""A published signature as a method, so that it can be cross-validated beside the others."""

from dataclasses import field
from typing import ClassVar

import numpy as np
import pandas as pd

from netprog.core.features import aligned
from netprog.methods.base import Method
from netprog.methods.declare import estimator
from netprog.methods.steps.signatures import cox_signature, with_directions
from netprog.models.heads import cox_head
from netprog.models.predictor import Inputs, Predictor, thirds
from netprog.models.signature import Signature
from netprog.stats.cox import fit_kernel_cox, require_events
from netprog.stats.regression import fit_cox

_LEAST_SLOPE = 1e-3
_VARIANCE = 1 / 3  # of the log hazard that learnt weights may explain, as for one covariate


@estimator
class PublishedSignature(Method):
    """The weighted sum of a signature's genes, z-scored on the training patients.

    Without weights or directions, they come from a ridge Cox model of the training patients.

    Examples
    --------
    >>> import pandas as pd
    >>> bare = netprog.Signature("mine", pd.Series(float("nan"), study.X["mrna"].columns[:5]))
    >>> len(netprog.PublishedSignature(bare).fit(study.X, study.y).signature_)
    5
    """

    about_signature: ClassVar = "These are the published genes that the cohort has."

    signature: Signature = field(metadata={"meaning": "As `load_signature` gives it.", "limits": {}})

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> tuple[pd.DataFrame, Predictor]:
        require_events(y)
        given = self.signature.measured_in(X)
        columns = pd.MultiIndex.from_product([["mrna"], given.index])
        inputs = Inputs.learn(columns, aligned(X, columns))
        values = inputs(X).astype(float)
        if self.signature.is_bare:
            share = _VARIANCE / len(columns)
            weights = share * fit_kernel_cox(share * values @ values.T, y, np.zeros(len(y)))[0] @ values
        else:
            # The slope only turns the score into a hazard. It never turns the published order of patients round.
            score = values @ given.to_numpy()
            slope = fit_cox(score[:, None] / score.std(), y, penalty=1).coefficients[0]
            weights = given.to_numpy() / score.std() * max(slope, _LEAST_SLOPE)
        risks = values @ weights
        table = with_directions(cox_signature(inputs, weights), X, y)
        table = table.sort_values("score", ascending=False, kind="stable", ignore_index=True)
        return table, Predictor(inputs, cox_head(weights, y, risks), thirds(risks))
