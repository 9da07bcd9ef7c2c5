"""Which column is the time and which the status: from their names, their values, and each other."""

import math
from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from netprog.core.errors import NetprogError, examples
from netprog.core.ids import slug
from netprog.reading import synonyms
from netprog.reading.cells import by_value, is_number, spelling
from netprog.reading.column_names import OutcomeName, parse_name
from netprog.reading.options import IntakeOptions
from netprog.reading.sheets import Sheet
from netprog.reading.statuses import looks_like_status, meanings
from netprog.reading.synonyms import DAYS_IN

_SAME_TIMES = 0.99  # their rank correlation
_SAME_STATUSES = 0.9  # the share of patients


class Chosen(NamedTuple):
    time: str | None  # None also where the dead and the living have their times apart
    status: str | None


def choose_columns(sheet: Sheet, options: IntakeOptions) -> Chosen:
    """A column that names the endpoint goes before one that names none, which must not be another outcome's half."""
    named_times, plain_times = _candidates(sheet, options.endpoint, "time")
    named_statuses, plain_statuses = _candidates(sheet, options.endpoint, "status")
    apart = options.endpoint == "OS" and sheet.find(synonyms.DAYS_TO_DEATH) and sheet.find(synonyms.DAYS_TO_CONTACT)
    times = named_times or ([] if apart else plain_times)
    statuses = named_statuses or plain_statuses
    if plain_times and plain_statuses and not apart:
        # That is a whole outcome. It lends its time or its status only if it is the same outcome.
        times = times if named_statuses else [*named_times, *plain_times]
        statuses = statuses if named_times else [*named_statuses, *plain_statuses]
    return Chosen(
        sheet.named(options.time_column, "time_column")
        if options.time_column
        else _agreed(sheet, times, "time_column", _same_times),
        sheet.named(options.event_column, "event_column")
        if options.event_column
        else _agreed(sheet, statuses, "event_column", _same_statuses),
    )


def _candidates(sheet: Sheet, endpoint: str, role: str) -> tuple[list[str], list[str]]:
    """The columns of that role under the endpoint's best name, and those that name no endpoint."""
    by_subject: dict[str, list[str]] = {}
    for column in sheet.rows.columns:
        name = parse_name(column)
        if (
            name
            and slug(column) not in synonyms.DAYS_TO_DEATH + synonyms.DAYS_TO_CONTACT
            and _role(sheet, column, name) == role
        ):
            by_subject.setdefault(name.subject, []).append(column)
    named = next((by_subject[subject] for subject in synonyms.ENDPOINTS[endpoint] if subject in by_subject), [])
    plain = by_subject.get("", [])
    if role == "status":  # words such as "dead" or "relapsed" name an endpoint too
        others = ["relapse"] if endpoint in ("OS", "DSS") else ["alive"]
        plain = [column for column in plain if not meanings(sheet, column).isin(others).any()]
    return sorted(named, key=_finest), sorted(plain, key=_finest)


def _role(sheet: Sheet, column: str, name: OutcomeName) -> str | None:
    cells = sheet.rows[column].dropna()
    if cells.empty:
        return None
    is_numeric = by_value(cells, is_number).mean() > 0.5
    if name.role == "time":
        is_a_year = name.unit and DAYS_IN[name.unit] > 365 and cells.str.fullmatch(r"(19|20)\d\d(\.0)?").all()
        return "time" if is_numeric and not is_a_year else None  # not a date, nor a word as under "biopsy time"
    if looks_like_status(sheet, column):
        return "status"
    if name.role == "status":
        return "status" if slug(column) not in synonyms.LABEL else None
    return "time" if is_numeric else None


def _finest(column: str) -> float:
    name = parse_name(column)
    return DAYS_IN[name.unit] if name and name.unit else math.inf


def _agreed(sheet: Sheet, columns: list[str], parameter: str, same: Callable[[Sheet, str, str], bool]) -> str | None:
    """The first, if the others say the same."""
    for other in columns[1:]:
        if not same(sheet, columns[0], other):
            raise NetprogError(
                f"{sheet.path} has both {examples([columns[0], other])}, which differ: "
                f"choose one with `intake.{parameter}`."
            )
    return columns[0] if columns else None


def _same_times(sheet: Sheet, first: str, second: str) -> bool:
    times = pd.DataFrame({at: sheet.numbers(column).to_numpy() for at, column in enumerate((first, second))})
    return bool(times.corr("spearman").iloc[0, 1] > _SAME_TIMES)


def _same_statuses(sheet: Sheet, first: str, second: str) -> bool:
    """Whether they divide the patients alike, whatever their codes. One that is no status at all is no rival."""
    if not looks_like_status(sheet, second):
        return True
    counts = pd.crosstab(*(by_value(sheet.rows[column], spelling).to_numpy() for column in (first, second))).to_numpy()
    return bool(min(counts.max(axis=0).sum(), counts.max(axis=1).sum()) >= _SAME_STATUSES * counts.sum())
