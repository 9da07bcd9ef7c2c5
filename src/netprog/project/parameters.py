"""The run's parameters as a whole. Each section is declared beside the code that reads it."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import BaseModel, BeforeValidator, Field, PositiveInt, model_validator

from netprog.biology.enrichment import Enrichment
from netprog.core.errors import NetprogError
from netprog.core.ids import slug
from netprog.core.outcome import DEFAULT_HORIZON, HORIZONS
from netprog.core.parameters import Listed, Section, as_setting, explained, sections, validated
from netprog.evaluation.settings import Evaluation, require_among
from netprog.methods.declare import DEVICE, HORIZON, SEED
from netprog.methods.registry import METHOD_SECTIONS, METHODS
from netprog.models.atlas.atlas import SHIPPED_ATLAS
from netprog.models.borrowing.columns import cancer_code
from netprog.models.signature import SHIPPED, signature_name
from netprog.pipelines.prediction.nodes import PredictionOptions
from netprog.pipelines.validation.nodes import ValidationOptions
from netprog.reading.features import Features
from netprog.reading.files import listed_sources
from netprog.reading.options import IntakeOptions, NetworkOptions
from netprog.reading.sources.download import Downloads
from netprog.reading.sources.xena import tcga_code
from netprog.storage.sources import NO_ATLAS

FolderName = Annotated[str, Field(pattern=r"^[^/\\.][^/\\]*$")]
_BY_CANCER = ", ".join(f"{cancer} {years:g}" for cancer, years in HORIZONS.items())


def _atlas_name(given: object) -> object:
    """YAML reads null, no and off as no text."""
    word = str(given or NO_ATLAS).lower()
    return word if word in (NO_ATLAS, SHIPPED_ATLAS) else given


class Compute(Section):
    workers: Literal[-1] | PositiveInt = Field(-1, description="Local processes; -1 is all that free memory allows.")
    scheduler: str | None = Field(None, description="The address of a Dask scheduler to use instead.")
    device: str = as_setting(DEVICE)


class Run(Section):
    study: str | list[str] | None = Field(
        None,
        description="A folder, archive, table, TCGA code, GEO accession or cBioPortal id; a+b pools. Else simulated.",
    )
    cancer: FolderName | None = Field(
        None, description="A TCGA code. It sets the horizon and the atlas's closest cohorts, and is the default study."
    )
    reference: str | None = Field(
        None, description="A folder with the network and gene tables; by default they are downloaded."
    )
    atlas: Annotated[str, BeforeValidator(_atlas_name)] = Field(
        SHIPPED_ATLAS, description=f"What NetworkCox borrows from: {SHIPPED_ATLAS}, {NO_ATLAS}, or an atlas's file."
    )
    prior: Annotated[list[str], Listed] = Field([], description="Other studies, or one stored prior.npz.")
    model: str | list[str] | None = Field(
        None, description="A stored model or atlas:<cancer>; for validation, several."
    )
    cohorts: Annotated[list[str], Listed] = Field([], alias="validate", description="Other studies, to validate on.")
    signatures: Annotated[list[str], Listed] = Field(
        [], description=f"Published signatures to judge: files of genes, or {', '.join(SHIPPED)}."
    )
    storage: str = Field("data", description="The folder or URL under which runs are stored.")
    cohort: FolderName | None = Field(
        None, description="The subfolder of storage; by default the cancer or the study's name."
    )
    from_run: FolderName | None = Field(
        None, description="The run whose intermediates a single stage reads; by default the newest that fits."
    )
    horizon_years: float | None = as_setting(
        HORIZON, default=None, more=f"By default {_BY_CANCER}, and else {DEFAULT_HORIZON:g}."
    )
    seed: int = as_setting(SEED, ge=0, lt=2**31)
    intake: IntakeOptions = IntakeOptions()
    features: Features = Features()
    network: NetworkOptions = NetworkOptions()
    downloads: Downloads = Downloads()
    compute: Compute = Compute()
    evaluation: Evaluation = Evaluation()
    enrichment: Enrichment = Enrichment()
    prediction: PredictionOptions = PredictionOptions()
    validation: ValidationOptions = ValidationOptions()

    @model_validator(mode="after")
    def _go_together(self) -> Self:
        for name in METHOD_SECTIONS:
            METHODS[name].estimator.check_together(dict(getattr(self, name)))
        published = [slug(signature_name(source)) for source in self.signatures]
        try:
            require_among(self.evaluation.methods, [*METHODS, *dict.fromkeys([*SHIPPED, *published])])
        except ValueError as error:
            raise NetprogError(f"The parameter `evaluation.methods` is wrong: {error}.") from None
        return self


Parameters = sections("Parameters", METHOD_SECTIONS, base=Run)


def complete(given: Mapping[str, object]) -> dict[str, Any]:
    """Every parameter: those given, checked, and the defaults of the rest."""
    checked = validated(Parameters, given)
    parameters = checked.model_dump(mode="json", by_alias=True)
    # A stored model knows its endpoint and its horizon, so only those that the user chose go before them.
    if "endpoint" in dict(checked)["intake"].model_fields_set:
        parameters["prediction"]["endpoint"] = parameters["prediction"]["endpoint"] or parameters["intake"]["endpoint"]
    parameters["validation"]["horizon_years"] = parameters["validation"]["horizon_years"] or parameters["horizon_years"]
    studies = listed_sources(parameters["study"])
    parameters["study"] = studies if studies[1:] else next(iter(studies), None)
    if not parameters["cancer"] and studies and (code := tcga_code(studies[0])) and not Path(studies[0]).exists():
        parameters["cancer"] = code.lower()
    cancer = cancer_code(parameters["cancer"] or "")
    parameters["horizon_years"] = parameters["horizon_years"] or HORIZONS.get(cancer, DEFAULT_HORIZON)
    return parameters


def as_yaml(section: BaseModel | None = None, indent: str = "") -> str:
    """Every parameter with its default, and its meaning and limits as a comment."""
    section = section or Parameters()
    lines = []
    for name, value in section:
        if isinstance(value, BaseModel):
            lines += [f"{indent}{name}:", as_yaml(value, indent + "  ")]
        else:
            default = yaml.safe_dump([value], default_flow_style=True, width=math.inf).strip()[1:-1]
            declared = type(section).model_fields[name]
            lines.append(f"{indent}{declared.alias or name}: {default}  # {explained(declared)}")
    return "\n".join(lines)
