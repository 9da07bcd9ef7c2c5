"""The classes that a stored file may ask for."""

from typing import TypeVar

Kind = TypeVar("Kind", bound=type)
STORABLE: dict[str, type] = {}


def storable(kind: Kind) -> Kind:
    """Let archives hold this dataclass. Its name and fields thereby become part of the stored format."""
    STORABLE[kind.__name__] = kind
    return kind
