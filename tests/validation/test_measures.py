"""A validation's statistics, against statsmodels and scikit-survival."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2
from sksurv import metrics as oracle
from sksurv.nonparametric import kaplan_meier_estimator
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import SurvfuncRight
from statsmodels.stats.meta_analysis import combine_effects
from statsmodels.stats.multitest import multipletests

from netprog.core.outcome import make_outcome
from netprog.stats.meta_analysis import random_effects
from netprog.validation import measures
from netprog.validation.added_value import adjusted, gain_in_c
from netprog.validation.scores import in_thirds
from netprog.validation.subgroups import subgroup_table


@pytest.fixture(params=range(3))
def sample(request):
    rng = np.random.default_rng(request.param)
    risk, age = rng.normal(size=(2, 240))
    death, contact = rng.exponential(900 * np.exp(-0.6 * risk - 0.4 * age)), rng.uniform(50, 2500, 240)
    return make_outcome(death < contact, 10 * np.ceil(np.minimum(death, contact) / 10)), 3 * risk, age


def cox(y, *terms, **options):
    return PHReg(y["time"], np.transpose(terms), y["event"].astype(int), **options).fit()


def by_metric(figures):
    return {figure.metric: figure for figure in figures}


def test_discrimination(sample):
    y, risk, _ = sample
    found, fit = by_metric(measures.discrimination(y, in_thirds(risk), 2)), cox(y, risk / risk.std(ddof=1))
    assert found["hazard_ratio"][1:4] == pytest.approx(np.exp([fit.params[0], *fit.conf_int()[0]]), rel=1e-4)
    over_time = oracle.cumulative_dynamic_auc(y, y, risk, [365.25, 3 * 365.25])[0]
    assert [found["auc_1y"].value, found["auc_3y"].value] == pytest.approx(over_time)
    assert np.isnan(found["auc_10y"].value) and "followed" in found["auc_10y"].status


def test_added_value(sample):
    y, risk, age = sample
    found = by_metric(adjusted(y, risk, pd.DataFrame({"age": age})))
    both, without = cox(y, risk / risk.std(ddof=1), age), cox(y, age)
    assert found["adjusted_hazard_ratio"][1:4] == pytest.approx(np.exp([both.params[0], *both.conf_int()[0]]), rel=1e-4)
    assert found["likelihood_ratio_p"].value == pytest.approx(chi2.sf(2 * (both.llf - without.llf), 1), rel=1e-4)
    first, second = (oracle.concordance_index_censored(y["event"], y["time"], x)[0] for x in (risk + age, age))
    assert gain_in_c(y, in_thirds(risk + age), in_thirds(age)).value == pytest.approx(first - second)


def test_calibration_and_net_benefit(sample):
    y, risk, _ = sample
    chance = 1 - np.exp(-0.5 * np.exp(0.3 * risk))
    found, curve = by_metric(measures.calibration(y, chance, 2)), SurvfuncRight(y["time"], y["event"])
    at = np.searchsorted(curve.surv_times, 730.5) - 1
    observed = 1 - curve.surv_prob[at]
    assert found["calibration_slope"].value == pytest.approx(cox(y, 0.3 * risk).params[0], rel=1e-3)
    assert found["observed_over_expected"].value == pytest.approx(observed / chance.mean())
    assert found["observed_over_expected"].error == pytest.approx(curve.surv_prob_se[at] / observed)
    for metric, said in (("brier", chance), ("brier_null", np.full(len(y), observed))):
        assert found[metric].value == pytest.approx(oracle.brier_score(y, y, 1 - said, 730.5)[1][0])
    treated = chance > 0.25
    times, surviving = kaplan_meier_estimator(y["event"][treated], y["time"][treated])
    spared = surviving[times <= 730.5][-1]
    benefit = measures.decision_curve(y, chance, 2).set_index("threshold")["net_benefit"][0.25]
    assert benefit == pytest.approx(treated.mean() * (1 - spared - spared / 3))


def test_the_interaction_is_that_of_a_stratified_cox_model(sample):
    y, risk, age = sample
    table = subgroup_table(y, risk, pd.DataFrame({"er": (age > 0).astype(float)}), ["er"])
    fit = cox(y, risk, risk * (age > 0), strata=age > 0)
    assert table["interaction_p"].tolist() == pytest.approx([fit.pvalues[1]] * 2, rel=1e-3)


def test_random_effects():
    values, errors = np.array([0.1, 0.9, 0.4, 1.6, 0.5]), np.array([0.1, 0.3, 0.2, 0.3, 0.1])
    expected, found = combine_effects(values, errors**2, method_re="dl", use_t=True), random_effects(values, errors)
    assert found == pytest.approx([expected.mean_effect_re, *expected.conf_int(use_t=True)[3], expected.i2])
    alike = random_effects(np.full(3, 0.5), np.full(3, 0.2))
    assert alike.high - alike.value > 1.96 * 0.2 / np.sqrt(3)


def test_interactions_are_corrected_as_statsmodels_does(sample):
    y, risk, age = sample
    noise = np.random.default_rng(0).integers(2, size=(2, len(y))).astype(float)
    clinical = pd.DataFrame({"age": age, "er": noise[0], "pr": noise[1]})
    tests = subgroup_table(y, risk, clinical, ["er", "pr", "absent"]).drop_duplicates("variable").dropna()
    assert len(tests) == 3
    assert tests["interaction_holm"].tolist() == pytest.approx(multipletests(tests["interaction_p"], method="holm")[1])
