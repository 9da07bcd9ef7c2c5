import numpy as np
import pandas as pd
import pytest
from sksurv.linear_model import CoxPHSurvivalAnalysis

import netprog
from netprog import NetprogError, NetworkCox, learn_prior
from netprog.core.outcome import make_outcome, round_times
from netprog.methods.network_cox import kernel
from netprog.models.heads import cox_head
from netprog.stats.cox import fit_kernel_cox


def test_kernel_cox_and_its_survival_curves_equal_scikit_survivals():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(80, 6))
    y = make_outcome(rng.random(80) < 0.7, np.ceil(rng.exponential(20 * np.exp(-values[:, 0]))))
    expected = CoxPHSurvivalAnalysis(alpha=2).fit(values, y)
    weights = values.T @ fit_kernel_cox(values @ values.T / 2, y, np.zeros(80))[0] / 2
    np.testing.assert_allclose(weights, expected.coef_, atol=1e-3)
    days = round_times(y["time"].max())[2]
    survival = cox_head(weights, y, values @ weights).survival(values @ weights, days)
    np.testing.assert_allclose(
        survival, [curve(days) for curve in expected.predict_survival_function(values)], atol=1e-3
    )


def test_ridge_cox_equals_ridge_on_the_features(study):
    X = study.X[["mrna", "clinical"]].iloc[:, -20:]
    model = netprog.make_method("ridge_cox").fit(X, study.y)
    inputs = model.predictor_.inputs
    values = inputs(X) * np.where(inputs.columns.get_level_values(0) == "mrna", 17**-0.5, 1)
    expected = CoxPHSurvivalAnalysis(alpha=3).fit(values, study.y).predict(values)
    np.testing.assert_allclose(model.predict(X), expected, atol=0.01)


def test_the_compact_score_can_be_worked_out_by_hand(study):
    model = NetworkCox(compact=True).fit(study.X, study.y)
    patient = study.X.dropna().iloc[0]
    values = patient.to_dict() | {
        ("clinical", "(age-60)^2"): (patient["clinical", "age"] - 60) ** 2,
        ("clinical", "(stage-2)^2"): (patient["clinical", "stage"] - 2) ** 2,
        ("cna", "mean(|value|)"): patient["cna"].abs().mean(),
        ("mutation", "ln(1+count)"): np.log(1 + patient["mutation"].sum()),
    }
    rows = list(model.signature_.itertuples())
    score = sum(r.coefficient * np.clip((values[r.layer, r.gene] - r.mean) / r.sd, -r.clip, r.clip) for r in rows)
    assert len(rows) == 50
    assert model.predict(study.X.loc[[patient.name]])[0] == pytest.approx(score, abs=1e-4)


def test_the_signature_keeps_the_full_models_directions_and_most_of_its_risk(study, other_study):
    model = NetworkCox().fit(study.X, study.y)
    full = pd.Series(model.predictor_.head.weights, model.predictor_.inputs.columns)
    assert all(full[row.layer, row.gene] * row.coefficient > 0 for row in model.signature_.itertuples())
    assert np.corrcoef(model.predict(other_study.X), model.compact_predictor_.risk(other_study.X))[0, 1] > 0.9


@pytest.mark.parametrize("layer", ["cna", "methylation", "mutation"])
def test_a_layer_is_used_where_it_alone_helps(layer):
    rng = np.random.default_rng(0)
    hazard, blocks = rng.normal(size=400), {name: rng.normal(size=(400, 100)) for name in ("mrna", layer)}
    blocks[layer][:, :15] += hazard[:, None]
    blocks[layer] = (blocks[layer] > 1) * 1.0 if layer == "mutation" else blocks[layer]
    blocks[layer][::10] = np.nan
    X = pd.concat({name: pd.DataFrame(block).add_prefix("G") for name, block in blocks.items()}, axis=1)
    y = make_outcome(np.ones(400), rng.exponential(500 * np.exp(-hazard)))
    model = NetworkCox().fit(X[:250], y[:250])
    assert model.variances_[layer] > kernel.VARIANCES[layer]
    assert model.score(X[250:], y[250:]) > 0.6


def test_a_large_cohort_gets_the_same_kernel(study, monkeypatch):
    whole = NetworkCox().fit(study.X, study.y)
    monkeypatch.setattr(kernel, "_EVIDENCE_PATIENTS", 89)
    monkeypatch.setattr("netprog.core.arrays._BLOCK_CELLS", 5000)
    np.testing.assert_allclose(NetworkCox().fit(study.X, study.y).predict(study.X), whole.predict(study.X), atol=1e-3)


def test_survival_falls_with_time_and_is_unknown_beyond_follow_up(study):
    survival = NetworkCox().fit(study.X, study.y).predict_survival(study.X, [1, 3, 50])
    assert ((survival[3] > 0) & (survival[3] < survival[1]) & (survival[1] < 1)).all() and survival[50].isna().all()


def test_a_stored_prior_helps_a_small_cohort(study, other_study, tmp_path):
    netprog.save(learn_prior([other_study]), tmp_path / "prior.npz")
    prior, X = netprog.load_prior(tmp_path / "prior.npz"), study.X[["mrna"]]
    helped, alone = (NetworkCox(prior=p).fit(X[:12], study.y[:12]).score(X[12:], study.y[12:]) for p in (prior, None))
    assert helped > alone + 0.02
    assert b"SIMULATED-1" not in (tmp_path / "prior.npz").read_bytes()


def test_a_prior_refuses_its_own_patients_even_renamed(study, other_study):
    model = NetworkCox(prior=learn_prior([other_study])).fit(study.X, study.y)
    for X in (other_study.X, other_study.X.rename(index="new {}".format), other_study.X[["mrna"]].iloc[:, :200]):
        with pytest.raises(NetprogError, match="prior was learnt from 1 of these patients"):
            model.predict(X.iloc[[3]])
    with pytest.raises(NetprogError, match="prior was learnt from 150"):
        model.fit(other_study.X, other_study.y)
