"""Each fault is recovered from, or ends in one sentence with nothing lost."""

import errno
import json
import os
import shutil
import signal
import sys
import time
from pathlib import Path

import fsspec
import psutil
import pytest
from support import QUICK, command, read, run_here

from netprog import NetprogError
from netprog.archive.files import whole_or_nothing
from netprog.core.errors import in_one_sentence
from netprog.core.parallel import on_workers

PYTHON = Path(sys.executable).name
SETTINGS = f"{QUICK},evaluation.methods=gves+ridge_cox"


@pytest.fixture(scope="module")
def first(folders, tmp_path_factory):
    """Brackets would be a pattern to a glob."""
    root = tmp_path_factory.mktemp("faults") / "ours [2027]"
    study, reference = (shutil.copytree(folder, root / f"{folder.name} [a]") for folder in folders)
    return run_here(study=study, reference=reference, storage=root / "out[1]", cohort="mine", settings=SETTINGS)


@pytest.fixture
def copied(first, tmp_path):
    return shutil.copytree(first.parent, tmp_path / "out[1]" / "mine") / first.name


def stage(tags, earlier):
    """With only the cohort named."""
    return run_here(tags=tags, storage=earlier.parents[1], cohort="mine", settings=SETTINGS)


def test_a_stage_needs_only_the_cohort(copied):
    assert read(stage("gves", copied), "signature_gves").equals(read(copied, "signature_gves"))
    with pytest.raises(NetprogError, match="no stage 'nope'"):
        stage("nope", copied)


def test_damaged_fits_are_made_again_and_the_others_are_not(copied, caplog):
    for path, content in zip(sorted((copied.parent / ".fits").iterdir()), ["{}", "", "[1]"]):
        path.write_text(content)
    assert read(stage("evaluation", copied), "metrics").equals(read(copied, "metrics"))
    assert "3 fits to do, 3 done before" in caplog.text


@pytest.mark.parametrize("content", [None, "", "{}"])
def test_a_lost_intermediate_or_record_is_one_sentence(copied, content):
    if content is None:
        (copied / "steps/study.npz").unlink()
    else:
        (copied / ".records/steps/study.npz.json").write_text(content)
    with pytest.raises(NetprogError, match="has no stored `study`: run the stage with --pipeline"):
        stage("gves", copied)


def test_intermediates_of_another_version_are_used_and_named(copied, caplog):
    assert "another version" not in (stage("reporting", copied) / "report.html").read_text()
    record = json.loads((copied / "run.json").read_text())
    (copied / "run.json").write_text(json.dumps(record | {"software": {"netprog": "0.0.9", "code": "abc"}}))
    again = stage("reporting", copied)
    told = [caplog.text, *((again / name).read_text() for name in ("run.json", "report.html"))]
    assert all("netprog 0.0.9, code abc" in text for text in told)


def test_a_full_disk_is_one_sentence_and_leaves_no_part(tmp_path):
    # A limit on the size of files fails a write as a full disk does.
    limited = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (300_000,) * 2)"
    program = f"{limited}; from netprog.project.console import main; main()"
    run = command(PYTHON, "-c", program, "run", "--out", tmp_path, "--params", QUICK)
    assert (
        run.returncode == 1 and run.stderr.startswith("Error: The disk is full") and not list(tmp_path.rglob("*.part"))
    )


def test_wrapped_faults_are_found_and_others_are_not():
    wrapped = RuntimeError()
    wrapped.__cause__ = MemoryError()
    assert "not enough memory" in in_one_sentence(wrapped) and "full" in in_one_sentence(OSError(errno.ENOSPC, ""))
    assert in_one_sentence(OSError(errno.EIO, "")) is None


@pytest.mark.parametrize("protocol", ["memory", "file"])
def test_an_interrupted_save_keeps_what_was_there(protocol, tmp_path):
    system, path = fsspec.filesystem(protocol), f"{tmp_path}/model.npz"
    with whole_or_nothing(system, path) as file:
        file.write(b"whole")
    with pytest.raises(KeyboardInterrupt), whole_or_nothing(system, path) as file:
        file.write(b"ha")
        raise KeyboardInterrupt
    assert system.cat_file(path) == b"whole" and system.ls(str(tmp_path), detail=False) == [path]


def test_a_killed_worker_is_one_sentence():
    with pytest.raises(NetprogError, match="A worker was killed"):
        list(on_workers(lambda *_: os.kill(os.getpid(), signal.SIGKILL), None, [1, 2], 2, None))


def test_workers_end_with_a_killed_run():
    work = "lambda *_: (print(__import__('os').getpid(), flush=True), __import__('time').sleep(300))"
    program = f"from netprog.core.parallel import on_workers; list(on_workers({work}, None, [1, 2], 2, None))"
    run = command(PYTHON, "-c", program, wait=False)
    workers = [psutil.Process(int(run.stdout.readline())) for _ in range(2)]
    run.kill()
    run.wait()
    for _ in range(100):
        if not (alive := [own for own in workers if own.is_running() and own.status() != psutil.STATUS_ZOMBIE]):
            break
        time.sleep(0.2)
    assert not alive


def test_the_default_methods_run_without_scikit_survival(tmp_path):
    program = "import sys; sys.modules['sksurv'] = None; from netprog.project.console import main; main()"
    settings = f"{QUICK},evaluation.methods=network_cox+network_cox_panel+ridge_cox+clinical_cox+coxnet"
    assert command(PYTHON, "-c", program, "run", "--out", tmp_path, "--params", settings).returncode == 0
    failures = read(next(tmp_path.glob("simulated/2*")), "failures")
    assert failures["method"].tolist() == ["coxnet"] and "`survival` extra" in failures["reason"][0]


def test_intermediates_from_before_there_was_an_atlas_are_used(copied):
    for path in copied.glob(".records/**/*.json"):
        record = json.loads(path.read_text())
        lineage = {
            key: value
            for key, value in record["lineage"].items()
            if not key.startswith(("atlas", "evaluation.methods"))
        }
        path.write_text(json.dumps(record | {"lineage": lineage}))
    assert (stage("reporting", copied) / "headline.txt").read_text() == (copied / "headline.txt").read_text()
