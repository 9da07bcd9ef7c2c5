from dataclasses import replace

import numpy as np
import pytest
from support import factor_cohort

import netprog

COHORT = factor_cohort(0, 600)


@pytest.fixture(scope="module")
def model():
    study = COHORT.rows(np.arange(300))
    return netprog.Model.from_estimator(netprog.NetworkCox(atlas=None).fit(study.X, study.y), study)


@pytest.mark.parametrize("kept", [0.3, 0.5, 0.8])
def test_risks_keep_their_spread_when_genes_are_missing(model, kept):
    new = COHORT.rows(np.arange(300, 600))
    fewer = replace(new, X=new.X.loc[:, np.random.default_rng(0).random(new.X.shape[1]) < kept])
    whole, part = model.apply(new), model.apply(fewer)
    assert np.polyfit(part.predictions["risk"], whole.predictions["risk"], 1)[0] == pytest.approx(1, abs=0.12)
    assert "make up for missing genes" in part.summary and "make up" not in whole.summary
    np.testing.assert_allclose(part.predictions["part_mrna"], part.predictions["risk"], atol=1e-5)
    judged = netprog.validate([model], [fewer]).metrics.query("metric == 'calibration_slope' and part == 'genes'")
    assert 0.7 < judged["value"].iloc[0] < 1.5


def test_a_patients_gaps_count_alike_alone_and_among_others(model):
    new = COHORT.rows(np.arange(300, 330))
    X = new.X.copy()
    X.iloc[0, 300:] = np.nan
    together = model.apply(replace(new, X=X)).predictions["risk"]
    alone = model.apply(replace(new, X=X.iloc[:, :300]).rows(np.arange(1))).predictions["risk"]
    assert together[0] == pytest.approx(alone[0], rel=1e-5)
    np.testing.assert_allclose(together[1:], model.apply(new).predictions["risk"][1:], rtol=1e-6)
