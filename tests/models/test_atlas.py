import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import make_scorer
from sklearn.model_selection import KFold, LeaveOneGroupOut, cross_val_score
from sklearn.pipeline import make_pipeline
from support import QUICK, command, disguised, factor_cohort, read, run_here, write_files, write_study

import netprog
from netprog import AtlasEntry, Model, NetprogError, NetworkCox, build_atlas, learn_prior
from netprog.core.cohorts import cohorts_of
from netprog.models.borrowing.columns import Columns
from netprog.models.borrowing.signs import _partial_correlation
from netprog.models.damping import Damping
from netprog.stats.cox import PartialLikelihood
from netprog.stats.metrics import c_index

CHANCE, FLATTERED = 0.57, 0.65


@pytest.fixture(scope="module")
def teachers():
    return [factor_cohort(seed) for seed in (1, 2, 3)]


@pytest.fixture(scope="module")
def atlas(teachers):
    return build_atlas(AtlasEntry(cancer, study) for cancer, study in zip(["luad", "luad", "brca"], teachers))


@pytest.fixture(scope="module")
def shuffled():
    study = factor_cohort(4, patients=200, name="shuffled")
    return replace(study, y=np.random.default_rng(0).permutation(study.y))


@pytest.fixture(scope="module")
def tainted(shuffled):
    """An atlas that knows nothing but one cohort's shuffled outcomes."""
    return build_atlas([AtlasEntry("luad", shuffled)])


@pytest.fixture(params=["on", "off"])
def holds(request, monkeypatch):
    """Whether a score is what it should be: chance with the guard, and flattering without it."""
    if request.param == "off":
        monkeypatch.setattr(Columns, "sharing", lambda *_: {})
    return lambda score: score < CHANCE if request.param == "on" else score > FLATTERED


def noise(*seeds):
    return [factor_cohort(seed, patients=60, effect=0) for seed in seeds]


def test_shuffled_outcomes_in_cross_validation(tainted, shuffled, holds):
    study = disguised(shuffled)
    assert holds(cross_val_score(NetworkCox(cancer="luad", atlas=tainted), study.X, study.y, cv=KFold(5)).mean())


def test_shuffled_outcomes_held_out_of_a_pool(tainted, shuffled, holds):
    pool, method = netprog.pool([disguised(shuffled), *noise(5, 6)]), NetworkCox(cancer="luad", atlas=tainted)
    compared = netprog.compare(pool, {"bare": method, "nested": make_pipeline(method)}, 2, workers=1).cohort_metrics
    assert compared.query("cohort == 'disguised' and metric == 'c_index'")["value"].map(holds).tolist() == [True] * 2
    for scoring in (None, make_scorer(c_index)):
        options = {"groups": cohorts_of(pool.X.index), "cv": LeaveOneGroupOut(), "scoring": scoring}
        assert holds(cross_val_score(method, pool.X, pool.y, **options)[-1])


def test_shuffled_outcomes_under_validate(tainted, teachers, shuffled, holds, folders, tmp_path):
    netprog.save(build_atlas([AtlasEntry("luad", teachers[0])], tainted), tmp_path / "atlas.npz")
    study, judge = (write_study(tmp_path, own) for own in (factor_cohort(5), disguised(shuffled)))
    given = {"study": study, "validate": judge, "atlas": tmp_path / "atlas.npz", "cancer": "luad"}
    settings = f"{QUICK},evaluation.methods=network_cox"
    folder = run_here(pipeline="validation", reference=folders[1], storage=tmp_path, settings=settings, **given)
    figure = read(folder, "validation").query("model == 'network_cox' and metric == 'c_index'").iloc[0]
    assert holds(figure["value"]) and figure["status"] == "ok"


@pytest.mark.parametrize("patients", [None, 40, 10])
@pytest.mark.parametrize("seed", range(3))
def test_a_disguised_part_loses_its_own_column(atlas, teachers, patients, seed):
    study = disguised(teachers[seed], seed, patients)
    reasons = atlas.without(study).left_out
    assert [name for name, why in reasons.items() if "profiles" in why] == [teachers[seed].name]


