"""Age, sex, stage and grade, or the columns that the user names. No other column is ever taken."""

import re

import pandas as pd

from netprog.core.errors import NetprogError
from netprog.core.ids import slug
from netprog.core.outcome import DAYS_PER_YEAR
from netprog.reading import synonyms
from netprog.reading.cells import NUMBER, by_value
from netprog.reading.intake import Intake
from netprog.reading.outcomes import Sheet

MAX_LEVELS = 30
_OLDEST = 125


def read_covariates(sheet: Sheet, names: list[str] | None, outcome_columns: list[str], intake: Intake) -> pd.DataFrame:
    """Numbers, a row a patient. A category becomes a 0/1 column `name=level` for each level."""
    features: dict[str, pd.Series] = {}
    for name in synonyms.COVARIATES if names is None else names:
        if slug(name) not in synonyms.COVARIATES:
            column = sheet.named(name, "covariates")
            if column in outcome_columns:
                raise NetprogError(f"{column!r} is the outcome in {sheet.path}: remove it from `intake.covariates`.")
            features |= _any_column(sheet, column)
        elif columns := sheet.find(synonyms.COVARIATES[slug(name)]):
            # A pathological stage may be missing where a clinical one is given.
            for column in columns if slug(name) == "stage" else columns[:1]:
                for key, found in _standard_column(sheet, slug(name), column, intake).items():
                    features[key] = features.get(key, found).where(lambda known: known.notna(), found.to_numpy())
                intake.note(sheet.path.name, "covariate", [slug(name)], "read", f"from {column}")
    values = {name: column.to_numpy(float) for name, column in features.items()}
    return pd.DataFrame(values, index=sheet.rows.index).groupby(level=0).first().dropna(axis=1, how="all")


def _standard_column(sheet: Sheet, name: str, column: str, intake: Intake) -> dict[str, pd.Series]:
    cells = sheet.rows[column]
    if name == "age":
        ages = sheet.numbers(column, cells.str.replace(r"^>=? ?(?=\d)|(?<=\d)(\+| or older)$", "", regex=True))
        if slug(column) == "age_at_diagnosis" and ages.median() > 365:  # GDC counts this one in days
            ages /= DAYS_PER_YEAR
        sheet.refuse(column, (ages < 0) | (ages > _OLDEST), "which is no age in years: correct it or leave it empty.")
        return {name: ages}
    if name == "sex" and cells.dropna().str.fullmatch(NUMBER).all():
        # Usable within this study; its own name keeps it from being matched with another study's coding.
        return {"sex_code": sheet.numbers(column)}

    def level(cell: str) -> int | None:
        text = slug(f"{float(cell):g}" if re.fullmatch(NUMBER, cell) else cell)
        return next((n for pattern, n in synonyms.LEVELS[name].items() if re.fullmatch(pattern, text)), None)

    levels = by_value(cells, level).astype(float)
    unknown = cells[levels.isna()].dropna().unique()
    intake.note(sheet.path.name, "value", unknown, "taken as missing", f"not a {name}")
    return {name: levels}


def _any_column(sheet: Sheet, column: str) -> dict[str, pd.Series]:
    cells = sheet.rows[column]
    if cells.dropna().str.replace(",", ".").str.fullmatch(NUMBER).mean() > 0.5:
        return {slug(column): sheet.numbers(column)}
    cells = by_value(cells, lambda cell: " ".join(cell.lower().rstrip(".").split()))
    levels = sorted(cells.dropna().unique())
    if len(levels) > MAX_LEVELS:
        raise NetprogError(
            f"{sheet.path}, column {column!r}, has {len(levels)} categories and the limit is {MAX_LEVELS}: "
            "merge some or remove it from `intake.covariates`."
        )
    return {f"{slug(column)}={level}": (cells == level).astype(float).where(cells.notna()) for level in levels}
