"""The error that users can fix themselves."""

import sys
from collections.abc import Callable, Iterable
from itertools import islice


class NetprogError(ValueError):
    """Bad input or parameters. The message names the cause and the fix, and is shown without a traceback."""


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