def test_a_few_known_patients_among_strangers_are_found(atlas, teachers):
    stranger = factor_cohort(7)
    assert not atlas.without(stranger).left_out
    values = stranger.X.to_numpy(copy=True)
    known = teachers[0].X
    values[:2] = (known - known.mean() + stranger.X.mean())[:2]
    mixed = replace(stranger, X=pd.DataFrame(values, stranger.X.index, stranger.X.columns))
    assert atlas.without(mixed).left_out == {"cohort1": "cohort7: 2 profiles are the same"}


def test_published_z_scores_are_known_by_their_outcomes(teachers):
    study = teachers[0]
    scores = PartialLikelihood(study.y, np.zeros(120)).gradient @ (study.X["mrna"] - study.X["mrna"].mean())
    atlas = build_atlas([AtlasEntry("luad", name="paper", z_scores=scores, patients=120, events=80)])
    assert not atlas.patient_level and not atlas.without(teachers[1]).left_out
    assert "echo these outcomes" in atlas.without(disguised(study, patients=60)).left_out["paper"]


def test_public_ids_and_accessions_tell_and_private_ids_do_not(teachers):
    shipped, study = netprog.load_atlas(), teachers[0].rows(np.arange(3))

    def left_out(ids, name="mine"):
        return list(shipped.without(replace(study, name=name, X=study.X.set_axis(ids))).left_out)

    assert left_out(["tcga.04.1331.01A", "P2", "P3"]) == ["ov"]
    assert left_out(["GSM96950", "P2", "P3"]) == ["lgg_gse4271"]
    assert left_out(["P1", "Pt1", "AD10"]) == left_out(["a", "b", "c"], "GSE42711") == []
    assert left_out(["a", "b", "c"], "GSE4271_series_matrix") == ["lgg_gse4271"]


def test_too_few_genes_to_check_borrow_nothing(atlas, teachers):
    study = disguised(teachers[0])
    assert not NetworkCox(atlas=atlas).fit(study.X.iloc[:, :50], study.y).atlas_.names


def test_the_atlas_helps_a_small_cohort_and_its_own_cancer_helps_most(teachers):
    unrelated = [AtlasEntry("ov", study) for study in noise(8, 9, 10)]
    atlas, study = build_atlas([AtlasEntry("luad", teachers[0]), *unrelated]), factor_cohort(7, patients=400)
    alone, any_cancer, own_cancer = (
        NetworkCox(**options).fit(study.X[:15], study.y[:15]).score(study.X[15:], study.y[15:])
        for options in ({"atlas": None}, {"atlas": atlas}, {"atlas": atlas, "cancer": "TCGA-LUAD"})
    )
    assert own_cancer > any_cancer + 0.01 and own_cancer > alone + 0.05


def test_a_study_that_disagrees_overrules_the_atlas(atlas):
    study = factor_cohort(7, patients=500, effect=-1)
    fitted = (NetworkCox(cancer="luad", atlas=own).fit(study.X[:100], study.y[:100]) for own in (atlas, None))
    against, alone = (own.score(study.X[100:], study.y[100:]) for own in fitted)
    assert against > alone - 0.01 > 0.6


def test_a_cohort_in_the_prior_too_counts_once(atlas, teachers):
    study, prior = factor_cohort(7), learn_prior([disguised(teachers[1]), disguised(factor_cohort(8))])
    assert NetworkCox(atlas=atlas, prior=prior).fit(study.X, study.y).atlas_.left_out == {
        "cohort2": "it is in the prior"
    }


