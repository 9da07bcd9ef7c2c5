"""Whether a sample is a primary tumour, a metastasis, a recurrence or normal tissue."""

import re
from collections.abc import Iterable
from functools import lru_cache

import pandas as pd

from netprog.core.ids import id_key, slug
from netprog.reading import synonyms
from netprog.reading.cells import by_value

PRIMARY, METASTASIS, NORMAL, UNSTATED = "primary", "metastasis", "normal", ""
_IN_AN_ID = r"(?P<type>N|T|M|NORMAL|TUMOU?R|PRIMARY|MET|METASTASIS|ADJACENT|RECURRENCE|RELAPSE)"
_MARKED_IDS = [re.compile(rf"(?P<stem>.*\d|.+(?=-))-?{_IN_AN_ID}"), re.compile(rf"{_IN_AN_ID}-?(?P<stem>\d+)")]


@lru_cache(maxsize=1 << 12)
def type_of(text: str) -> str:
    """One of `synonyms.SAMPLE_TYPES`; UNSTATED for words that say nothing of it; or else the words themselves."""
    words = re.sub(synonyms.DENIED, "", slug(text))
    kind = next((kind for kind, pattern in synonyms.SAMPLE_TYPES.items() if re.search(pattern, words)), None)
    return kind or (UNSTATED if re.search(synonyms.NO_TYPE, words) else words)


def stated_types(rows: pd.DataFrame, id_columns: list[str]) -> dict[str, str]:
    """By id key. Of several columns, one that says more than "tumour" wins; of several rows, a primary tumour."""
    order = list(synonyms.SAMPLE_TYPES)
    by_column = [
        found
        for column in rows.columns
        if column not in id_columns or slug(column) == "title"
        if (found := _types_in(rows[column])) is not None
    ]
    types: dict[str, str] = {}
    for ids, *said in zip(rows[id_columns].to_numpy(), *by_column):
        kind = min(
            filter(None, said), key=lambda kind: order.index(kind) if kind in order else len(order), default=UNSTATED
        )
        for key in (id_key(name) for name in ids if kind and isinstance(name, str)):
            types[key] = PRIMARY if types.get(key) == PRIMARY else kind
    return types


def _types_in(cells: pd.Series) -> list[str] | None:
    """What a column says of each sample's type, if it is about that."""
    name = slug(str(cells.name))
    about_tissue = re.search(synonyms.ABOUT_TISSUE, name)
    if not (name in synonyms.SAMPLE_TYPE or about_tissue or re.search(synonyms.ABOUT_GROUP, name)):
        return None
    types = by_value(cells, type_of).fillna(UNSTATED)
    if name in synonyms.SAMPLE_TYPE:
        return list(types)
    # Elsewhere "normal" may be a subtype, "control" a trial's arm and "metastasis" an outcome: it takes more proof.
    trusted = list(synonyms.SAMPLE_TYPES) if about_tissue else [PRIMARY, NORMAL]
    if types[types != UNSTATED].isin(trusted).all() and (types == PRIMARY).any():
        return list(types)
    pattern = synonyms.SAMPLE_TYPES[NORMAL].partition("|^")[0] if about_tissue else synonyms.PLAINLY_NORMAL
    is_normal = by_value(cells, lambda cell: bool(re.search(pattern, slug(cell)))).fillna(False)
    return [NORMAL if normal else UNSTATED for normal in is_normal]


def marked_ids(keys: Iterable[str]) -> pd.DataFrame:
    """For ids such as P1-T and P1-N: by key, what they have in common and the type that they seem to state."""
    matches = {key: match for key in keys for pattern in _MARKED_IDS if (match := pattern.fullmatch(key))}
    rows = [(match["stem"], type_of(match["type"])) for match in matches.values()]
    return pd.DataFrame(rows, list(matches), ["stem", "type"])
