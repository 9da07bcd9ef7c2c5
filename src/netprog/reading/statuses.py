"""Which value of a status column is the event."""

import re

import pandas as pd

from netprog.core.errors import NetprogError, examples
from netprog.core.ids import slug
from netprog.reading import synonyms
from netprog.reading.cells import by_value, spelling
from netprog.reading.column_names import parse_name
from netprog.reading.sheets import Sheet

_TOLERATED = 0.1  # the share of events that may be among patients whom another column calls alive
_MOST_CODES = 6
_DEATHS = ("dead", "died of another cause")


def meanings(sheet: Sheet, column: str) -> pd.Series:
    """What each status says in words, or through a legend in the column's name; NaN where it says nothing."""
    name = parse_name(column)

    def meaning(cell: str) -> str | None:
        code = spelling(cell)
        words = re.sub(r"^\d_", "", name.legend.get(code, code) if name else code)  # as in cBioPortal's 1:DECEASED
        return next((said for said, pattern in synonyms.STATUSES.items() if re.match(pattern, words)), None)

    return by_value(sheet.rows[column], meaning)


def looks_like_status(sheet: Sheet, column: str) -> bool:
    codes = by_value(sheet.rows[column].dropna(), spelling)
    return bool(codes.isin([*synonyms.IS_YES, "2"]).all() or meanings(sheet, column).count() > len(codes) / 2)


def read_events(sheet: Sheet, column: str, endpoint: str, event_value: str | None) -> pd.Series:
    """1 for the event and 0 for none. What the words say, what the name implies and who is known to live must agree."""
    codes, said = by_value(sheet.rows[column], spelling), meanings(sheet, column)
    if said.isna().all() and codes.nunique() > _MOST_CODES:
        raise NetprogError(
            f"{sheet.path}, column {column!r}, has {codes.nunique()} different values, so it is no status: "
            "name the right column with `intake.event_column`."
        )
    witness, alive = _known_alive(sheet, column) if endpoint in ("OS", "DSS") else ("", pd.Series(False, said.index))

    def is_possible(events: pd.Series) -> bool:
        return bool(((events == 1) & alive).sum() <= _TOLERATED * (events == 1).sum())

    stated = _as_stated(column, codes, said, endpoint)
    if event_value is not None:
        readings = [matching(sheet, column, event_value)]
    elif said.isna().all() and codes.nunique() == 2 and alive.any():
        readings = [stated, *((codes == code).where(codes.notna()).astype(float) for code in codes.dropna().unique())]
        readings = [events for events in readings if events.count() == codes.count()]
    else:
        unclear = "and it cannot be told whether that is the event: correct it, or give the values that mean the event"
        sheet.refuse(column, codes.notna() & stated.isna(), f"{unclear} as `intake.event_value`.")
        readings = [stated]
    for events in readings:
        if is_possible(events):
            return events
    fix = "remove `intake.event_value`" if event_value else "name the status to use with `intake.event_column`"
    raise NetprogError(
        f"{sheet.path}, column {column!r}, gives a death to patients who are alive by {witness!r}: "
        f"correct it, or {fix}."
    )


def matching(sheet: Sheet, column: str, wanted: str) -> pd.Series:
    """1 where the column holds one of the values a+b, and 0 where it holds another."""
    codes = by_value(sheet.rows[column], spelling)
    values = [spelling(value) for value in wanted.split("+")]
    if not set(values) <= set(codes):
        held = examples(sheet.rows[column].dropna().unique(), _MOST_CODES)
        raise NetprogError(
            f"{sheet.path}, column {column!r}, holds {held} and never {wanted!r}: fix `intake.event_value`."
        )
    return codes.isin(values).astype(float).where(codes.notna())


def _as_stated(column: str, codes: pd.Series, said: pd.Series, endpoint: str) -> pd.Series:
    """NaN where neither the value nor the column's name settles it."""
    is_event = {"alive": 0, "no event": 0, "dead": 1, "died of another cause": int(endpoint != "DSS"), "event": 1}
    is_event |= {} if endpoint in ("OS", "DSS") else {"relapse": 1}
    by_code = dict(synonyms.IS_YES)
    if re.search("cens|alive|living|surviv(al|ed)$", slug(column)):  # 1 could mean either thing
        by_code = {}
    elif "vital" in slug(column):
        by_code = {code: event for code, event in by_code.items() if code.isdigit()}
    prefix = codes.astype("str").str.extract(r"^([01])_[a-z]")[0].astype(float)
    return said.map(is_event).astype(float).fillna(codes.map(by_code).astype(float)).fillna(prefix)


def _known_alive(sheet: Sheet, besides: str) -> tuple[str, pd.Series]:
    """Another column that tells the living from the dead, and whom it has alive."""
    for column in sheet.rows.columns.drop(besides):
        name = parse_name(column)
        is_about_life = (
            name.subject in ("", *synonyms.ENDPOINTS["OS"]) if name else re.search("death|vital|surviv", slug(column))
        )
        if is_about_life and (said := meanings(sheet, column)).isin(_DEATHS).any():
            return column, said == "alive"
    # A missing day of death may also be unknown, so it is believed only where it fits one of the codes.
    for column in sheet.find(["days_to_death", "death_days_to"]):
        undated, codes = sheet.rows[column].isna(), sheet.rows[besides]
        if any(((codes == code) == undated).mean() >= 1 - _TOLERATED for code in codes.dropna().unique()):
            return column, undated
    return "", pd.Series(False, sheet.rows.index)