def test_a_stored_model_knows_what_it_borrowed(atlas, teachers, tmp_path):
    study = factor_cohort(7)
    netprog.save(Model.from_estimator(NetworkCox(atlas=atlas).fit(study.X, study.y), study), tmp_path / "model.npz")
    model, lender = netprog.load_model(tmp_path / "model.npz"), disguised(teachers[0])
    assert atlas.patient_level and "PATIENT-LEVEL" in repr(atlas) and not model.borrowed.signs
    scored = model.apply(lender, harmonise=True)
    assert "External validation" not in scored.summary and scored.metrics["status"].str.startswith("not ext").all()

    others = [factor_cohort(8), factor_cohort(9)]
    with_lender, without = (netprog.validate([model], own) for own in ([lender, *others], others))
    assert with_lender.cohorts.query("model == 'network_cox'")["external"].tolist() == [False, True, True]
    pooled = "cohort == 'pooled' and model == 'network_cox' and metric == 'c_index' and part == 'genes'"
    assert with_lender.metrics.query(pooled)["value"].item() == without.metrics.query(pooled)["value"].item()


def test_a_bare_estimator_never_scores_itself_on_what_it_borrowed(tainted, shuffled):
    (study,), lender = noise(5), disguised(shuffled)
    method = NetworkCox(cancer="luad", atlas=tainted).fit(study.X, study.y)
    assert method.score(lender.X, lender.y) < CHANCE
    with pytest.warns(UserWarning, match="borrowed from these patients"):
        method.predict(lender.X)
    pickled = pickle.dumps(method)
    assert study.X.to_numpy()[0].tobytes() not in pickled
    with pytest.raises(NetprogError, match="would flatter it"):
        pickle.loads(pickled).score(lender.X, lender.y)


def test_the_atlas_alone_ranks_patients_and_gives_no_survival(atlas, tainted, shuffled, tmp_path):
    netprog.save(atlas, tmp_path / "atlas.npz")
    study = factor_cohort(7)
    folder = run_here(
        pipeline="prediction", model="atlas:luad", atlas=tmp_path / "atlas.npz", study=write_study(tmp_path, study),
        storage=tmp_path,
    )  # fmt: skip
    table = read(folder, "predictions").set_index("patient").loc[study.X.index]
    assert c_index(study.y, table["risk"].to_numpy()) > 0.65 and table.filter(like="survival").empty
    np.testing.assert_allclose(table["risk"], atlas.model("luad").apply(study).predictions["risk"], atol=1e-4)
    both = build_atlas([AtlasEntry("luad", shuffled)], atlas).model("luad").apply(disguised(shuffled))
    assert both.metrics.set_index("metric")["value"]["c_index"] < CHANCE and "Left out of the atlas" in both.summary
    with pytest.raises(NetprogError, match="takes the mRNA of 20"):
        atlas.model("luad").apply(study.rows(np.arange(5)))
    with pytest.raises(NetprogError, match="knows no cancer 'lung'"):
        atlas.model("lung")


def test_the_report_says_what_was_borrowed(atlas, teachers, folders, tmp_path):
    netprog.save(atlas, tmp_path / "atlas.npz")
    given = {
        "study": write_study(tmp_path, teachers[0]),
        "reference": folders[1],
        "storage": tmp_path,
        "cancer": "luad",
    }
    folder = run_here(atlas=tmp_path / "atlas.npz", **given)
    roles = read(folder, "borrowed").set_index("cohort")["role"].to_dict()
    assert roles == {"cohort2": "same cancer", "cohort3": "other cancers", "cohort1": "left out"}
    alone = read(run_here(atlas="none", **given), "metrics").query("method == 'network_cox' and metric == 'c_index'")
    told = f"2 other cohorts, 1 of them of this cancer; without them it has {alone['value'].item():.2f}."
    assert told in (folder / "headline.txt").read_text()
    votes = read(folder, "atlas_agreement").head(10)
    assert (
        votes[["same_cancer_agree", "others_agree"]].mean().min() > 0.8
        and "1 of 1" in (folder / "report.html").read_text()
    )


