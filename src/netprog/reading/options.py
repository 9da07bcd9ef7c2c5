"""What a user may tell the reader that the files do not."""

from typing import Annotated, Literal

from pydantic import Field

from netprog.core.parameters import Listed, Section, as_text
from netprog.reading.scales import Scale

Endpoint = Annotated[Literal["OS", "DSS", "PFI", "DFI", "RFS", "DFS", "DMFS"], as_text("upper")]


class IntakeOptions(Section):
    endpoint: Endpoint = Field("OS", description="The outcome to predict.")
    time_unit: Annotated[Literal["days", "weeks", "months", "years"] | None, as_text("lower")] = Field(
        None, description="The unit of time, where the column's name states none."
    )
    time_column: str | None = Field(None, description="The column of times, where its name is unusual.")
    event_column: str | None = Field(None, description="The column of statuses, where its name is unusual.")
    event_value: Annotated[str | None, as_text("strip")] = Field(
        None, description="The status, or statuses a+b, that mean the event; of labels, the poor one."
    )
    covariates: Annotated[list[str], Listed] | None = Field(
        None, description="The clinical columns to use; by default age, sex, stage and grade."
    )
    mrna_scale: Scale | None = Field(None, description="The scale of the mRNA; by default it is told from the values.")
    sample_types: Annotated[list[str], Listed] | None = Field(
        None,
        description="Best first: primary, metastasis, recurrence, a table's own words, or all. By default primary.",
    )
    profiles: Annotated[list[str], Listed] = Field(
        [], description="Where a source has several files for a layer, a part of the name of the one to read."
    )
    exclude: Annotated[list[str], Listed] = Field([], description="Patients to leave out, by id.")


class NetworkOptions(Section):
    min_score: float | None = Field(None, description="The least score of an edge that is kept.")
