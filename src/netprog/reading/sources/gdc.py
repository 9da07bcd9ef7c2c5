"""GDC's own downloads: a file of counts for each sample, and the sample sheet that says whose each is."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from netprog.core.errors import NetprogError, examples
from netprog.core.parallel import in_threads
from netprog.reading.intake import CHECK, Intake
from netprog.reading.matrices import read_matrix
from netprog.reading.sheets import Sheet, read_sheet

SAMPLE_SHEET = r"(gdc_)?sample_?sheet.*"
_COUNTS = r".*(star_gene_counts\.tsv|htseq\.counts)(\.gz)?"


def is_counts_file(path: Path) -> bool:
    return bool(re.fullmatch(_COUNTS, path.name))


def read_sample_sheet(path: Path) -> Sheet:
    """A cell lists several samples where they were pooled: the first stands for them, if they are one patient's."""
    sheet = read_sheet(path)
    if len(sheet.find(["file_name", "sample_id"])) < 2:
        raise NetprogError(f"{path} lacks the column File Name or Sample ID: use the sample sheet of GDC's cart.")
    lists = sheet.rows.apply(lambda cells: cells.str.split(", "))
    agree = lists[sheet.find(["case_id", "sample_type", "tissue_type"])].map(
        lambda cells: len(set(cells)), na_action="ignore"
    )
    return replace(sheet, rows=lists[~(agree > 1).any(axis=1)].apply(lambda cells: cells.str[0]).astype("str"))


def files_by_sample(sample_sheet: Path, counts: list[Path], intake: Intake) -> dict[str, Path]:
    sheet, source = read_sample_sheet(sample_sheet), sample_sheet.name
    listed = sheet.rows[sheet.find(["file_name", "sample_id"])].set_axis(["file", "sample"], axis=1)
    by_name = {path.name.removesuffix(".gz"): path for path in counts}
    listed = listed[listed["file"].str.fullmatch(_COUNTS)].assign(file=listed["file"].str.removesuffix(".gz"))
    present = listed[listed["file"].isin(by_name)].sort_values("file")
    if present.empty:
        raise NetprogError(
            f"{sample_sheet} names none of the count files beside it ({examples(by_name)}): "
            "use the sheet of the same cart."
        )
    intake.note(source, "sample", listed["sample"].drop(present.index), CHECK, "its file is not there")
    intake.note(
        source, "file", sorted(by_name.keys() - set(present["file"])), CHECK, "the sheet gives it no one patient"
    )
    repeats = present["sample"].duplicated()
    intake.note(source, "file", present["file"][repeats], "dropped", "another file is of the same sample")
    return {sample: by_name[file] for file, sample in present[~repeats].to_numpy()}


def read_counts(parts: Mapping[str, Path]) -> pd.DataFrame:
    """Genes x samples."""

    def read(sample: str) -> pd.Series:
        return read_matrix(parts[sample], Intake())[0].iloc[:, 0].rename(sample)

    columns = in_threads(read, list(parts), -1, "Count files")
    first = next(columns)
    # Files of one release list the same genes, and one index then serves them all.
    others = (counts.set_axis(first.index) if counts.index.equals(first.index) else counts for counts in columns)
    return pd.concat([first, *others], axis=1)