def test_one_command_adds_a_team_s_cohorts(teachers, tmp_path):
    own, public = (write_study(tmp_path, study) for study in teachers[:2])
    write_files(tmp_path, {"list.csv": f"Our cohorts / Cancer;Study;Public;Credit / LUAD;{public.name};Yes;A biobank"})
    out = tmp_path / "ours.npz"
    done = command(
        "netprog", "atlas", "--cohorts", tmp_path / "list.csv", "--study", own, "--cancer", "ov", "--out", out
    )
    assert "44 cohorts" in done.stdout and "PATIENT-LEVEL" in done.stdout
    added = netprog.load_atlas(out).cohorts.tail(2)[["cancer", "credit", "patient_level"]]
    assert added.to_numpy().tolist() == [["luad", "A biobank", False], ["ov", "", True]]
    with pytest.raises(NetprogError, match="already in the atlas as cohort1"):
        build_atlas([AtlasEntry("luad", disguised(teachers[0]))], netprog.load_atlas(out))


def test_the_shipped_atlas_is_small_public_and_credited():
    atlas = netprog.load_atlas()
    assert (Path(netprog.__file__).parent / "models/atlas/atlas.npz").stat().st_size < 5e6 and not atlas.patient_level
    assert len(atlas.cohorts) == 42 and (atlas.cohorts[["source", "credit", "terms"]] != "").all(axis=None)


def test_the_shipped_atlas_is_what_its_command_builds(real_data, tmp_path):
    listed = Path(netprog.__file__).parent / "models/atlas/cohorts.tsv"
    places = ["--data", real_data, "--reference", real_data / "reference", "--out", tmp_path / "again.npz"]
    assert command("netprog", "atlas", "--cohorts", listed, "--onto", "none", *places).returncode == 0
    again, shipped = netprog.load_atlas(tmp_path / "again.npz"), netprog.load_atlas()
    pd.testing.assert_frame_equal(again.cohorts, shipped.cohorts)
    assert np.abs(again.weights.astype(int) - shipped.weights).mean() < 0.1


@pytest.mark.parametrize("patients", [None, 100, 40])
def test_a_real_cohort_in_disguise_scores_as_without_its_column(paad, patients):
    study = disguised(paad, patients=patients)
    guarded, by_name = (
        NetworkCox(cancer="paad", atlas=atlas).fit(study.X, study.y)
        for atlas in ("shipped", netprog.load_atlas().without("paad"))
    )
    assert "paad" in guarded.atlas_.left_out
    np.testing.assert_allclose(guarded.predict(study.X), by_name.predict(study.X), atol=1e-4)


def test_damping_equals_shrinking_the_principal_components():
    values = np.random.default_rng(0).normal(size=(30, 50)) * np.linspace(4, 0.2, 50)
    values -= values.mean(axis=0)
    kernel = values @ values.T
    left, strengths, _ = np.linalg.svd(values, full_matrices=False)
    shrunk = left * strengths / np.sqrt(1 + strengths**2 / kernel.trace() / 0.03)
    damping = Damping.of(kernel)
    damped = damping.apply_to(kernel.copy())
    np.testing.assert_allclose(damped, shrunk @ shrunk.T * kernel.trace() / (shrunk**2).sum(), atol=0.01)
    np.testing.assert_allclose(kernel @ damping.undamped(np.eye(30)), damped, atol=0.01)


def test_the_partial_correlation_equals_the_dense_formula():
    signs = np.random.default_rng(0).choice(np.float32([-1, 1]), (21, 200))
    new, stored = signs[:1], signs[1:]
    rest = np.linalg.inv(stored[1:].T @ stored[1:] + 100 * np.eye(200))
    products = signs[:2] @ rest @ signs[:2].T
    expected = products[0, 1] / np.sqrt(products[0, 0] * products[1, 1])
    assert _partial_correlation(new, stored, np.array([0]))[0] == pytest.approx(expected, abs=1e-4)
