"""The account of what was dropped, renamed or decided while reading."""

from collections.abc import Iterable

import pandas as pd

COLUMNS = ["source", "kind", "item", "action", "reason"]

NOT_COMPARED = "left out of the comparison"
PASSED_OVER = "passed over"
CHECK = "check"  # the action for what was read, but looks wrong


class Intake:
    def __init__(self, rows: Iterable[tuple[str, str, str, str, str]] = ()) -> None:
        self.rows = list(rows)

    def note(self, source: str, kind: str, items: Iterable[object], action: str, reason: str) -> None:
        self.rows += [(source, kind, str(item), action, reason) for item in items]

    def has(self, source: str, reason: str) -> bool:
        return any(row[0] == source and row[-1] == reason for row in self.rows)

    def table(self) -> pd.DataFrame:
        # Layers are read side by side, so only the order within a source is repeatable.
        return pd.DataFrame(self.rows, columns=COLUMNS, dtype="str").sort_values(
            "source", kind="stable", ignore_index=True
        )
