"""Small builders that many tests use."""

import os
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from netprog.core.network import Network
from netprog.core.outcome import make_outcome
from netprog.core.study import Study
from netprog.evaluation.fits import run_plan
from netprog.methods.registry import make_method
from netprog.project.config import place_of_runs
from netprog.reading.clinical import interpret_clinical
from netprog.reading.intake import Intake
from netprog.reading.sheets import read_sheet
from netprog.storage.runs import Runs

PROJECT = Path(__file__).parents[1]
# Enough for a whole run in seconds.
QUICK = (
    "evaluation.folds=3,evaluation.methods=network_cox+clinical_cox,gan_pagerank.repeats=2,gan_pagerank.min_hits=1,"
    "gan_pagerank.epochs=1,gan_pagerank.n_genes=30,gves.n_genes=20,gves.n_trees=20,compute.workers=1"
)
PAPERS = f"{QUICK},evaluation.methods=network_cox+gves+gves_signed+gan_pagerank+clinical_cox"
_SMALL = {
    "n_trees": 20, "n_genes": 25, "n_seed_genes": 30, "repeats": 2, "min_hits": 1, "epochs": 1, "hidden_units": [5],
    "alphas": [100], "min_size": 4, "min_correlation": 0.2, "inflation": 2, "walks_per_gene": 4, "n_features": 20,
}  # fmt: skip


def small_method(name, study, **context):
    return make_method(name, {"network": study.network, "horizon_years": 2, **_SMALL, **context})


def random_network(genes, edges, seed=0):
    names = np.array([f"G{number:03}" for number in range(genes)])
    return Network.from_edges(*names[np.random.default_rng(seed).integers(genes, size=(2, edges))], names)


def command(program, *arguments, cwd=PROJECT, env=None, wait=True):
    """Run one of this environment's programs as a user would."""
    line = [str(Path(sys.executable).with_name(program)), *map(str, arguments)]
    options = {"cwd": cwd, "env": os.environ | {"COLUMNS": "250"} | (env or {}), "text": True}
    if wait:
        return subprocess.run(line, capture_output=True, timeout=600, **options)
    return subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, start_new_session=True, **options)


def run_here(*, pipeline=None, tags=None, env="base", conf=PROJECT / "conf", settings=QUICK, **parameters):
    """A Kedro run in this process, which saves the imports. Returns the run's folder."""
    from kedro.framework.session import KedroSession
    from kedro.framework.startup import bootstrap_project
    from omegaconf import OmegaConf

    bootstrap_project(PROJECT)
    given = OmegaConf.to_container(OmegaConf.from_dotlist(settings.split(",")))
    given |= {name: str(value) if isinstance(value, Path) else value for name, value in parameters.items()}
    with KedroSession.create(PROJECT, env=env, runtime_params=given, conf_source=str(conf)) as session:
        session.run(pipeline_names=pipeline and [pipeline], tags=tags and [tags])
        root = Runs(**place_of_runs(session.load_context().params)).url()
        return next(Path(root).glob(f"{session.session_id}-*")) if "://" not in root else root


def read(folder, name):
    return pd.read_csv(Path(folder) / f"{name}.tsv", sep="\t")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def fits_of(plan, earlier=None, workers=1, scheduler=None):
    *_, fits = run_plan(plan, earlier or {}, workers, scheduler)
    return fits


def read_clinical(files, options):
    return interpret_clinical({role: read_sheet(path) for role, path in files.items()}, options, True, Intake())


def write_files(folder, files):
    """Tables are given as frames, or as text with " / " between the rows."""
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, pd.DataFrame):
            content.to_csv(path, sep="\t")
        else:
            path.write_text(content.replace(" / ", "\n") + "\n", encoding="utf-8")
    return folder


def noted(study, action):
    return study.intake["item"][study.intake["action"] == action].tolist()


def noise_cohort(patients=60, genes=200, seed=0):
    """Log expression, genes x patients, with outcomes that it says nothing of."""
    rng = np.random.default_rng(seed)
    ids = pd.Index([f"C{number:03}" for number in range(patients)], name="patient")
    levels = rng.uniform(5, 11, (genes, 1)) + rng.normal(size=(genes, patients))
    clinical = pd.DataFrame(
        {"time_days": rng.choice(range(30, 2000), patients, False), "event": rng.integers(2, size=patients)}, ids
    )
    return pd.DataFrame(
        levels.round(3), pd.Index([f"GEN{number}" for number in range(genes)], name="gene"), ids
    ), clinical


def factor_cohort(seed, patients=120, genes=600, effect=1.0, name=None):
    """A study whose hazard follows one of six programmes of genes. The programmes are the same for every seed."""
    loadings = np.random.default_rng(0).normal(size=(6, genes)) * (np.arange(genes) % 6 == np.arange(6)[:, None])
    rng = np.random.default_rng([1, seed])
    factors = rng.normal(size=(patients, 6))
    values = rng.uniform(5, 9, genes) + 0.5 * factors @ loadings + rng.normal(size=(patients, genes))
    death, lost = rng.exponential(1000 * np.exp(-effect * factors[:, 0])), rng.uniform(500, 4000, patients)
    columns = pd.MultiIndex.from_product([["mrna"], [f"GEN{at:03}" for at in range(genes)]], names=["layer", "feature"])
    X = pd.DataFrame(values.astype(np.float32), pd.Index([f"P{at}" for at in range(patients)], name="patient"), columns)
    return Study(name or f"cohort{seed}", X, make_outcome(death < lost, np.minimum(death, lost).round() + 1))


def disguised(study, seed=0, patients=None):
    """Some or all of its patients under other names, in another order, each gene on another scale, and rounded."""
    rng = np.random.default_rng(seed)
    part = study.rows(rng.permutation(len(study.X))[:patients])
    genes = part.X[["mrna"]]
    X = (genes * rng.uniform(0.7, 1.5, genes.shape[1]) + rng.uniform(0, 2, genes.shape[1])).round(1).astype(np.float32)
    return replace(part, name="disguised", X=X.set_axis(pd.Index([f"Q{at}" for at in range(len(X))], name="patient")))


def write_study(folder, study):
    clinical = pd.DataFrame({"time_days": study.y["time"], "event": study.y["event"] * 1}, study.X.index)
    return write_files(folder / study.name, {"mrna.tsv": study.X["mrna"].T, "clinical.tsv": clinical})
