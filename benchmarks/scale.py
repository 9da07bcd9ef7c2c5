"""Each feature's time and peak memory through each interface, at a usual size and at ten times that.

Usage: python benchmarks/scale.py DATA [reading] [run] [predict] [validate] [pool] [atlas]

The cohorts are simulated, with 5,000 of the atlas's genes. Only DATA's reference folder is used. Each row is a new
process with an empty storage, and its memory includes its workers'.
"""

import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import layouts
import pandas as pd
from speed import command

import netprog
from netprog.project.benchmark import measured

GENES, PATIENTS, COHORT_PATIENTS = 5000, (500, 5000), 150
METHODS = ["network_cox", "network_cox_panel"]
Commands = Iterator[tuple[str, dict[str, list[object]]]]  # a title, and each interface's command line


class Bench:
    def __init__(self, reference: Path, scratch: Path) -> None:
        self.reference, self.scratch = reference, scratch
        atlas = netprog.load_atlas()
        self.genes = pd.Series((atlas.weights != 0).sum(axis=1), atlas.genes).nlargest(GENES).index

    def cohort(self, patients: int, seed: int = 0, layout: Callable[..., None] = layouts.plain) -> Path:
        if not (folder := self.scratch / f"{layout.__name__}{patients}s{seed}").exists():
            folder.mkdir()
            layout(folder, *layouts.simulate(self.genes, patients, seed))
        return folder

    def cohorts(self, count: int) -> list[Path]:
        return [self.cohort(COHORT_PATIENTS, seed) for seed in range(1, count + 1)]

    @cached_property
    def model(self) -> Path:
        study = netprog.load_study(self.cohort(400, 99), self.reference)
        model = netprog.Model.from_estimator(netprog.NetworkCox().fit(study.X, study.y), study)
        netprog.save(model, path := self.scratch / "model.npz")
        return path

    def console(self, *arguments: object) -> list[object]:
        return ["netprog", *arguments, "--out", Path(mkdtemp(dir=self.scratch), "out")]

    def kedro(self, pipeline: str, **parameters: object) -> list[object]:
        parameters |= {"reference": self.reference, "storage": mkdtemp(dir=self.scratch)}
        listed = ",".join(f"{name}={value}" for name, value in parameters.items())
        return ["kedro", "run", "--pipelines", pipeline, "--params", listed]

    def api(self, folders: list[Path], statement: str) -> list[object]:
        loading = f"studies = [n.load_study(own, {str(self.reference)!r}) for own in {list(map(str, folders))}]"
        return ["python", "-c", f"import netprog as n; {loading}; {statement}"]


def _each(option: str, folders: list[Path]) -> list[object]:
    return [word for folder in folders for word in (option, folder)]


def _joined(items: list) -> str:
    return "+".join(map(str, items))


def reading(bench: Bench) -> Commands:
    for layout in (layouts.plain, layouts.geo, layouts.cbioportal, layouts.gdc):
        for patients in PATIENTS:
            folder = bench.cohort(patients, layout=layout)
            console = ["netprog", "check", "--study", folder, "--reference", bench.reference]
            lines = {"console": console, "kedro": bench.kedro("preprocessing", study=folder)}
            yield f"{layout.__name__}, {patients} patients", lines | {"api": bench.api([folder], "")}


def _analysis(bench: Bench, folders: list[Path]) -> dict[str, list[object]]:
    """The API cross-validates the same fits, and makes no report."""
    listed = f"evaluation.methods={_joined(METHODS)}"
    return {
        "console": bench.console("run", *_each("--study", folders), "--reference", bench.reference, "--params", listed),
        "kedro": bench.kedro("__default__", study=_joined(folders), **{"evaluation.methods": _joined(METHODS)}),
        "api": bench.api(folders, f"n.compare(n.pool(studies), {[*METHODS, 'network_cox_no_atlas']}, 2)"),
    }


def run(bench: Bench) -> Commands:
    for patients in PATIENTS:
        yield f"{patients} patients", _analysis(bench, [bench.cohort(patients)])


def pool(bench: Bench) -> Commands:
    for count in (2, 20):
        yield f"{count} cohorts", _analysis(bench, bench.cohorts(count))


def predict(bench: Bench) -> Commands:
    for patients in PATIENTS:
        folder = bench.cohort(patients)
        lines = {
            "console": bench.console("predict", "--model", bench.model, "--study", folder),
            "kedro": bench.kedro("prediction", model=bench.model, study=folder),
            "api": bench.api([folder], f"n.load_model({str(bench.model)!r}).apply(studies[0])"),
        }
        yield f"{patients} patients", lines


def validate(bench: Bench) -> Commands:
    for count in (3, 30):
        folders = bench.cohorts(count)
        lines = {
            "console": bench.console("validate", "--model", bench.model, *_each("--study", folders)),
            "kedro": bench.kedro("validation", model=bench.model, validate=_joined(folders)),
            "api": bench.api(folders, f"n.validate([n.load_model({str(bench.model)!r})], studies)"),
        }
        yield f"{count} cohorts", lines


def atlas(bench: Bench) -> Commands:
    for count in (2, 20):
        folders = bench.cohorts(count)
        lines = {
            "console": bench.console("atlas", "--cancer", "ours", *_each("--study", folders)),
            "api": bench.api(folders, "n.build_atlas([n.AtlasEntry('ours', own) for own in studies], n.load_atlas())"),
        }
        yield f"{count} cohorts", lines


if __name__ == "__main__":
    print("interface\twhat\tseconds\tpeak_gb")
    with TemporaryDirectory() as scratch:
        bench = Bench(Path(sys.argv[1]).absolute() / "reference", Path(scratch))
        for feature in (reading, run, predict, validate, pool, atlas):
            for title, lines in feature(bench) if feature.__name__ in (sys.argv[2:] or [feature.__name__]) else ():
                for interface, line in lines.items():
                    with measured(interface, f"{feature.__name__}: {title}", in_children=True):
                        command(*line)()
