"""netprog side by side with the plain way of doing each job. Nothing else should be running.

Usage: python benchmarks/speed.py DATA [recipes] [forest] [start] [study] [default_run] [loading]
"""

import compileall
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import plain
from real_cohorts import LISTED, cohort, horizon_of, show

import netprog
from netprog.evaluation.comparison import FOLDS
from netprog.evaluation.splits import held_out, make_splits

Pairs = dict[str, tuple[float, float]]  # netprog's seconds, and the plain way's


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return float(np.median(times))


def command(program: str, *arguments: object) -> Callable[[], object]:
    line = [Path(sys.executable).with_name(program), *map(str, arguments)]
    return partial(subprocess.run, line, check=True, capture_output=True, cwd=Path(__file__).parents[1])


def _run(data: Path, folder: Path, out: Path, *more: str) -> Callable[[], object]:
    places = ["--study", folder, "--reference", data / "reference", "--out", out]
    return command("netprog", "run", "--cancer", folder.name, *places, *more)


def recipes(data: Path, _: Path) -> Pairs:
    """One fit on mRNA. The median of three leaves out compilation."""
    pairs = {}
    for kind, recipe in {netprog.GVES: plain.gves_seconds, netprog.GanPageRank: plain.gan_seconds}.items():
        for name in ("paad", "lgg"):
            study = cohort(data, name)
            method = kind(study.network, horizon_of(name))
            ours = seconds(partial(method.fit, study.X, study.y), 3)
            pairs[f"{kind.__name__} on {name}"] = ours, recipe(method, study.X, study.y)
    return pairs


def forest(data: Path, _: Path) -> Pairs:
    study, method = cohort(data, "brca", all_layers=True), netprog.make_method("survival_forest")
    ours = seconds(partial(method.fit, study.X, study.y), 3)
    return {"brca": (ours, seconds(partial(plain.survival_forest, method.predictor_.inputs(study.X), study.y)))}


def start(data: Path, scratch: Path) -> Pairs:
    """Against importing pandas and scikit-learn."""
    pairs = {}
    for name, title in {"luad_gse68571": "5,000 genes", "brca": "four layers"}.items():
        study, patient = cohort(data, name, all_layers=True), scratch / name
        netprog.save(netprog.Model.from_estimator(netprog.NetworkCox().fit(study.X, study.y), study), scratch / "m.npz")
        patient.mkdir()
        folder = data / LISTED["study"][name]
        pd.read_csv(folder / "mrna.tsv.gz", sep="\t", usecols=[0, 1]).to_csv(
            patient / "mrna.tsv", sep="\t", index=False
        )
        predict = command("netprog", "predict", "--model", scratch / "m.npz", "--study", patient, "--out", scratch)
        pairs[f"one patient with the page, {title}"] = _by_turns(predict)
    return pairs | {"check": _by_turns(command("netprog", "check", "--study", data / "outside/luad_gse68571"))}


def _by_turns(ours: Callable[[], object]) -> tuple[float, float]:
    imports = command("python", "-c", "import pandas, sklearn")
    return tuple(np.median([(seconds(ours), seconds(imports)) for _ in range(5)], axis=0))


def study(data: Path, scratch: Path) -> Pairs:
    """BRCA from its files: NetworkCox in ten folds with its report, against Coxnet on mRNA and covariates."""
    brca = cohort(data, "brca", all_layers=True)
    splits = [rows for _, *rows in held_out(make_splits(brca, horizon_of("brca"), FOLDS, 1, 0), brca.X.index)]
    (scratch / "brca").mkdir()
    for file in ("mrna.tsv.gz", "clinical.tsv"):
        shutil.copy(data / "brca" / file, scratch / "brca")
    only = ["--params", "evaluation.methods=network_cox"]
    ours = {
        "four layers": seconds(_run(data, data / "brca", scratch / "four", *only)),
        "mRNA": seconds(_run(data, scratch / "brca", scratch / "one", *only)),
    }
    theirs = {
        title: seconds(partial(plain.coxnet_study, data / "brca", brca, splits, lean))
        for title, lean in {"GridSearchCV": False, "one path a fold": True}.items()
    }
    return {f"{layers}, against {script}": (ours[layers], theirs[script]) for layers in ours for script in theirs}


def default_run(data: Path, scratch: Path) -> Pairs:
    """Against one plain fit of GVES."""
    paad, run = cohort(data, "paad"), _run(data, data / "paad", scratch)
    one_fit = plain.gves_seconds(netprog.GVES(paad.network, horizon_of("paad")), paad.X, paad.y)
    return {"paad": (seconds(run), one_fit), "paad, repeated": (seconds(run), one_fit)}


def loading(data: Path, _: Path) -> Pairs:
    """Against a bare `read_csv` of the study's files."""
    files = sorted((data / "brca").glob("*.tsv*"))
    bare = seconds(lambda: [pd.read_csv(file, sep="\t", low_memory=False) for file in files], 3)
    return {"brca": (seconds(partial(netprog.load_study, data / "brca"), 3), bare)}


if __name__ == "__main__":
    compileall.compile_dir(Path(netprog.__file__).parent, quiet=1)  # as pip does on installing
    for part in (recipes, forest, start, study, default_run, loading):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            with TemporaryDirectory() as folder:
                table = pd.DataFrame(part(Path(sys.argv[1]).absolute(), Path(folder)), ["netprog", "plain"]).T
            show(
                part.__name__,
                table.assign(share=table["netprog"] / table["plain"], speed_up=table["plain"] / table["netprog"]),
            )
