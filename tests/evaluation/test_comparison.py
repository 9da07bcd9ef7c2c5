from dataclasses import dataclass, replace

import joblib
import numpy as np
import pandas as pd
import pytest
from support import fits_of, small_method

import netprog
from netprog import NetprogError, compare
from netprog.core.outcome import POOR, labels_at
from netprog.core.parallel import affordable
from netprog.evaluation import experiments, fits
from netprog.evaluation.comparison import plan_comparison, score_comparison
from netprog.evaluation.fits import Plan, Trial, run_plan
from netprog.evaluation.splits import held_out, make_splits
from netprog.methods.comparators.simple import DiffGene
from netprog.storage.fits import FitsDataset


def trial_of(study, names):
    return Trial(study.X, study.y, 2, {name: small_method(name, study) for name in names})


def test_splits_hold_each_patient_out_once_and_balance_the_classes(study):
    splits = make_splits(study, 2, 5, 2, seed=0)
    parts, poor = held_out(splits, study.X.index), labels_at(study.y, 2) == POOR
    assert np.bincount(np.concatenate([test for *_, test in parts])).tolist() == [2] * 90
    assert all(sorted([*train, *test]) == list(range(90)) for _, train, test in parts)
    assert np.ptp([poor[test].sum() for *_, test in parts]) <= 1
    assert parts[0][2].tolist() != parts[5][2].tolist()


def test_a_small_class_gives_fewer_folds_and_says_so(study, caplog):
    fifth_event = np.sort(study.y["time"][study.y["event"]])[4]
    assert make_splits(study, (fifth_event + 0.5) / 365.25, 10, 1, 0)["fold"].max() == 5
    assert "5 folds, not 10" in caplog.text
    with pytest.raises(NetprogError, match="horizon_years"):
        make_splits(study, 0.001, 10, 1, 0)


@pytest.mark.parametrize("name", ["gves", "gves_signed", "gan_pagerank", "diff_gene", "network_cox_compact"])
def test_shuffled_outcomes_give_chance_and_true_ones_more(other_study, name):
    def auc(y):
        study = replace(other_study, y=y)
        return compare(study, {name: small_method(name, study)}, 2, folds=3, workers=1).metrics["value"][0]

    shuffled = [auc(np.random.default_rng(seed).permutation(other_study.y)) for seed in range(4)]
    assert np.mean(shuffled) == pytest.approx(0.5, abs=0.07)
    assert auc(other_study.y) > 0.6


def test_any_number_of_workers_gives_one_result(study):
    methods = {name: small_method(name, study) for name in ("gves", "gan_pagerank", "network_cox")}
    one, two = (compare(study, methods, 2, folds=2, workers=workers).predictions for workers in (1, 2))
    pd.testing.assert_frame_equal(one, two, check_exact=True)


@dataclass(eq=False, repr=False)
class Fragile(DiffGene):
    def fit(self, X, y):
        if "SIMULATED-0-00001" not in X.index:
            raise ZeroDivisionError("no luck")
        return super().fit(X, y)


def test_a_failing_method_gets_no_figure_and_costs_the_others_nothing(study):
    found = compare(study, {"fragile": Fragile(n_trees=5), "sound": DiffGene(n_trees=5)}, 2, folds=3, workers=1)
    (failed,) = found.metrics[found.metrics["method"] == "fragile"].itertuples()
    assert np.isnan(failed.value) and "ZeroDivisionError: no luck" in failed.status
    assert found.predictions["method"].value_counts().to_dict() == {"sound": 90}


def test_only_new_fits_are_computed(study, monkeypatch, tmp_path):
    done, fit = [], fits._fit
    monkeypatch.setattr(fits, "_fit", lambda trial, task: done.append(task.method) or fit(trial, task))
    splits, place = make_splits(study, 2, 3, 1, 0), {"storage": str(tmp_path), "cohort": "c", "named": True}

    def count(study, names, permutations=0):
        done.clear()
        plan = plan_comparison(trial_of(study, names), splits)
        plan = replace(
            plan, tasks=plan.tasks + experiments.permutation_tasks(plan.trial, names, splits, permutations, 0)
        )
        dataset = FitsDataset(place)
        for so_far in run_plan(plan, dataset.load(), 1, None):
            dataset.save(so_far)
        return len(done), score_comparison(plan, dataset.load(), splits, study).predictions

    first = count(study, ["diff_gene"])
    for path, damaged in zip(tmp_path.glob("c/.fits/*"), ['{"risk": [0.', "{}"]):
        path.write_text(damaged)
    again = count(study, ["diff_gene"])
    pd.testing.assert_frame_equal(first[1], again[1])
    assert (first[0], again[0]) == (3, 2)
    assert count(study, ["diff_gene", "clinical_cox"])[0] == 3
    assert [count(study, ["clinical_cox"], permutations)[0] for permutations in (2, 3)] == [6, 3]
    assert count(replace(study, X=study.X + 1), ["diff_gene"])[0] == 3
    monkeypatch.setattr(fits, "code_version", lambda: "later")
    assert count(study, ["diff_gene"])[0] == 3


def test_default_workers_fit_in_memory():
    assert (affordable(-1, 1 << 60), affordable(-1, 1), affordable(7, 1 << 60)) == (1, joblib.cpu_count(), 7)


def test_experiments(other_study):
    splits, names = make_splits(other_study, 2, 3, 1, 0), ["network_cox"]
    trial = trial_of(other_study, names)
    tasks = experiments.size_tasks(trial, names, splits, [10, 40, 400], 3, 0)
    tasks += experiments.layer_tasks(trial, names, splits) + experiments.permutation_tasks(trial, names, splits, 9, 0)
    plan = Plan("", trial, tasks)
    fitted = fits_of(plan)
    sizes = experiments.training_size(plan, fitted).groupby("size")["value"]
    assert sizes.size().to_dict() == {10: 3, 40: 3} and sizes.mean()[40] > sizes.mean()[10]

    layers, overlaps = experiments.single_layers(plan, fitted, splits)
    by_layer = layers[layers["metric"] == "c_index"].set_index("layers")["value"]
    assert by_layer["all"] > by_layer["mutation"] + 0.05 and len(by_layer) == 5 and len(overlaps) == 10

    tests, nulls = experiments.permutation_test(plan, fitted)
    assert tests["p_value"].tolist() == [0.1] and nulls["value"].mean() == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("pooled", [False, True])
def test_variants_that_share_their_kernels_give_what_each_gives_alone(study, other_study, pooled):
    cohort = netprog.pool([study, other_study]) if pooled else study
    names = ["network_cox", "network_cox_compact", "network_cox_no_atlas", "network_cox_panel"]
    together = netprog.compare(cohort, names, 2, folds=3, workers=1).predictions
    for name in names:
        alone = netprog.compare(cohort, [name], 2, folds=3, workers=1).predictions
        assert together["risk"][together["method"] == name].tolist() == alone["risk"].tolist()
