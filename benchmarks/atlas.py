"""What the atlas gives alone, whether it can flatter, and what it costs where it is wrong.

Usage: python benchmarks/atlas.py DATA [alone] [shuffled] [disguised] [summaries] [wrong]

DATA holds the cohorts (see real_cohorts.py) and signatures.tsv, with the columns signature, cancer, gene and weight.
"""

import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from real_cohorts import LISTED, cohort, cross_validated, outside_cohorts, show

import netprog
from netprog import NetworkCox
from netprog.models.borrowing.columns import Columns

IN_DISGUISE = ["luad", "brca_nki", "ov_mtab386", "stad_gse26901"]
DRAWS = 20


def in_disguise(study: netprog.Study, patients: int | None, seed: int = 0) -> netprog.Study:
    """Renamed, each gene on a scale of its own, and rounded."""
    rng = np.random.default_rng(seed)
    part = study.rows(rng.permutation(len(study.X))[:patients])
    genes = part.X.shape[1]
    X = (part.X * rng.uniform(0.7, 1.5, genes) + rng.uniform(0, 1, genes)).round(2).astype(np.float32)
    return replace(part, name="disguised", X=X.set_axis([f"P{number}" for number in range(len(X))]))


def c_of_genes(validation: pd.DataFrame) -> pd.Series:
    figures = validation.query("metric == 'c_index' and part == 'genes' and cohort != 'pooled'")
    return figures.set_index("model")["value"]


def alone(data: Path) -> pd.DataFrame:
    """The atlas less the judged cohort, beside the signatures that were published for that cancer."""
    published, rows = pd.read_csv(data / "signatures.tsv", sep="\t").dropna(subset="weight"), {}
    for name in outside_cohorts():
        cancer = LISTED["cancer"][name]
        own = published[published["cancer"].str.lower() == cancer].groupby("signature")
        signatures = [netprog.Signature(title, genes.groupby("gene")["weight"].mean()) for title, genes in own]
        judged = [netprog.load_atlas().model(cancer), netprog.load_signature("cin70"), *signatures]
        figures = c_of_genes(netprog.validate(judged, [cohort(data, name)]).metrics)
        for_cancer = figures[[signature.name for signature in signatures]]
        rows[name] = {"atlas": figures[f"atlas:{cancer}"], **figures[["proliferation", "cin70", "random"]]}
        rows[name] |= {"published, mean": for_cancer.mean(), "published, best": for_cancer.max()}
    table = pd.DataFrame(rows).T
    return pd.concat([table, pd.DataFrame({"mean": table.mean(), "mean, where published": table.dropna().mean()}).T])


def shuffled(data: Path) -> pd.DataFrame:
    """NKI with shuffled outcomes is given a column, and comes back in disguise."""
    real = cohort(data, "brca_nki")
    noise = replace(real, y=np.random.default_rng(0).permutation(real.y))
    atlas = netprog.build_atlas([netprog.AtlasEntry("brca", noise, "shuffled")], netprog.load_atlas().without(real))
    study, others = in_disguise(noise, None), [cohort(data, name) for name in ("brca_gse4335", "brca_sotiriou")]
    rows = {}
    for guard, switch in (("on", nullcontext()), ("off", mock.patch.object(Columns, "sharing", lambda *_: {}))):
        with switch:
            method = NetworkCox(cancer="brca", atlas=atlas)
            pooled = netprog.compare(netprog.pool([study, *others]), [method], 5, workers=1).cohort_metrics
            trained = NetworkCox(cancer="brca", atlas=atlas.without(study)).fit(others[1].X, others[1].y)
            validation = netprog.validate([netprog.Model.from_estimator(trained, others[1])], [study]).metrics
            rows[f"guard {guard}"] = {
                "cross-validated": cross_validated(method, study),
                "held out of a pool": pooled.query("cohort == 'disguised' and metric == 'c_index'")["value"].item(),
                "validated on": c_of_genes(validation)["network_cox"],
            }
    return pd.DataFrame(rows).T


def _found(atlas: netprog.Atlas, study: netprog.Study, patients: int | None) -> float:
    draws = (in_disguise(study, patients, seed) for seed in range(DRAWS if patients else 1))
    return float(np.mean([study.name in atlas.without(draw).left_out for draw in draws]))


def _disguised(data: Path, name: str, patients: int | None) -> dict[str, object]:
    study, atlas = in_disguise(cohort(data, name), patients), netprog.load_atlas()
    methods = (NetworkCox(cancer=LISTED["cancer"][name], atlas=own) for own in (atlas, atlas.without(name)))
    guarded, by_name = (cross_validated(method, study) for method in methods)
    found = _found(atlas, cohort(data, name), patients)
    return {"cohort": name, "patients": len(study.X), "guarded": guarded, "by name": by_name, "found": found}


def disguised(data: Path) -> pd.DataFrame:
    cases = [(name, patients) for name in IN_DISGUISE for patients in (None, 100, 40)]
    return pd.DataFrame(Parallel(-1)(delayed(_disguised)(data, *case) for case in cases))


def summaries(data: Path) -> pd.DataFrame:
    """The share of disguised parts that their outcomes alone give away, as they must for a column of z-scores."""
    published, rows = pd.read_csv(data / "oncolnc/z_scores.tsv.gz", sep="\t", index_col=0), {}
    for name in ("luad", "lusc", "paad", "lgg", "brca"):
        entry = netprog.AtlasEntry(name, name=name, z_scores=published[name.upper()], patients=100, events=100)
        atlas = netprog.build_atlas([entry])
        rows[name] = {patients or "all": _found(atlas, cohort(data, name), patients) for patients in (None, 100, 40)}
    return pd.DataFrame(rows).T


def _wrong(data: Path, name: str) -> pd.Series:
    study, right, cancer = cohort(data, name), netprog.load_atlas().without(name), LISTED["cancer"][name]
    unrelated = right.without(*right.cohorts["cohort"][right.of_same_cancer(cancer)])
    shuffled_genes = np.random.default_rng(0).permutation(right.weights)
    methods = {
        "no atlas": NetworkCox(atlas=None),
        "atlas": NetworkCox(cancer=cancer, atlas=right),
        "other cancers": NetworkCox(atlas=unrelated),
        "called leukaemia": NetworkCox(cancer="laml", atlas=unrelated),
        "noise": NetworkCox(cancer=cancer, atlas=replace(right, weights=shuffled_genes)),
        "reversed": NetworkCox(cancer=cancer, atlas=replace(right, weights=-right.weights)),
    }
    return pd.Series({kind: cross_validated(method, study, 2) for kind, method in methods.items()}, name=name)


def wrong(data: Path) -> pd.DataFrame:
    """Without the study's cancer, under a wrong one, with the weights dealt to other genes, and with them reversed."""
    names = [*outside_cohorts(), "paad", "lgg", "luad", "brca"]
    table = pd.DataFrame(Parallel(-1)(delayed(_wrong)(data, name) for name in names))
    events = netprog.load_atlas().cohorts.set_index("cohort")["events"][names]
    by_size = table.groupby(np.where(events < 50, "under 50 events", "50 or more"))
    return by_size.mean().assign(cohorts=by_size.size())


if __name__ == "__main__":
    for part in (alone, shuffled, disguised, summaries, wrong):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            show(part.__name__, part(Path(sys.argv[1])))
