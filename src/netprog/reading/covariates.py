"""Age, sex, stage and grade, or the columns that the user names. No other column is ever taken."""

import re

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError, examples
from netprog.core.ids import slug
from netprog.core.outcome import DAYS_PER_YEAR
from netprog.reading import synonyms
from netprog.reading.cells import NUMBER, by_value, spelling
from netprog.reading.intake import CHECK, Intake
from netprog.reading.sheets import Sheet

MAX_LEVELS = 30
_OLDEST = 125
_AGE = rf"[<>=\s]*({NUMBER})\s*(?:(?:-|\u2013|to)\s*({NUMBER}))?\s*(?:\+|or older|y[a-z ]*)?"


def read_covariates(sheet: Sheet, names: list[str] | None, outcome_columns: list[str], intake: Intake) -> pd.DataFrame:
    """Numbers, a row a patient. A category becomes a 0/1 column `name=level` for each level."""
    features: dict[str, pd.Series] = {}
    for name in synonyms.COVARIATES if names is None else names:
        if slug(name) not in synonyms.COVARIATES:
            column = sheet.named(name, "covariates")
            if column in outcome_columns:
                raise NetprogError(f"{column!r} is the outcome in {sheet.path}: remove it from `intake.covariates`.")
            features |= _any_column(sheet, column, intake)
        elif columns := _columns_for(sheet, slug(name)):
            # A later column fills the gaps of an earlier one, as a clinical stage does for a pathological one.
            for column in columns:
                for key, found in _standard_column(sheet, slug(name), column, intake).items():
                    known = features.get(key, found * np.nan)
                    features[key] = known.where(known.notna(), found.to_numpy())
                    if features[key].count() > known.count():
                        intake.note(sheet.path.name, "covariate", [key], "read", f"from {column}")
        elif names is not None or _resembling(sheet, name):
            why = (
                "no column is known as such; "
                f"{examples(_resembling(sheet, name)) or 'another'} can be named in intake.covariates"
            )
            intake.note(sheet.path.name, "covariate", [name], CHECK, why)
    values = {name: column.to_numpy(float) for name, column in features.items()}
    return pd.DataFrame(values, index=sheet.rows.index).groupby(level=0).first().dropna(axis=1, how="all")


def those_at_hand(sheet: Sheet, names: list[str] | None) -> list[str] | None:
    """New patients may lack a covariate: the model says what it did without."""
    return names and [name for name in names if slug(name) in synonyms.COVARIATES or sheet.find([slug(name)])]


def _columns_for(sheet: Sheet, name: str) -> list[str]:
    held = [column for column in sheet.rows.columns if sheet.rows[column].notna().any()]
    found = [column for pattern in synonyms.COVARIATES[name] for column in held if re.fullmatch(pattern, slug(column))]
    return list(dict.fromkeys(found))


def _resembling(sheet: Sheet, name: str) -> list[str]:
    return [
        column for column in sheet.rows.columns if name in slug(column).split("_") and sheet.rows[column].notna().any()
    ]


def _standard_column(sheet: Sheet, name: str, column: str, intake: Intake) -> dict[str, pd.Series]:
    cells = sheet.rows[column]
    if name == "sex" and cells.dropna().str.fullmatch(NUMBER).all():
        # Usable within this study; its own name keeps it from being matched with another study's coding.
        return {"sex_code": sheet.numbers(column)}

    def level(cell: str) -> int | None:
        text = slug(re.sub(synonyms.BESIDE_A_LEVEL, " ", spelling(cell)))
        return next((n for pattern, n in synonyms.LEVELS[name].items() if re.fullmatch(pattern, text)), None)

    values = _ages(sheet, column, intake) if name == "age" else by_value(cells, level).astype(float)
    _note_unread(sheet, column, values, intake)
    return {name: values}


def _ages(sheet: Sheet, column: str, intake: Intake) -> pd.Series:
    """In years. A band counts as its middle, and "90+" as 90."""
    cells = sheet.rows[column].str.replace(",", ".")
    ends = cells.str.extract(f"^{_AGE}$", flags=re.IGNORECASE).astype(float)
    if ends[1].notna().any():
        intake.note(sheet.path.name, "covariate", ["age"], CHECK, f"{column} has bands, each taken as its middle")
    ages, unit = ends.mean(axis=1), slug(column).rpartition("_")[2]
    if unit in ("days", "months"):
        ages *= synonyms.DAYS_IN[unit] / DAYS_PER_YEAR
    elif slug(column) == "age_at_diagnosis" and ages.median() > 365:  # GDC counts this one in days
        ages /= DAYS_PER_YEAR
    return ages.where(ages.between(0, _OLDEST))


def _note_unread(sheet: Sheet, column: str, values: pd.Series, intake: Intake) -> None:
    unread = sheet.rows[column][values.isna().to_numpy()].dropna().unique()
    intake.note(sheet.path.name, "value", unread, "taken as missing", f"cannot be read in {column}")


def _any_column(sheet: Sheet, column: str, intake: Intake) -> dict[str, pd.Series]:
    cells = sheet.rows[column]
    numbers = cells.where(cells.str.replace(",", ".").str.fullmatch(NUMBER))
    if numbers.count() > cells.count() / 2:
        _note_unread(sheet, column, numbers, intake)
        return {slug(column): sheet.numbers(column, numbers)}
    cells = by_value(cells, lambda cell: " ".join(cell.lower().rstrip(".").split()))
    levels = sorted(cells.dropna().unique())
    if len(levels) > MAX_LEVELS:
        raise NetprogError(
            f"{sheet.path}, column {column!r}, has {len(levels)} categories and the limit is {MAX_LEVELS}: "
            "merge some or remove it from `intake.covariates`."
        )
    return {f"{slug(column)}={level}": (cells == level).astype(float).where(cells.notna()) for level in levels}
