"""Shared storage, interruptions and clusters, with real processes on loopback."""

import json
import os
import shutil
import signal
import time

import pandas as pd
import psutil
import pytest
from moto.server import ThreadedMotoServer
from s3fs import S3FileSystem
from support import PAPERS, PROJECT, QUICK, command, fits_of, free_port, read, run_here, small_method

from netprog import NetprogError
from netprog.evaluation.comparison import plan_comparison
from netprog.evaluation.fits import Trial, run_plan
from netprog.evaluation.splits import make_splits


def test_a_teammate_runs_a_stage_from_s3(folders, tmp_path):
    server = ThreadedMotoServer("127.0.0.1", port := free_port(), verbose=False)
    server.start()
    try:
        login = {"key": "test", "secret": "hush-hush", "endpoint_url": f"http://127.0.0.1:{port}"}
        login["client_kwargs"] = {"region_name": "eu-west-1"}
        bucket = S3FileSystem(**login, use_listings_cache=False)
        bucket.mkdir("team")
        conf = shutil.copytree(PROJECT / "conf", tmp_path / "conf")
        (conf / "local/credentials.yml").write_text(json.dumps({"storage": login}))
        shared = {"env": "luad", "conf": conf, "storage": "s3://team/netprog"}
        run_here(study=folders[0], reference=folders[1], settings=PAPERS, **shared)
        run_here(tags="gves", **shared)
        first, second = bucket.glob("team/netprog/luad/*/signature_gves.tsv")
        assert bucket.cat(first) == bucket.cat(second)
        assert not any(b"hush" in bucket.cat(path) for path in bucket.glob("team/netprog/luad/*/r*.*"))
        with pytest.raises(NetprogError, match="cannot be written to"):
            run_here(tags="gves", **shared | {"storage": "s3://no-such-bucket"})
    finally:
        server.stop()


def start(study, reference, storage, *options, settings=QUICK):
    arguments = ["--study", study, "--reference", reference, "--out", storage, "--params", settings, *options]
    return command("netprog", "run", *arguments, wait=False)


def test_two_runs_at_once_keep_to_their_own_data(folders, other_folder, tmp_path):
    runs = [start(study, folders[1], tmp_path, "--pipeline", "gves") for study in (folders[0], other_folder)]
    assert [run.communicate() and run.returncode for run in runs] == [0, 0]
    for folder in tmp_path.glob("simulated/2*"):
        patients = read(folder, "labels")["patient"]
        assert read(folder, "patient_groups")["patient"].isin(patients).all()
    assert sorted(len(read(folder, "labels")) for folder in tmp_path.glob("simulated/2*")) == [90, 150]


def test_after_a_kill_the_next_run_is_right(folders, tmp_path):
    given = {"study": folders[0], "reference": folders[1], "storage": tmp_path}
    good = run_here(pipeline="gves", **given)
    before = {path: path.read_bytes() for path in good.rglob("*") if path.is_file()}
    doomed = start(*given.values())
    while len(list(tmp_path.glob("simulated/*/steps/study.npz*"))) < 2:
        assert doomed.poll() is None
    os.killpg(doomed.pid, signal.SIGKILL)
    doomed.communicate()
    pd.testing.assert_frame_equal(read(run_here(tags="gves", **given), "signature_gves"), read(good, "signature_gves"))
    assert all(path.read_bytes() == content for path, content in before.items())


def test_ctrl_c_stops_the_workers_and_keeps_finished_fits(folders, tmp_path):
    settings = f"{QUICK},compute.workers=2,evaluation.permutations=3000"
    run = start(*folders, tmp_path, "--pipeline", "evaluation", settings=settings)
    while len(list(tmp_path.glob("simulated/.fits/*"))) < 30:  # well into the permutations
        assert run.poll() is None, run.stdout.read()
        time.sleep(0.05)
    workers = psutil.Process(run.pid).children()
    os.killpg(run.pid, signal.SIGINT)
    output = run.communicate(timeout=60)[0]
    assert run.returncode == 130 and "Traceback" not in output
    assert not [w for w in psutil.wait_procs(workers, timeout=5)[1] if w.status() != psutil.STATUS_ZOMBIE]
    assert len(list(tmp_path.glob("simulated/.fits/*"))) >= 30


def test_dask_gives_the_local_result_even_if_a_worker_dies(study, tmp_path):
    from distributed import Client

    address = f"tcp://127.0.0.1:{free_port()}"
    quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    processes = [command("dask", "scheduler", "--host", address, *quiet, cwd=tmp_path, wait=False)]
    worker = ["worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", *quiet]
    processes += [command("dask", *worker, cwd=tmp_path, wait=False) for _ in range(2)]

    try:
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        trial = Trial(study.X, study.y, 2, {name: small_method(name, study) for name in ("gves", "network_cox")})
        splits = make_splits(study, 2, 4, 2, 0)
        plan = plan_comparison(trial, splits)
        for remote in run_plan(plan, {}, -1, address):
            if len(remote) == 3:
                processes[1].kill()
        assert processes[1].poll() == -signal.SIGKILL
        assert remote == fits_of(plan)
    finally:
        for process in processes:
            process.kill()
            process.communicate()


def test_an_unreachable_scheduler_stops_the_run_before_any_work(tmp_path):
    with pytest.raises(NetprogError, match="No Dask scheduler answers"):
        run_here(settings=f"compute.scheduler=tcp://127.0.0.1:{free_port()}", storage=tmp_path)
    assert not list(tmp_path.iterdir())
