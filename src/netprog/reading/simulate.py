"""A simulated four-layer cohort with planted prognostic modules. No real patient is in it."""

import tempfile
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from netprog.core.network import Network
from netprog.core.study import Study
from netprog.reading.files import Files
from netprog.reading.find import find_study
from netprog.reading.load import load_study
from netprog.reading.reference import find_reference

MODULE_SIZE = 30
# Each planted module's layer, and its log hazard ratio for one standard deviation of its activity.
PLANTED = [("mrna", 0.8), ("mrna", -0.7), ("cna", 0.5), ("methylation", -0.5)]
_DECOYS = 8  # co-expressed modules with no bearing on survival


def simulate_study(patients: int = 200, genes: int = 1000, seed: int = 0) -> Study:
    """A made-up cohort with four layers, a network, and prognostic modules planted in it.

    Parameters
    ----------
    patients, genes : int
        Its size.
    seed : int
        Seeds share the network and its modules, but no patient.

    Examples
    --------
    >>> netprog.simulate_study(patients=40, genes=200).X["mrna"].shape
    (40, 200)
    """
    with tempfile.TemporaryDirectory(prefix="netprog-") as folder:
        return replace(load_study(*write_simulation(Path(folder), patients, genes, seed)), simulated=True)


@cache
def simulated_files() -> tuple[Files, Files]:
    """The embedded cohort's study and reference files, in a folder that lasts as long as the process."""
    scratch = tempfile.TemporaryDirectory(prefix="netprog-")
    study, reference = write_simulation(Path(scratch.name))
    return replace(find_study(study), simulated=True, scratch=[scratch]), find_reference(reference)


def grow_modules(network: Network, number: int, size: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Disjoint connected sets of genes, each grown by adding the gene that is most tied to it."""
    free, modules = network.degree > 0, []
    for _ in range(number):
        members, ties = [rng.choice(np.flatnonzero(free))], np.zeros(len(free))
        while True:
            free[members[-1]] = False
            ties[network.adjacency[[members[-1]]].indices] += 1
            merit = free * ties / np.sqrt(np.maximum(network.degree, 1))
            if len(members) == size or not merit.any():
                break
            members.append(merit.argmax())
        modules.append(np.array(members))
    return modules


def write_simulation(
    folder: Path, patients: int = 200, genes: int = 1000, seed: int = 0, network: Network | None = None
) -> tuple[Path, Path]:
    """Write a study folder and a reference folder. Seeds share the network and its modules, but no patient."""
    shared, rng = np.random.default_rng(0), np.random.default_rng([1, seed])
    network = network or _made_up_network(genes)
    extra = (f"SIM{number:05}" for number in count(len(network.genes) + 1))
    names = pd.Index([*network.genes, *(next(extra) for _ in range(genes - len(network.genes)))])
    size = min(MODULE_SIZE, len(network.genes) // (2 * (len(PLANTED) + _DECOYS)))
    modules = grow_modules(network, len(PLANTED) + _DECOYS, size, shared)
    activity = rng.standard_normal((len(modules), patients), np.float32)
    ids = [f"SIMULATED-{seed}-{number:05}" for number in range(1, patients + 1)]
    study, reference = folder / "simulated", folder / "reference"
    for path in (study, reference):
        path.mkdir(parents=True, exist_ok=True)

    def layer(name: str) -> np.ndarray:
        values = rng.standard_normal((len(names), patients), np.float32)
        for members, active, (home, _) in zip(modules, activity, PLANTED + [("mrna", 0)] * _DECOYS):
            values[members] += active * (home == name)
        return values

    def write(name: str, values: np.ndarray, share_of_patients: float) -> None:
        kept = np.flatnonzero(rng.random(patients) < share_of_patients)
        columns = {"gene": names} | {ids[at]: values[:, at] for at in kept}
        pyarrow.csv.write_csv(pa.table(columns), study / f"{name}.tsv", pyarrow.csv.WriteOptions(delimiter="\t"))

    baseline = shared.uniform(5, 10, (len(names), 1)).astype(np.float32)
    write("mrna", rng.poisson(2 ** (baseline + 0.7 * layer("mrna"))).astype(np.int32), 1)
    write("cna", np.round(0.3 * layer("cna"), 2), 0.95)
    write("methylation", np.round(1 / (1 + np.exp(-0.8 * layer("methylation"))), 3), 0.9)
    mutated = rng.random((len(names), patients), np.float32) < 0.01
    drivers = modules[0][:3]
    mutated[drivers] = rng.random((len(drivers), patients)) < 0.25
    write("mutations", mutated.astype(np.int8), 0.9)

    age, stage = rng.normal(62, 10, patients).round(), rng.choice([1, 2, 3, 4], patients, p=[0.3, 0.35, 0.25, 0.1])
    hazard = np.array([effect for _, effect in PLANTED]) @ activity[: len(PLANTED)]
    hazard += 0.02 * (age - 62) + 0.3 * (stage - 2) + 0.3 * mutated[drivers].sum(axis=0)
    death, contact = rng.exponential(1400 * np.exp(-hazard)), rng.uniform(300, 3000, patients)
    clinical = {"patient": ids, "time_days": np.ceil(np.minimum(death, contact)), "event": (death <= contact) * 1}
    clinical |= {"age": age, "sex": rng.choice(["female", "male"], patients), "stage": stage}
    titles = [f"SIMULATED planted {home} module {at}" for at, (home, _) in enumerate(PLANTED, 1)]
    titles += [f"SIMULATED decoy module {at}" for at in range(1, _DECOYS + 1)]
    tables = {
        study / "clinical.tsv": clinical,
        reference / "network.tsv": dict(zip(["gene1", "gene2"], (network.genes[end] for end in network.edges))),
        reference / "drivers.tsv": {"symbol": names[np.r_[drivers, modules[-1][:5]]], "cancer_type": "simulated"},
    }
    for path, table in tables.items():
        pd.DataFrame(table).to_csv(path, sep="\t", index=False)
    lines = ["\t".join([title, "simulated", *names[members]]) + "\n" for title, members in zip(titles, modules)]
    (reference / "modules.gmt").write_text("".join(lines), encoding="utf-8")
    return study, reference


def _made_up_network(genes: int) -> Network:
    """Hubs and triangles, as in real interaction networks."""
    import networkx as nx

    edges = np.array(nx.powerlaw_cluster_graph(genes, 6, 0.7, seed=0).edges).T + 1
    return Network.from_edges(*([f"SIM{number:05}" for number in end] for end in edges))
