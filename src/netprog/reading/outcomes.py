"""Time and event from a clinical table. A unit or a coding that the table does not state is asked for."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError, examples
from netprog.core.ids import slug
from netprog.core.outcome import GOOD, LABEL_DAYS, POOR
from netprog.reading import synonyms
from netprog.reading.cells import by_value
from netprog.reading.column_names import parse_name
from netprog.reading.options import IntakeOptions
from netprog.reading.outcome_columns import choose_columns
from netprog.reading.sheets import Sheet
from netprog.reading.statuses import matching, read_events
from netprog.reading.synonyms import DAYS_IN

_LONGEST_DAYS = 100 * 365.25
_BEYOND_WEEKS = 40 * 52
_FEW = 5


@dataclass(frozen=True)
class Outcomes:
    table: pd.DataFrame  # a row a patient: event, time in days; NaN where unknown
    endpoint: str
    columns: list[str]
    description: str


def _days(sheet: Sheet, column: str, status: str, asked: str | None) -> tuple[pd.Series, str]:
    times, name = sheet.numbers(column), parse_name(column)
    if times.count() > _FEW and times.dropna().isin([0, 1]).all():
        raise NetprogError(
            f"{sheet.path}, column {column!r}, holds only 0 and 1, so it is no time: "
            "name the right column with `intake.time_column`."
        )
    stated = name.unit if name else None
    if stated and asked and DAYS_IN[stated] != DAYS_IN[asked]:
        raise NetprogError(f"{sheet.path}, column {column!r}, is not in {asked}: correct it or `intake.time_unit`.")
    # OS with OS.time is the TCGA-CDR and Xena layout, in days; small values would betray a copy in other units.
    standard = slug(status).upper() in synonyms.ENDPOINTS and slug(column) == f"{slug(status)}_time"
    only_days_fit = times.quantile(0.9) > _BEYOND_WEEKS
    unit = stated or asked or ("days" if only_days_fit or (standard and times.max() > 365) else None)
    if unit is None:
        raise NetprogError(
            f"{sheet.path} does not say what unit {column!r} is in (it goes up to {times.max():g}): "
            "set `intake.time_unit` to days, months or years."
        )
    sheet.refuse(column, times * DAYS_IN[unit] > _LONGEST_DAYS, f"over 100 years if read as {unit}: correct the unit.")
    return times * DAYS_IN[unit], unit


def _days_to_death_or_contact(sheet: Sheet, events: pd.Series) -> pd.Series:
    """The dead and the living have their times in different columns."""

    def latest(names: list[str]) -> pd.Series:
        days = pd.DataFrame({column: sheet.numbers(column).to_numpy() for column in sheet.find(names)})
        return days.reindex(range(len(events))).max(axis=1).set_axis(events.index).groupby(level=0).transform("max")

    death, contact = latest(synonyms.DAYS_TO_DEATH), latest(synonyms.DAYS_TO_CONTACT)
    return death.where(events.to_numpy() == 1, np.fmax(contact.to_numpy(), death.to_numpy()))


def _from_labels(sheet: Sheet, options: IntakeOptions) -> Outcomes | None:
    for column in sheet.find(synonyms.LABEL):
        cells = sheet.rows[column]
        poor = by_value(cells, lambda cell: synonyms.LABEL_IS_POOR.get(slug(cell))).astype(float)
        if options.event_value is not None and cells.nunique() == 2:
            poor = matching(sheet, column, options.event_value)
        elif poor.isna().all() and cells.nunique() == 2:
            raise NetprogError(
                f"{sheet.path} has no times, and its column {column!r} holds {examples(cells.dropna().unique())}: "
                "if these are outcomes, give the poor one as `intake.event_value`."
            )
        if poor.notna().any():
            sheet.refuse(column, cells.notna() & poor.isna(), "which is neither good nor poor: correct it.")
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
    time, status = choose_columns(sheet, options)
    split = sheet.find(synonyms.DAYS_TO_DEATH + synonyms.DAYS_TO_CONTACT) if endpoint == "OS" else []
    if not status or not (time or split):
        # Where outcomes are optional, a column of groups is most likely no outcome.
        with suppress(*([] if required else [NetprogError])):
            if labels := _from_labels(sheet, options):
                return labels
        if not required:
            return None
        lacking, parameter = ("time", "time_column") if status else ("status", "event_column")
        raise NetprogError(
            f"{sheet.path} has no {lacking} column for {endpoint} among {examples(sheet.rows.columns, 12)}: "
            f"name it with `intake.{parameter}`, or choose another `intake.endpoint`."
        )
    events = read_events(sheet, status, endpoint, options.event_value)
    times, unit = _days(sheet, time, status, options.time_unit) if time else (None, "days")
    table = _per_patient(sheet, events, _days_to_death_or_contact(sheet, events) if times is None else times)
    untimed = table["time"].isna().groupby(table["event"]).mean()
    if len(untimed) == 2 and np.ptp(untimed.to_numpy()) > 0.5:
        raise NetprogError(
            f"{sheet.path} has no time for most patients {'with' if untimed.idxmax() else 'without'} an event, and "
            "leaving them out would bias every result: fill in their times, or put GDC's follow_up.tsv beside it."
        )
    used = [status, time] if time else [status, *split]
    meant = examples(sheet.rows[status][events.to_numpy() == 1].unique()) or "never seen"
    return Outcomes(table, endpoint, used, f"{endpoint} from {', '.join(used)}, in {unit}; the event is {meant}")
