"""The one parallel seam: joblib, on threads within a fit and on processes or Dask across fits."""

import logging
import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, TypeVar, cast

import psutil
from joblib import Parallel, cpu_count, delayed, parallel_config
from threadpoolctl import ThreadpoolController

from netprog.core.errors import NetprogError
from netprog.core.progress import track

if TYPE_CHECKING:
    from distributed import Client

Item = TypeVar("Item")
Result = TypeVar("Result")
Shared = TypeVar("Shared")
_CONNECT_SECONDS = 5


def in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None, description: str
) -> Iterator[Result]:
    """Results in order, for work that releases the interpreter lock."""
    results = Parallel(n_jobs, backend="threading", return_as="generator")(map(delayed(work), items))
    return track(results, len(items), description)


def side_by_side(work: Callable[[Item], Result], items: Sequence[Item]) -> dict[Item, Result]:
    """Each item's result, from threads: for a few large pieces of work in Arrow or NumPy."""
    return dict(zip(items, Parallel(n_jobs=-1, backend="threading")(map(delayed(work), items))))


def affordable(workers: int, bytes_each: int) -> int:
    """For -1, a worker for each core that free memory allows."""
    return workers if workers != -1 else max(1, min(cpu_count(), psutil.virtual_memory().available // bytes_each))


def on_workers(
    work: Callable[[Shared, Item], Result], shared: Shared, items: Sequence[Item], workers: int, scheduler: str | None
) -> Iterator[Result]:
    """`work(shared, item)` for each item, as each finishes. `shared` reaches each worker once."""
    with _backend(shared, workers, scheduler):
        parallel = Parallel(return_as="generator_unordered", batch_size=1)
        # A worker that has grown, as by importing torch, is replaced. That loses nothing.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        try:
            yield from parallel(delayed(work)(shared, item) for item in items)
        except BrokenExecutor:
            raise NetprogError(
                "A worker was killed, most likely for want of memory: run again with fewer `compute.workers`, which "
                "goes on from the finished fits."
            ) from None


@contextmanager
def _backend(shared: object, workers: int, scheduler: str | None) -> Iterator[None]:
    if scheduler is None:
        # Large arrays travel as one memory-mapped file.
        with parallel_config("loky", n_jobs=workers, initializer=_start_worker, initargs=(os.getpid(),)):
            yield
        return
    with connect(scheduler) as client:
        if not client.nthreads():  # a batch system may keep them queued for long
            logging.getLogger(__name__).info("Waiting for a worker to join %s", scheduler)
            client.wait_for_workers(1)
        with parallel_config("dask", client=client, scatter=[shared], n_jobs=-1):
            yield


def _start_worker(run: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent stops its workers
    threading.Thread(target=_end_with, args=(run,), daemon=True).start()


def _end_with(run: int) -> None:
    """A run that is killed outright cannot stop its workers."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(run)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(1)


def connect(scheduler: str) -> "Client":
    try:
        from distributed import Client
    except ImportError:
        raise NetprogError("`compute.scheduler` needs Dask: install netprog with its `dask` extra.") from None
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise NetprogError(
            f"No Dask scheduler answers at {scheduler}: start it or correct `compute.scheduler`."
        ) from None
    return client


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """For small linear algebra. NumPy and SciPy each bring their own threads, which then wait on each other's cores."""
    return cast(AbstractContextManager[object], _thread_pools().limit(limits=1, user_api="blas"))
