"""The atlas that users hold, and the one that ships."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from netprog.archive.files import load
from netprog.core.errors import NetprogError
from netprog.core.outcome import DEFAULT_HORIZON, HORIZONS
from netprog.core.storable import storable
from netprog.models.borrowing.columns import Columns, cancer_code
from netprog.models.borrowing.guides import EFFECTS
from netprog.models.heads import ranking_head
from netprog.models.model import Model
from netprog.models.predictor import Inputs, Predictor
from netprog.models.ranking import ATLAS_PREFIX
from netprog.reading.sources.xena import tcga_code

SHIPPED_ATLAS = "shipped"
_SHIPPED_FILE = Path(__file__).with_name("atlas.npz")
_LISTED = 50


@storable
@dataclass(frozen=True, eq=False, repr=False)
class Atlas(Columns):
    """A column of gene weights for each of many cohorts. It holds no expression or outcome values.

    Parameters
    ----------
    cohorts : pandas.DataFrame
        Each column's cohort, cancer, patients, events, source, accession, credit and terms; its kind ("patients" or
        "z-scores"); and whether it is patient_level, as a cohort that is not public is.
    genes : pandas.Index
        The rows of `weights`.
    weights : numpy.ndarray
        Genes x cohorts: positive where high expression went with a worse outcome, and 0 where not measured.
    signs : dict
        By cohort, the sketches that recognise its patients.
    id_stems : dict
        By cohort, the beginnings of its public ids.
    left_out : dict
        The cohorts that were taken out of it, and why.
    gene_names : GeneNames
        By which its model reads a study.

    Examples
    --------
    >>> "luad" in netprog.load_atlas().without("luad").cohorts["cohort"].tolist()
    False
    """

    def model(self, cancer: str) -> Model:
        """A model that needs no training. It ranks a cohort's patients, and gives no survival probability.

        Parameters
        ----------
        cancer : str
            A TCGA code such as "brca", whose cohorts count most.
        """
        code = cancer_code(cancer)
        if not self.of_same_cancer(code).any() and not tcga_code(code):
            known = ", ".join(sorted(set(self.cohorts["cancer"])))
            raise NetprogError(f"The atlas knows no cancer {cancer!r}: choose from {known}.")
        sums = self.sums(code, self.genes)
        weights = sum(
            (EFFECTS[name] * total / np.linalg.norm(total) for name, total in sums.items()), np.zeros(len(self.genes))
        )
        columns = pd.MultiIndex.from_product([["mrna"], self.genes])
        inputs = Inputs(columns, np.zeros(len(columns)), np.ones(len(columns)))
        direction = np.where(weights > 0, "up", "down")
        genes = pd.DataFrame({"gene": self.genes, "layer": "mrna", "score": np.abs(weights), "direction": direction})
        return Model(
            method=ATLAS_PREFIX + code,
            predictor=Predictor(inputs, ranking_head(weights), np.zeros(2)),
            signature=genes.nlargest(_LISTED, "score").reset_index(drop=True),
            endpoint="OS",
            horizon_years=HORIZONS.get(code, DEFAULT_HORIZON),
            study="other cohorts",
            simulated=False,
            mrna_scale=None,
            reference=pd.DataFrame({"mean": inputs.center, "sd": inputs.scale}, columns),
            gene_names=self.gene_names,
            trained_on=np.zeros(0, np.int64),
            preparation=None,
            borrowed=self.to_pass_on(),
            cancer=code,
        )


def load_atlas(path: str | Path = SHIPPED_ATLAS) -> Atlas:
    """Open the atlas that ships with netprog, or a stored one. Loading runs no code from the file.

    Parameters
    ----------
    path : str or Path
        What `netprog atlas` or `save` wrote; by default the shipped atlas.

    Examples
    --------
    >>> netprog.load_atlas().cohorts.columns[:5].tolist()
    ['cohort', 'cancer', 'patients', 'events', 'source']
    """
    return _shipped() if path == SHIPPED_ATLAS else load(path, Atlas)


@cache
def _shipped() -> Atlas:
    return load(_SHIPPED_FILE, Atlas)
