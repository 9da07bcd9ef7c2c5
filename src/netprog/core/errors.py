"""The error that users can fix themselves."""

import errno
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Self

_DISK_IS_FULL = (errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC))


class NetprogError(ValueError):
    """Bad input or parameters. The commands show it without a traceback.

    Parameters
    ----------
    message : str
        Names the cause and the fix.

    Examples
    --------
    >>> try:
    ...     netprog.GVES().fit(study.X, study.y)
    ... except netprog.NetprogError as error:
    ...     print(error)
    GVES needs a network: pass network=study.network.
    """


@dataclass(frozen=True)
class Failure:
    """Stands in for a result that a method could not give, so that the other methods go on."""

    reason: str

    @classmethod
    def of(cls, error: Exception) -> Self:
        return cls(in_one_sentence(error) or f"{type(error).__name__}: {error}")


def examples(items: Iterable[object], count: int = 3) -> str:
    """The first few items, for a message."""
    return ", ".join(repr(str(item)[:60]) for item in islice(items, count))


def in_one_sentence(error: BaseException | None) -> str | None:
    """For a fault that the user can mend, even where a library has wrapped it; None for any other."""
    while error is not None:
        if isinstance(error, NetprogError):
            return str(error)
        if isinstance(error, MemoryError):
            return "There is not enough memory: lower `compute.workers`, or keep fewer `features.layers`."
        if isinstance(error, OSError) and error.errno in _DISK_IS_FULL:
            return (
                "The disk is full: free some space under `storage` and the temporary folder, and the same command goes "
                "on from the finished fits."
            )
        error = error.__cause__
    return None


def showing_user_errors(show_others: Callable[..., object]) -> Callable[..., object]:
    """An exception hook that prints such a fault as its sentence alone."""

    def show(kind: type[BaseException], error: BaseException, traceback: object) -> None:
        if (sentence := in_one_sentence(error)) is None:
            show_others(kind, error, traceback)
        else:
            print(f"Error: {sentence}", file=sys.stderr)

    return show


def without_examples(message: str) -> str:
    """For what is passed on: a message's quoted examples may be patients' ids or values."""
    return re.sub(r"""(?<!\w)(?:'[^']*'|"[^"]*")(?:, (?:'[^']*'|"[^"]*"))*""", "...", message)
