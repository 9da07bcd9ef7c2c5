"""Choosing genes and layers, after the whole matrix has been normalised."""

import re
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import Field, field_validator

from netprog.core.errors import NetprogError, examples
from netprog.core.gene_names import GeneNames
from netprog.core.ids import slug
from netprog.core.parameters import Listed, Section
from netprog.core.study import CLINICAL, Layer
from netprog.reading.genes import current_symbols
from netprog.reading.intake import CHECK, Intake
from netprog.reading.streams import read_lines
from netprog.reading.synonyms import GENE_ID, SYMBOL


class Features(Section):
    genes: Annotated[list[str], Listed] | None = Field(
        None, description="The genes to keep, or a file that lists them; by default all."
    )
    layers: Annotated[list[Literal[Layer, "clinical"]], Listed] | None = Field(
        None, description="The omics layers to keep; by default all. Covariates follow `intake.covariates`."
    )

    @field_validator("genes", mode="before")
    @classmethod
    def _from_a_file(cls, genes: object) -> object:
        """Read here, so that a run's record and lineage hold the genes themselves."""
        if not isinstance(genes, str | Path) or not re.search(r"[/\\]|\.(txt|tsv|csv)$", str(genes), re.IGNORECASE):
            return genes
        if not (path := Path(genes).expanduser()).is_file():
            raise ValueError("there is no such file")
        rows = [re.split(r"[\t,; ]+", line.replace('"', "").strip()) for line in read_lines(path) if line.strip()]
        listed = rows[0] if len(rows) == 1 else [cells[0] for cells in rows]
        return [gene for gene in listed if slug(gene) not in SYMBOL + GENE_ID and not gene.startswith("#")]


def choose_features(
    columns: pd.MultiIndex, features: Features, names: GeneNames, study: str, intake: Intake
) -> tuple[np.ndarray, list[str] | None]:
    """Which columns are kept, and the chosen genes under their current symbols."""
    layers = columns.get_level_values(0)
    is_covariate = np.asarray(layers == CLINICAL)
    chosen, genes = ~is_covariate, None
    if features.layers is not None:
        present = list(layers[chosen].unique())
        chosen &= layers.isin(features.layers)
        if not chosen.any() or set(features.layers) - {*present, CLINICAL}:
            raise NetprogError(f"{study} has the layers {', '.join(present)}: list some of those as `features.layers`.")
    if features.genes is not None:
        spellings = {gene.upper(): gene for gene in columns.get_level_values(1)[chosen].tolist()}
        symbols = current_symbols(features.genes, names, "features.genes", intake)
        genes = [spellings.get(symbol.upper(), symbol) for symbol in symbols if symbol]
        intake.note(
            "features.genes", "gene", [gene for gene in genes if gene.upper() not in spellings], CHECK, "not measured"
        )
        chosen &= columns.isin(genes, level=1)
        if not chosen.any():
            raise NetprogError(
                f"{study} has none of the genes {examples(features.genes)}, but such as "
                f"{examples(spellings.values())}: correct `features.genes`."
            )
    return chosen | is_covariate, genes
