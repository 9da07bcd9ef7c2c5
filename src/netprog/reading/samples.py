"""Which patient a sample belongs to, and which one sample stands for that patient."""

from collections.abc import Mapping

import pandas as pd

from netprog.core.errors import NetprogError, examples
from netprog.core.ids import BARCODE, id_key, slug
from netprog.core.study import RawStudy
from netprog.reading import synonyms
from netprog.reading.intake import CHECK, Intake
from netprog.reading.sample_types import METASTASIS, NORMAL, PRIMARY, UNSTATED, marked_ids, type_of

_FIX = "`intake.sample_types`"


def describe_samples(names: pd.Index, raw: RawStudy, patients: Mapping[str, str]) -> pd.DataFrame:
    """A row for each sample: its `name`, id `key`, `patient` and `type`. `patients` maps id keys to patients."""
    table = pd.DataFrame({"name": list(names), "key": [id_key(name) for name in names]}, dtype=object)
    barcodes = [BARCODE.fullmatch(key) for key in table["key"]]
    table["patient"] = [
        patients.get(key, code[1] if code else name) for name, key, code in zip(names, table["key"], barcodes)
    ]
    table["type"] = [
        type_of(code[2]) if code and code[2] else raw.sample_types.get(key, UNSTATED)
        for key, code in zip(table["key"], barcodes)
    ]
    return _with_marks(table, raw, patients)


def _with_marks(table: pd.DataFrame, raw: RawStudy, patients: Mapping[str, str]) -> pd.DataFrame:
    """Believe the ends of ids where they pair up, unless the outcomes show that the pairs are different people."""
    marks = marked_ids(table["key"][table["type"] == UNSTATED])
    if marks.empty:
        return table
    marked = table[table["type"] == UNSTATED].drop(columns="type").join(marks, on="key", how="inner")
    is_new = ~marked["key"].isin(patients) & marked["stem"].isin(patients)
    paired = marked[marked.groupby("stem")["type"].transform("nunique") > 1]
    times = paired["patient"].map({} if raw.outcomes is None else raw.outcomes["time"])
    if (paired.empty and not is_new.any()) or (times.groupby(paired["stem"]).nunique() > 1).mean() > 0.5:
        return table
    # Samples that share a stem belong to whoever has the tumour among them.
    owners = (
        marked.sort_values("type", key=lambda types: types != PRIMARY).groupby("stem")["patient"].transform("first")
    )
    table.loc[marked.index, "patient"] = owners.mask(is_new, marked["stem"].map(patients))
    table.loc[marked.index, "type"] = marked["type"]
    return table


def types_to_keep(samples: pd.DataFrame, asked: list[str] | None, source: str, intake: Intake) -> list[str]:
    """Best first. Unasked: primary tumours, and metastases too where most patients have nothing else."""
    present = [kind for kind in samples["type"].unique() if kind != UNSTATED]
    unknown = [kind for kind in present if kind not in synonyms.SAMPLE_TYPES]
    if asked is not None:
        kept = (
            [PRIMARY, *(kind for kind in present if kind != NORMAL)] if asked == ["all"] else list(map(type_of, asked))
        )
        if strangers := [name for name in asked if type_of(name) not in (*present, *synonyms.SAMPLE_TYPES, "all")]:
            raise NetprogError(
                f"{source} has no sample of type {examples(strangers)}, only {examples(present, 9) or 'untyped ones'}: "
                f"correct {_FIX}."
            )
        return [*kept, UNSTATED]
    if unknown and len(present) > 1:
        raise NetprogError(
            f"{source} has samples of type {examples(present, 9)}, and it cannot be told which are tumours: "
            f"list those to keep as {_FIX}."
        )
    kept = [PRIMARY, UNSTATED, *unknown]
    with_primary = samples["patient"][samples["type"].isin(kept)].unique()
    only_metastases = samples["patient"][samples["type"] == METASTASIS].drop_duplicates()
    if (~only_metastases.isin(with_primary)).sum() > len(with_primary):
        why = "most patients have no primary tumour, so metastases are kept; times may run from long before sampling"
        intake.note(source, "sample type", [METASTASIS], CHECK, why)
        return [*kept, METASTASIS]
    return kept


def one_sample_each(
    samples: pd.DataFrame, kept_types: list[str], asked: bool, source: str, intake: Intake
) -> pd.Series:
    """For each patient, the position of their sample of the best type. Of true repeats, the first id is taken."""
    is_sample = (samples["key"] != "") & ~samples["key"].map(slug).isin(synonyms.SUMMARY_ROWS)
    intake.note(source, "sample", samples["name"][~is_sample], "dropped", "not a sample")
    samples = samples[is_sample]
    rank = samples["type"].map({kind: kept_types.index(kind) for kind in kept_types})
    for kind, names in samples["name"][rank.isna()].groupby(samples["type"]):
        intake.note(source, "sample", names, "dropped", f"its type is {kind}")
    ranked = samples.assign(rank=rank).dropna(subset="rank").sort_values(["rank", "key"])
    if ranked.empty:
        raise NetprogError(
            f"{source} has only samples of type {examples(samples['type'].unique())}: "
            f"to analyse them, list that as {_FIX}."
        )
    chosen = ranked.drop_duplicates("patient")
    in_doubt = ranked[
        ranked["patient"].isin(chosen["patient"][chosen["type"] == UNSTATED]) & (ranked["type"] == UNSTATED)
    ]
    in_doubt = in_doubt[in_doubt.groupby("patient")["key"].transform("nunique") > 1]
    if len(in_doubt) and not asked:
        names = in_doubt["name"][in_doubt["patient"] == in_doubt["patient"].iloc[0]]
        raise NetprogError(
            f"{source} has the samples {examples(names)} of one patient, and nothing says which is the tumour: add a "
            "`sample_type` column to the clinical table or, if all are tumours, set `intake.sample_types=primary`."
        )
    intake.note(source, "sample", ranked["name"].drop(chosen.index), "dropped", "repeat sample of a patient")
    return pd.Series(chosen.index, pd.Index(chosen["patient"], dtype="str"), dtype=int)
