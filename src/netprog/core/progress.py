"""Progress with the time left: a bar on a terminal, occasional log lines elsewhere."""

import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from typing import TypeVar

import rich
import rich.progress

Item = TypeVar("Item")
_LOG_EVERY_SECONDS = 20
_silent = ContextVar("silent", default=False)
logger = logging.getLogger(__name__)


@contextmanager
def silenced() -> Iterator[None]:
    """For work that is itself one step of something tracked."""
    token = _silent.set(True)
    try:
        yield
    finally:
        _silent.reset(token)


def track(items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    if _silent.get() or not total:
        yield from items
    elif rich.get_console().is_terminal:
        yield from rich.progress.track(items, description, total, transient=True, console=rich.get_console())
    else:
        start = shown = time.monotonic()
        for done, item in enumerate(items, start=1):
            yield item
            if (now := time.monotonic()) - shown > _LOG_EVERY_SECONDS:
                left, shown = timedelta(seconds=round((now - start) / done * (total - done))), now
                logger.info("%s: %d of %d, about %s left", description, done, total, left)
