"""Declaring a parameter once, with its default, limits and meaning, and checking values against that."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import Field as DataclassField
from dataclasses import field, fields, is_dataclass
from difflib import get_close_matches
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin

from annotated_types import Ge, Gt, Le, Lt, MultipleOf
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, create_model
from pydantic.fields import FieldInfo

from netprog.core.errors import NetprogError

Checked = TypeVar("Checked", bound=BaseModel)
Value = TypeVar("Value")
_LIMIT_WORDS = {Gt: "above {0.gt}", Ge: "at least {0.ge}", Lt: "below {0.lt}", Le: "at most {0.le}"}
_LIMIT_WORDS |= {MultipleOf: "a multiple of {0.multiple_of}"}


class Section(BaseModel):
    """A group of the run's parameters, each declared as a pydantic `Field` with a description."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, validate_default=True
    )


def parameter(default: Value, meaning: str, in_section: bool = True, **limits: Any) -> Value:
    """A field of an estimator, which users also set in that method's section. `limits` are pydantic's, as `gt=0`."""
    return field(default=default, metadata={"meaning": meaning, "limits": limits, "checked": True, "own": in_section})


def shared_parameter(default: Value, meaning: str, **limits: Any) -> Value:
    """A field that many estimators have, and that a run sets for all of them at once."""
    return field(default=default, metadata={"meaning": meaning, "limits": limits, "checked": bool(limits)})


def as_setting(declared: Any, more: str = "", **changes: Any) -> Any:
    """An estimator's field as a field of a `Section`, with `more` to say about it there."""
    settings = {"default": declared.default, "description": f"{declared.metadata['meaning']} {more}".strip()}
    return Field(**settings | declared.metadata["limits"] | changes)


def own_fields(estimator: type) -> list[DataclassField]:
    return [declared for declared in fields(estimator) if declared.metadata.get("own")]


def section_of(name: str, declared: Iterable[DataclassField]) -> type[Section]:
    settings: dict[str, Any] = {item.name: (item.type, as_setting(item)) for item in declared}
    return create_model(name, __base__=Section, **settings)


def sections(name: str, inner: Mapping[str, type[Section]], base: type[Section] = Section) -> type[Section]:
    """A section of sections, each of which defaults to its own defaults."""
    settings: dict[str, Any] = {key: (section, section()) for key, section in inner.items()}
    return create_model(name, __base__=base, **settings)


def check_limits(estimator: type, values: Mapping[str, object]) -> dict[str, Any]:
    """Returns the parameters as they were understood: a single value of a list, for one, as a list."""
    limits = _limits(estimator)
    return dict(validated(limits, {name: value for name, value in values.items() if name in limits.model_fields}))


@cache
def _limits(estimator: type) -> type[Section]:
    declared = fields(estimator) if is_dataclass(estimator) else ()
    return section_of("Limits", [item for item in declared if item.metadata.get("checked")])


def explained(setting: FieldInfo) -> str:
    """A parameter's meaning and limits, in words."""
    limits = [_LIMIT_WORDS[type(limit)].format(limit) for limit in setting.metadata if type(limit) in _LIMIT_WORDS]
    if choices := _choices(setting.annotation):
        limits.append(f"from {', '.join(choices)}")
    return f"{setting.description} [{', '.join(limits)}]" if limits else str(setting.description)


def _choices(annotation: object) -> list[str]:
    if get_origin(annotation) is Literal:
        return [choice for choice in get_args(annotation) if isinstance(choice, str)]
    return [choice for inner in get_args(annotation) for choice in _choices(inner)]


def _split(value: object) -> object:
    """The command line has no lists, so there a list is written a+b."""
    if value is None or isinstance(value, str | int | float):
        return [item.strip() for item in str("" if value is None else value).split("+") if item]
    return value.tolist() if hasattr(value, "tolist") else value


def as_text(change: str) -> BeforeValidator:
    """Accept any value as text, after the string method of that name."""
    return BeforeValidator(lambda value: value if value is None else getattr(str(value), change)())


Listed = BeforeValidator(_split)


def validated(model: type[Checked], values: Mapping[str, object]) -> Checked:
    """Validate, reporting the first fault in one sentence."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        path = [part for part in fault["loc"] if isinstance(part, str)]
        name = ".".join(path)
        if fault["type"] != "extra_forbidden":
            why = fault["msg"].removeprefix("Value error, ")
            message = f"The parameter `{name}` cannot be {fault['input']!r}: {why[0].lower()}{why[1:]}."
            raise NetprogError(message if name else why) from None
        known = list(_names(model))
        close = [other for other in known if other.endswith(f".{name}")] or get_close_matches(name, known, n=1)
        fix = f"did you mean `{close[0]}`?" if close else "remove it."
        raise NetprogError(f"There is no parameter `{name}`: {fix}") from None


def _names(model: type[BaseModel], prefix: str = "") -> Iterator[str]:
    for name, setting in model.model_fields.items():
        yield prefix + name
        if isinstance(setting.annotation, type) and issubclass(setting.annotation, BaseModel):
            yield from _names(setting.annotation, f"{prefix}{name}.")


def flattened(values: Mapping[str, object], prefix: str = "") -> dict[str, object]:
    """Nested parameters under their dotted names."""
    flat: dict[str, object] = {}
    for name, value in values.items():
        flat |= flattened(value, f"{prefix}{name}.") if isinstance(value, Mapping) else {prefix + name: value}
    return flat
