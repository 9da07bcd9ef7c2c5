"""`netprog benchmark`: the time and peak memory of every method and stage, through each interface."""

import json
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from netprog.core.errors import NetprogError
from netprog.core.gene_names import GeneNames
from netprog.core.progress import silenced
from netprog.methods.registry import METHODS, make_method
from netprog.project.conf import conf_folder
from netprog.reading.edges import build_network, read_edges
from netprog.reading.intake import Intake
from netprog.reading.load import load_study
from netprog.reading.reference import find_reference
from netprog.reading.simulate import write_simulation


def _resident(children: bool) -> int:
    """Bytes held by this process, or by its descendants with their shared pages counted once."""
    if not children:
        return int(psutil.Process().memory_info().rss)
    total = 0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            memory = child.memory_full_info()
            total += getattr(memory, "pss", memory.rss)
    return total


@contextmanager
def measured(interface: str, what: str, in_children: bool) -> Iterator[None]:
    """Print a row of the seconds and the peak memory, of this process or of those that it starts."""
    peaks, done = [_resident(in_children)], threading.Event()

    def watch() -> None:
        while not done.wait(0.3 if in_children else 0.02):
            peaks.append(_resident(in_children))

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    try:
        yield
        print(f"{interface}\t{what}\t{time.perf_counter() - start:.2f}\t{max(peaks) / 2**30:.2f}", flush=True)
    except NetprogError as error:
        print(f"{interface}\t{what}\tfailed: {error}", flush=True)
    finally:
        done.set()


def _through_api(study: Path, reference: Path, horizon: float, methods: list[str]) -> None:
    loaded = None
    with measured("api", "load_study", in_children=False):
        loaded = load_study(study, reference)
    if loaded is None:
        return
    for name in methods:
        method = make_method(name, {"network": loaded.network, "horizon_years": horizon})
        with measured("api", f"fit {name}", in_children=False), silenced():
            method.fit(loaded.X, loaded.y)


def _through_command(interface: str, study: Path, reference: Path, settings: str, scratch: Path) -> None:
    """A whole run in a new process and an empty storage, so that nothing comes from a cache of fits."""
    storage = scratch / interface
    settings += f",study={study},reference={reference},storage={storage}"
    project = conf_folder().parent
    if interface == "kedro" and not (project / "pyproject.toml").exists():
        print("kedro\twhole run\tskipped: it needs a checkout")
        return
    program = shutil.which({"console": "netprog", "kedro": "kedro"}[interface], path=Path(sys.executable).parent)
    with measured(interface, "whole run", in_children=True):
        finished = subprocess.run([str(program), "run", "--params", settings], cwd=project, capture_output=True)
        if finished.returncode:
            raise NetprogError(finished.stderr.decode(errors="replace").strip()[-300:])
    stages: dict[str, float] = {}
    for record in storage.glob("*/*/run.json"):
        for node, seconds in json.loads(record.read_bytes())["seconds"].items():
            stages[node.partition(".")[0]] = stages.get(node.partition(".")[0], 0) + seconds
    for stage, seconds in stages.items():
        print(f"{interface}\tstage {stage}\t{seconds:.2f}\t")


def run_benchmark(
    study: str | None, reference: str | None, horizon: float, patients: int, genes: int, methods: str, interfaces: str
) -> None:
    """Print a row for each measurement. Methods that share a process also share its imports and its memory."""
    names = list(METHODS) if methods == "all" else methods.split("+")
    if unknown := set(interfaces.split("+")) - {"api", "console", "kedro"}:
        raise NetprogError(f"There is no interface {unknown.pop()!r}: choose from api, console and kedro.")
    if study and not reference:
        raise NetprogError("--study needs --reference.")
    with tempfile.TemporaryDirectory(prefix="netprog-") as scratch:
        if study and reference:
            folders = Path(study).absolute(), Path(reference).absolute()
        else:
            network = (
                build_network(read_edges(find_reference(reference)), GeneNames(), None, Intake()) if reference else None
            )
            folders = write_simulation(Path(scratch), patients, genes, network=network)
        print("interface\twhat\tseconds\tpeak_gb", flush=True)
        for interface in interfaces.split("+"):
            if interface == "api":
                _through_api(*folders, horizon, names)
            else:
                settings = f"horizon_years={horizon},evaluation.methods={methods}"
                _through_command(interface, *folders, settings, Path(scratch))
