"""The error that users can fix themselves."""

import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Self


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
        return cls(str(error) if isinstance(error, NetprogError) else f"{type(error).__name__}: {error}")


def examples(items: Iterable[object], count: int = 3) -> str:
    """The first few items, for a message."""
    return ", ".join(repr(str(item)[:60]) for item in islice(items, count))


def showing_user_errors(show_others: Callable[..., object]) -> Callable[..., object]:
    """An exception hook that prints a NetprogError as its message alone, even where Kedro has wrapped it."""

    def show(kind: type[BaseException], error: BaseException, traceback: object) -> None:
        cause: BaseException | None = error
        while cause is not None and not isinstance(cause, NetprogError):
            cause = cause.__cause__
        if cause is None:
            show_others(kind, error, traceback)
        else:
            print(f"Error: {cause}", file=sys.stderr)

    return show


def without_examples(message: str) -> str:
    """For what is passed on: a message's quoted examples may be patients' ids or values."""
    return re.sub(r"""(?<!\w)(?:'[^']*'|"[^"]*")(?:, (?:'[^']*'|"[^"]*"))*""", "...", message)
