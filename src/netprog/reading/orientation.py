"""Turning a matrix so that its rows are genes and its columns samples."""

import re

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError
from netprog.reading import synonyms
from netprog.reading.intake import Intake
from netprog.reading.layout import Recogniser
from netprog.reading.probes import AVERAGED, average_probes

_FEATURE_ID = re.compile(rf"({synonyms.PROBE})$|ENSG\d+|.+\|\d+$")


_NAMES_JUDGED = 200


def genes_by_samples(
    matrix: pd.DataFrame,
    is_gene: Recogniser,
    is_sample: Recogniser,
    probe_map: pd.Series | None,
    source: str,
    intake: Intake,
) -> pd.DataFrame:
    if _samples_are_rows(matrix, is_gene, is_sample):
        # Later steps read a sample at a time.
        matrix = pd.DataFrame(np.ascontiguousarray(matrix.to_numpy()).T, matrix.columns, matrix.index, copy=False)
        intake.note(source, "file", [source], "transposed", "samples are in rows")
    if probe_map is not None and matrix.index.isin(probe_map.index).mean() > 0.5:
        genes, values = average_probes([(matrix.index, matrix.to_numpy())], probe_map, matrix.shape[1])
        matrix = pd.DataFrame(values, genes, matrix.columns, copy=False)
        intake.note(source, "file", [source], "averaged", AVERAGED)
    if matrix.index[:_NAMES_JUDGED].str.fullmatch(synonyms.PROBE).mean() > 0.2:
        raise NetprogError(
            f"{source} holds probes, not genes: put GEO's platform file, or their probe map as probemap.tsv, beside it."
        )
    return matrix


def _samples_are_rows(matrix: pd.DataFrame, is_gene: Recogniser, is_sample: Recogniser) -> bool:
    """Whether more of the names are recognised that way round."""

    def is_feature(name: str) -> bool:
        return is_gene(name) or bool(_FEATURE_ID.match(name))

    as_given = _share(matrix.index, is_feature) + _share(matrix.columns, is_sample)
    turned = _share(matrix.columns, is_feature) + _share(matrix.index, is_sample)
    return turned > as_given


def _share(names: pd.Index, recognises: Recogniser) -> float:
    return float(np.mean([recognises(name) for name in names[:_NAMES_JUDGED]]))
