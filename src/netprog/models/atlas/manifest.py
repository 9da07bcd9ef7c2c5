"""A table that lists an atlas's cohorts, so that building it can be repeated."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

import pandas as pd

from netprog.core.errors import NetprogError, examples
from netprog.core.gene_names import GeneNames
from netprog.core.ids import slug
from netprog.core.study import Study
from netprog.models.atlas.build import AtlasEntry
from netprog.reading.genes import current_symbols
from netprog.reading.intake import Intake
from netprog.reading.tables import Table


def read_manifest(path: Path, data: Path, names: GeneNames, read: Callable[[str], Study]) -> Iterator[AtlasEntry]:
    """Its columns are `AtlasEntry`'s parameters, and its paths start at `data`.

    `z_scores` is a table's path, a # and one of its columns.
    """
    known = [declared.name for declared in fields(AtlasEntry)]
    table = _read(path, "cancer").rename(columns=slug)
    if unknown := [name for name in table if name not in known]:
        raise NetprogError(f"{path} has the column {examples(unknown)}: give only {', '.join(known)}.")
    for row in table.to_dict("records"):
        given: dict[str, Any] = {name: value for name, value in row.items() if value}
        if "cancer" not in given:
            raise NetprogError(f"A row of {path} names no cancer: give each cohort a TCGA code or a name of your own.")
        if "study" in given:
            place = data / given["study"]
            given["study"] = read(str(place) if place.exists() else given["study"])
        if "z_scores" in given:
            given["z_scores"] = _z_scores(data / given["z_scores"], names)
        for count in given.keys() & {"patients", "events"}:
            if not given[count].isdecimal():
                raise NetprogError(f"{path} has {given[count]!r} under {count}: give a whole number.")
            given[count] = int(given[count])
        given["public"] = given.get("public", "").lower() in ("yes", "true", "1")
        yield AtlasEntry(**given)


def _read(path: Path, needed: str) -> pd.DataFrame:
    if not path.is_file():
        raise NetprogError(f"There is no table {path}: correct the path, or --data.")
    table = Table(path)
    row = table.find_header(lambda header: slug(needed) in map(slug, header))
    if row is None:
        raise NetprogError(f"{path} has no column {needed!r}: add it, or correct its name.")
    return table.text(row).dropna(how="all").dropna(axis=1, how="all").fillna("")


def _z_scores(place: Path, names: GeneNames) -> pd.Series:
    file, marked, column = str(place).rpartition("#")
    if not marked:
        raise NetprogError(f"{place} names no column of z-scores: add a # and the column's name.")
    table = _read(Path(file), column).rename(columns=slug)
    genes = pd.Index(current_symbols(table.iloc[:, 0].tolist(), names, file, Intake()), dtype="str")
    scores = pd.Series(pd.to_numeric(table[slug(column)], errors="coerce").to_numpy(float), genes)
    scores = scores[genes.notna() & (genes != "")].dropna()
    return scores[~scores.index.duplicated()]
