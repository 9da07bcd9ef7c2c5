"""Time and event from a clinical table. A unit or a coding that the table does not state is asked for."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError, examples
from netprog.core.ids import slug
from netprog.core.outcome import GOOD, LABEL_DAYS, POOR
from netprog.reading import synonyms
from netprog.reading.cells import NUMBER, by_value, to_numbers
from netprog.reading.options import IntakeOptions
from netprog.reading.synonyms import DAYS_IN

_LONGEST_DAYS = 100 * 365.25


@dataclass(frozen=True)
class Sheet:
    """A clinical table as text, indexed by patient, with perhaps several rows each."""

    path: Path
    rows: pd.DataFrame
    semicolons: bool = False

    def find(self, names: list[str]) -> list[str]:
        """The columns with these names that hold anything, best first."""
        found = [self.rows.columns[at] for at in synonyms.positions(self.rows.columns, names)]
        return [column for column in found if self.rows[column].notna().any()]

    def named(self, name: str, parameter: str) -> str:
        if not (found := synonyms.positions(self.rows.columns, [slug(name)])):
            raise NetprogError(f"{self.path} has no column {name!r}: correct `intake.{parameter}`.")
        return str(self.rows.columns[found[0]])

    def place(self, column: str, at: int) -> str:
        return f"{self.path}, patient {self.rows.index[at]!r}, column {column!r},"

    def numbers(self, column: str, cells: pd.Series | None = None) -> pd.Series:
        cells = self.rows[column] if cells is None else cells
        return pd.Series(to_numbers(cells, lambda at: self.place(column, at), semicolons=self.semicolons), cells.index)

    def refuse(self, column: str, wrong: pd.Series, why: str) -> None:
        if wrong.any():
            at = int(wrong.argmax())
            raise NetprogError(f"{self.place(column, at)} holds {self.rows[column].iloc[at]!r}, {why}")


@dataclass(frozen=True)
class Outcomes:
    table: pd.DataFrame  # a row a patient: event, time in days; NaN where unknown
    endpoint: str
    columns: list[str]
    description: str


def _parse(column: str) -> tuple[str, str | None, list[str]]:
    """A column name's subject, its unit and its words."""
    words = slug(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", column)).split("_")
    filler = [*DAYS_IN, "time", "times", "status", "event", "events", "indicator", "in", "to"]
    subject = "_".join(word for word in words if word not in filler)
    # A single letter is a unit only at the end, and a name with two units states none.
    units = {DAYS_IN[word]: word for word in words if word in DAYS_IN and (len(word) > 1 or word == words[-1])}
    return subject, units.popitem()[1] if len(units) == 1 else None, words


def _is_time(column: str) -> bool:
    subject, unit, words = _parse(column)
    return bool(unit or set(words) & set(synonyms.TIME_WORDS)) or subject in ("follow_up", "followup")


def is_outcome_column(column: str) -> bool:
    subjects = [subject for names in synonyms.ENDPOINTS.values() for subject in names] + synonyms.ANY_ENDPOINT
    listed = synonyms.DAYS_TO_CONTACT + synonyms.LABEL
    return bool(slug(column)) and (_parse(column)[0] in subjects or slug(column) in listed)


def _pick(sheet: Sheet, endpoint: str, time: bool) -> str | None:
    """The time or status column: one that names the endpoint, or else one that names none."""
    partial = [] if not time else synonyms.DAYS_TO_DEATH + synonyms.DAYS_TO_CONTACT
    columns = [c for c in sheet.rows if slug(c) and _is_time(c) == time and slug(c) not in partial]
    columns = [column for column in columns if sheet.rows[column].notna().any()]
    for subject in synonyms.ENDPOINTS[endpoint]:
        if found := [column for column in columns if _parse(column)[0] == subject]:
            return str(max(found, key=lambda c: (bool(_parse(c)[1]), bool({*_parse(c)[2]} & {*synonyms.STATUS_WORDS}))))
    found = [column for column in columns if _parse(column)[0] in synonyms.ANY_ENDPOINT]
    found = [column for column in found if slug(column) not in ("d", "y", "day", "month", "year")]  # dates or labels
    if len(found) > 1:
        parameter = "time_column" if time else "event_column"
        raise NetprogError(f"{sheet.path} has both {examples(found)}: choose one with `intake.{parameter}`.")
    return str(found[0]) if found else None


def _events(sheet: Sheet, column: str, event_value: str | None) -> pd.Series:
    def spelling(cell: str) -> str:
        number = cell.replace(",", ".")
        return f"{float(number):g}" if re.fullmatch(NUMBER, number) else slug(cell)

    cells = by_value(sheet.rows[column], spelling)
    if event_value is not None:
        if not (matches := cells == spelling(event_value)).any():
            raise NetprogError(
                f"{sheet.path}, column {column!r}, never holds {event_value!r}: fix `intake.event_value`."
            )
        return matches.astype(float).where(cells.notna())
    # In a column about censoring or being alive, "1" could mean either thing.
    reversible = re.search("cens|alive|living|^surviv(al|ed)$", slug(column))
    meanings = synonyms.IS_EVENT | ({} if reversible else synonyms.IS_YES)
    if "vital" in slug(column):
        meanings = {word: event for word, event in meanings.items() if word in synonyms.IS_EVENT or word.isdigit()}
    prefixed = cells.astype("str").str.extract(r"^([01])_[a-z]")[0].astype(float)  # cBioPortal's 1:DECEASED
    events = cells.map(meanings).astype(float).fillna(prefixed)
    why = "and it cannot be told whether that is the event: correct it, or name the event with `intake.event_value`."
    sheet.refuse(column, cells.notna() & events.isna(), why)
    return events


def _days(sheet: Sheet, column: str, status: str, asked: str | None) -> tuple[pd.Series, str]:
    times = sheet.numbers(column)
    sheet.refuse(column, times < 0, "a negative time: correct it or leave the cell empty.")
    stated = _parse(column)[1]
    if stated and asked and DAYS_IN[stated] != DAYS_IN[asked]:
        raise NetprogError(f"{sheet.path}, column {column!r}, is not in {asked}: correct it or `intake.time_unit`.")
    # OS with OS.time is the TCGA-CDR and Xena layout, in days; small values would betray a copy in other units.
    standard = slug(status).upper() in synonyms.ENDPOINTS and slug(column) == f"{slug(status)}_time"
    unit = stated or asked or ("days" if standard and times.max() > 365 else None)
    if unit is None:
        raise NetprogError(
            f"{sheet.path} does not say what unit {column!r} is in: set `intake.time_unit` to days, months or years."
        )
    sheet.refuse(column, times * DAYS_IN[unit] > _LONGEST_DAYS, f"over 100 years if read as {unit}: correct the unit.")
    return times * DAYS_IN[unit], unit


def _days_to_death_or_contact(sheet: Sheet, events: pd.Series) -> pd.Series:
    """GDC's layout: the dead and the living have their times in different columns."""

    def latest(names: list[str]) -> pd.Series:
        days = pd.DataFrame({column: sheet.numbers(column).to_numpy() for column in sheet.find(names)})
        return days.reindex(range(len(events))).max(axis=1).set_axis(events.index).groupby(level=0).transform("max")

    return latest(synonyms.DAYS_TO_DEATH).where(events.to_numpy() == 1, latest(synonyms.DAYS_TO_CONTACT).to_numpy())


def _from_labels(sheet: Sheet) -> Outcomes | None:
    for column in sheet.find(synonyms.LABEL):
        poor = by_value(sheet.rows[column], lambda cell: synonyms.LABEL_IS_POOR.get(slug(cell))).astype(float)
        if poor.notna().any():
            sheet.refuse(
                column, sheet.rows[column].notna() & poor.isna(), "which is neither good nor poor: correct it."
            )
            times = poor.map({1: LABEL_DAYS[POOR], 0: LABEL_DAYS[GOOD]})
            return Outcomes(_per_patient(sheet, poor, times), "label", [column], f"good and poor labels in {column}")
    return None


def _per_patient(sheet: Sheet, events: pd.Series, times: pd.Series) -> pd.DataFrame:
    grouped = pd.DataFrame({"event": events.to_numpy(), "time": times.to_numpy()}, events.index).groupby(level=0)
    if (differ := (grouped.nunique() > 1).any(axis=1)).any():
        raise NetprogError(f"{sheet.path} gives patient {differ.idxmax()!r} different outcomes: keep one row.")
    return grouped.first()


def read_outcomes(sheet: Sheet, options: IntakeOptions, required: bool) -> Outcomes | None:
    endpoint = options.endpoint
    status = sheet.named(options.event_column, "event_column") if options.event_column else None
    time = sheet.named(options.time_column, "time_column") if options.time_column else None
    status, time = status or _pick(sheet, endpoint, time=False), time or _pick(sheet, endpoint, time=True)
    split = sheet.find(synonyms.DAYS_TO_DEATH + synonyms.DAYS_TO_CONTACT) if endpoint == "OS" else []
    if not status or not (time or split):
        labels = _from_labels(sheet)
        if labels or not (required or status or time):
            return labels
        raise NetprogError(
            f"{sheet.path} has no {'time' if status else 'status'} column for {endpoint} among "
            f"{examples(sheet.rows.columns, 8)}: set `intake.endpoint`, or name the columns with "
            "`intake.time_column` and `intake.event_column`."
        )
    events = _events(sheet, status, options.event_value)
    times, unit = _days(sheet, time, status, options.time_unit) if time else (None, "days")
    table = _per_patient(sheet, events, _days_to_death_or_contact(sheet, events) if times is None else times)
    untimed = table["time"].isna().groupby(table["event"]).mean()
    if len(untimed) == 2 and np.ptp(untimed.to_numpy()) > 0.5:
        raise NetprogError(
            f"{sheet.path} has no time for most patients {'with' if untimed.idxmax() else 'without'} an event, and "
            "leaving them out would bias every result: fill in their times, or put GDC's follow_up.tsv beside it."
        )
    used = [status, time] if time else [status, *split]
    return Outcomes(table, endpoint, used, f"{endpoint} from {', '.join(used)}, in {unit}")
