"""Learning an atlas's columns, from studies or from published z-scores."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netprog.core.cohorts import cohorts_of
from netprog.core.errors import NetprogError
from netprog.core.features import layer_of, layers_of, measured
from netprog.core.ids import slug
from netprog.core.study import Study
from netprog.models.admission import renamed
from netprog.models.atlas.atlas import Atlas
from netprog.models.atlas.co_expression import CoExpression, Loadings
from netprog.models.borrowing.columns import LEAST_GENES, UNIT, cancer_code
from netprog.models.borrowing.overlap import id_stems
from netprog.models.borrowing.signs import PROBES, Signs
from netprog.models.damping import Damping
from netprog.models.terms import Term
from netprog.stats.cox import fit_kernel_cox

_VARIANCE = 0.5
_LEAST_PATIENTS, _LEAST_EVENTS = 20, 10  # fewer would teach little, and their weights would show single patients
_COLUMNS = {
    "cohort": "str", "cancer": "str", "patients": int, "events": int, "source": "str", "accession": "str",
    "credit": "str", "terms": "str", "kind": "str", "patient_level": bool,
}  # fmt: skip
logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class AtlasEntry:
    """One cohort, to become a column of an atlas.

    Parameters
    ----------
    cancer : str
        A TCGA code such as "luad", or a name of your own.
    study : Study, optional
        Its patients. Beside `z_scores` they only serve to recognise it.
    name : str, optional
        By default the study's.
    source, accession, credit, terms : str
        Where it is from, whom to cite, and what may be done with it.
    public : bool
        Whether anyone can get its patients' data. If not, the atlas is patient-level.
    z_scores : pandas.Series, optional
        By gene, published Cox z-scores to use in place of a fit; positive is worse.
    patients, events : int
        Behind the z-scores.
    id_stems : str
        With spaces between them, the beginnings of public ids that the study does not show, such as "TCGA-05".

    Examples
    --------
    >>> netprog.AtlasEntry("luad", other_study, credit="Our biobank").public
    False
    """

    cancer: str
    study: Study | None = None
    name: str | None = None
    source: str = "own patients"
    accession: str = ""
    credit: str = ""
    terms: str = "not to be passed on"
    public: bool = False
    z_scores: pd.Series | None = None
    patients: int = 0
    events: int = 0
    id_stems: str = ""


def build_atlas(entries: Iterable[AtlasEntry], onto: Atlas | None = None) -> Atlas:
    """Learn a column for each cohort.

    Parameters
    ----------
    entries : iterable of AtlasEntry
        A generator holds one study in memory at a time. A cohort that the atlas already has is refused.
    onto : Atlas, optional
        The atlas to add them to, such as `load_atlas()`.

    Examples
    --------
    >>> netprog.build_atlas([netprog.AtlasEntry("luad", other_study)])
    Atlas(1 cohorts, 150 patients; PATIENT-LEVEL)
    """
    no_cohorts = pd.DataFrame(columns=list(_COLUMNS)).astype(_COLUMNS)
    atlas = onto or Atlas(no_cohorts, pd.Index([], dtype="str"), np.zeros((0, 0), np.int8), {}, {})
    published, loadings = {}, []
    for entry in entries:
        entry = _checked(entry, atlas)
        logger.info("Adding %s", entry.name)
        genes = Term.of_genes(entry.study.X, "mrna") if entry.study else None
        if entry.z_scores is None:
            assert genes is not None and entry.study is not None
            damping = Damping.of(kernel := genes.kernel())
            atlas = _with_column(atlas, entry, genes, _ridge_weights(genes, damping, kernel, entry.study.y))
            loadings.append(Loadings.of(genes, damping, atlas.rows_of(genes.inputs.columns.get_level_values(1))))
        else:
            atlas = _with_column(atlas, entry, genes, entry.z_scores.dropna())
            published[len(atlas.names) - 1] = entry.z_scores.dropna()
    if not atlas.names:
        raise NetprogError("An atlas needs at least one cohort.")
    if published and loadings:
        co_expression = CoExpression.of(loadings, len(atlas.genes))
        for column, scores in published.items():
            atlas.weights[:, column] = _as_column(atlas, co_expression.damped(scores, atlas.rows_of(scores.index)))
    return atlas


def _checked(entry: AtlasEntry, atlas: Atlas) -> AtlasEntry:
    """With its name and its counts, and with only those patients who have mRNA."""
    study, name = entry.study, slug(entry.name or (entry.study.name if entry.study else ""))
    if not name or name in atlas.names:
        raise NetprogError(f"The atlas cannot take a cohort called {name!r}: give it a name that no other has.")
    if study is not None:
        if cohorts_of(study.X.index) is not None:
            raise NetprogError(f"{name} is a pool, and a column is one cohort: give its studies one by one.")
        if "mrna" not in layers_of(study.X) or layer_of(study.X, "mrna").shape[1] < LEAST_GENES:
            raise NetprogError(f"{name} needs the mRNA of {LEAST_GENES} genes to be in an atlas: leave it out.")
        study = replace(study, X=renamed(study.X[["mrna"]], atlas.gene_names))
        study = study.rows(measured(study.X) & ~np.isnan(study.y["time"]))
        for other, why in atlas.lenders(study, surely=True).items():
            raise NetprogError(f"{name} is already in the atlas as {other} ({why}), and counts once: leave it out.")
        if entry.z_scores is None:
            entry = replace(entry, patients=len(study.y), events=int(study.y["event"].sum()))
    if entry.patients < _LEAST_PATIENTS or entry.events < _LEAST_EVENTS or (study is None and entry.z_scores is None):
        raise NetprogError(
            f"{name} has {entry.patients} patients and {entry.events} events, and a column needs a study or z-scores "
            f"of {_LEAST_PATIENTS} and {_LEAST_EVENTS}: leave it out."
        )
    return replace(entry, name=name, study=study)


def _ridge_weights(genes: Term, damping: Damping, kernel: np.ndarray, y: np.ndarray) -> pd.Series:
    duals, _ = fit_kernel_cox(_VARIANCE * damping.apply_to(kernel), y, np.zeros(len(y)))
    return pd.Series(genes.weights_of(damping.undamped(duals)), genes.inputs.columns.get_level_values(1))


def _with_column(atlas: Atlas, entry: AtlasEntry, genes: Term | None, weights: pd.Series) -> Atlas:
    """New genes go at the end, so that the earlier sketches' places still hold."""
    name = str(entry.name)
    measured_genes = genes.inputs.columns.get_level_values(1) if genes else weights.index[:0]
    offered = weights.index.append(measured_genes).astype("str")
    new = offered[(atlas.rows_of(offered) < 0) & ~offered.str.upper().duplicated()]
    wider = replace(
        atlas, genes=atlas.genes.append(new).rename(None), weights=np.pad(atlas.weights, ((0, len(new)), (0, 0)))
    )
    signs, stems = dict(atlas.signs), set(entry.id_stems.split())
    if genes and entry.study:
        probes = np.argsort(-genes.inputs.scale, kind="stable")[:PROBES]
        signs[name] = Signs.of(genes.values[:, genes.kept[probes]], wider.rows_of(measured_genes[probes]))
        stems |= id_stems(entry.study.X.index)
    row = [
        name, cancer_code(entry.cancer), entry.patients, entry.events, entry.source, entry.accession, entry.credit,
        entry.terms, "patients" if entry.z_scores is None else "z-scores", name in signs and not entry.public,
    ]  # fmt: skip
    cohorts = pd.concat(
        [atlas.cohorts, pd.DataFrame([row], columns=list(_COLUMNS)).astype(_COLUMNS)], ignore_index=True
    )
    columns = np.c_[wider.weights, _as_column(wider, weights)]
    names = entry.study.gene_names if entry.study and not len(atlas.gene_names.table) else atlas.gene_names
    all_stems = atlas.id_stems | {name: sorted(stems)}
    return replace(wider, cohorts=cohorts, weights=columns, signs=signs, id_stems=all_stems, gene_names=names)


def _as_column(atlas: Atlas, weights: pd.Series) -> np.ndarray:
    column = np.zeros(len(atlas.genes), np.int8)
    column[atlas.rows_of(weights.index)] = (UNIT * weights / np.sqrt(np.mean(weights**2))).round().clip(-127, 127)
    return column
