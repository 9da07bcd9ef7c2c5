"""What a user may tell the reader that the files do not."""

from typing import Annotated, Literal

from pydantic import Field

from netprog.study.scales import Scale
from netprog.validation import Listed, Section, as_text


class IntakeOptions(Section):
    endpoint: Annotated[Literal["OS", "DSS", "PFI", "DFI"], as_text("upper")] = "OS"
    time_unit: Annotated[Literal["days", "weeks", "months", "years"] | None, as_text("lower")] = None
    time_column: str | None = None
    event_column: str | None = None
    event_value: Annotated[str | None, as_text("strip")] = None
    covariates: Annotated[list[str], Listed] | None = None
    mrna_scale: Scale | None = None
    exclude: Annotated[list[str], Listed] = Field(default_factory=list)
