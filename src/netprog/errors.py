"""The error that users can fix themselves."""

from collections.abc import Iterable
from itertools import islice


class NetprogError(ValueError):
    """Bad input or parameters. The message names the cause and the fix, and is shown without a traceback."""


def examples(items: Iterable[object], count: int = 3) -> str:
    """The first few items, for a message."""
    return ", ".join(repr(str(item)[:60]) for item in islice(items, count))
