"""What a column's name says about its content."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from netprog.core.ids import slug
from netprog.reading import synonyms
from netprog.reading.synonyms import DAYS_IN

NAMED_AS_CLINICAL = "its name is that of an outcome or a covariate"
_SUBJECTS = {subject for subjects in synonyms.ENDPOINTS.values() for subject in subjects}
_PHRASES = sorted({*_SUBJECTS, *synonyms.OTHER_ENDPOINTS, *synonyms.FOLLOW_UP}, key=len, reverse=True)
_PHRASE = re.compile(rf"({'|'.join(_PHRASES)})(?:_|$)")
_KNOWN = {*DAYS_IN, *synonyms.TIME_WORDS, *synonyms.STATUS_WORDS, *synonyms.FILLER, *synonyms.STARTS}
_VOCABULARY = _KNOWN | {"", *"_".join(_PHRASES).split("_")}
_WHOLE_NAMES = {*synonyms.DAYS_TO_DEATH, *synonyms.DAYS_TO_CONTACT, *synonyms.SCORES, "label", "prognosis"}
_RUN_TOGETHER = re.compile(
    r"(?<![a-z])(os|dss|pf[is]|df[is]|rfs|dmfs|surv|survival|fu)(?=time|stat|event|cens|month|day|year)"
)
_BETWEEN_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])|\b[01]/[01]\b|^X(?=_)")
_LEGEND = re.compile(r"(\d)\s*[=:]\s*([A-Za-z][A-Za-z ]*)|([A-Za-z]+)\s*=\s*(\d)")
_COVARIATE = re.compile("|".join(pattern for patterns in synonyms.COVARIATES.values() for pattern in patterns))
_SHORT = 3  # a name of so few letters may be a gene's, as MOS and EFS are


@dataclass(frozen=True)
class OutcomeName:
    subject: str  # such as "os" or "relapse"; empty where it names no endpoint
    role: Literal["time", "status"] | None  # None where only the values can tell, as for "OS"
    unit: str | None
    legend: dict[str, str]  # what it says that each code means, as in "status (1=alive, 0=dead)"


@lru_cache(maxsize=1 << 12)
def parse_name(column: str) -> OutcomeName | None:
    """None unless every word is about an outcome."""
    spaced = _BETWEEN_WORDS.sub("_", _LEGEND.sub("", column))
    words = _RUN_TOGETHER.sub(r"\1_", slug(spaced)).split("_")
    if not _VOCABULARY.issuperset(words):
        return None
    # A single letter is a unit only at the end, and a name with two units states none.
    units = {DAYS_IN[word]: word for word in words if word in DAYS_IN and (len(word) > 1 or word == words[-1])}
    in_days = re.fullmatch(synonyms.IN_DAYS, column)
    is_time = bool(in_days or units or {*words} & {*synonyms.TIME_WORDS})
    is_status = bool({*words} & {*synonyms.STATUS_WORDS})
    rest = "_".join(word for word in words if word not in _KNOWN)
    phrases = _PHRASE.findall(rest)
    if "_".join(phrases) != rest or not (phrases or is_time or is_status) or all(len(word) < 2 for word in words):
        return None
    if not phrases and ({*words} & {*synonyms.STARTS} or slug(column) in ("day", "month", "year")):
        return None
    # "Survival" also ends the names of other endpoints.
    subjects = sorted((p for p in phrases if p not in synonyms.FOLLOW_UP), key=lambda p: p in synonyms.ENDPOINTS["OS"])
    role: Literal["time", "status"] | None = "time" if is_time else "status" if is_status else None
    unit = "days" if in_days else units.popitem()[1] if len(units) == 1 else None
    legend = {
        code or late_code: slug(word or early_word) for code, word, early_word, late_code in _LEGEND.findall(column)
    }
    return OutcomeName(subjects[0] if subjects else "", role, unit, legend)


def is_clinical(name: str) -> bool:
    """Whether it names an outcome or a covariate, and so no gene and no sample."""
    key = slug(name)
    if key in _WHOLE_NAMES:
        return True
    parsed = parse_name(name)
    return bool(_COVARIATE.fullmatch(key)) or (
        parsed is not None and (len(key) > _SHORT or parsed.subject in _SUBJECTS)
    )
