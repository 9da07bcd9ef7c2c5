"""The report's sections, in order.

Each is a module here with its own template and figures. The arguments of its `write` are named for the catalog's
datasets that it shows, and it returns a `Part`.
"""

from collections.abc import Callable
from importlib import import_module

from netprog.report.page import Part

_ORDER = [
    "opening",
    "comparison",
    "cohorts",
    "risk_groups",
    "validation",
    "atlas",
    "panel",
    "signatures",
    "lookup",
    "sheets",
    "intake",
    "stability",
    "training_size",
    "layers",
    "tuning",
    "permutations",
    "patient_groups",
    "gan_losses",
    "record",
]
SECTIONS: dict[str, Callable[..., Part]] = {name: import_module(f"{__name__}.{name}").write for name in _ORDER}
