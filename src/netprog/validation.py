"""Checking parameters, with messages that name the parameter."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from netprog.errors import NetprogError

Model = TypeVar("Model", bound=BaseModel)


def _split(value: Any) -> Any:
    """The command line has no lists, so there a list is written a+b."""
    if value is None or isinstance(value, str | int | float):
        return [item.strip() for item in str("" if value is None else value).split("+") if item]
    return value


def as_text(change: str) -> BeforeValidator:
    """Accept any value as text, after the string method of that name."""
    return BeforeValidator(lambda value: value if value is None else getattr(str(value), change)())


Listed = BeforeValidator(_split)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


def validated(model: type[Model], values: Mapping[str, Any]) -> Model:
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
    for name, field in model.model_fields.items():
        yield prefix + name
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            yield from _names(field.annotation, f"{prefix}{name}.")
