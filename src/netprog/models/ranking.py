"""The atlas alone as a model: it ranks patients, and has no baseline hazard."""

from dataclasses import replace
from typing import TypeVar

from netprog.core.errors import NetprogError
from netprog.core.features import has_layer
from netprog.core.study import Study
from netprog.models.admission import renamed
from netprog.models.borrowing.columns import LEAST_GENES
from netprog.models.borrowing.guides import Guides
from netprog.models.cohort_scales import on_one_scale
from netprog.models.damping import Damping
from netprog.models.harmonise import LEAST_PATIENTS, moments_of
from netprog.models.heads import ranking_head
from netprog.models.predictor import Predictor, thirds
from netprog.models.terms import Term
from netprog.models.trained import Trained

ATLAS_PREFIX = "atlas:"
Kind = TypeVar("Kind", bound=Trained)


def ready_for(model: Kind, study: Study) -> Kind:
    """An atlas's model has no scale of its own, so it takes the study's, less the cohorts that share its patients.

    Any other model stays as it is.
    """
    if model.borrowed is None or not model.method.startswith(ATLAS_PREFIX):
        return model
    study = replace(study, X=renamed(study.X, model.gene_names))
    X = on_one_scale(study).X
    has_mrna = has_layer(X, "mrna")
    genes = Term.of_genes(X[["mrna"]][has_mrna], "mrna") if has_mrna.sum() >= LEAST_PATIENTS else None
    if genes is None:
        raise NetprogError(
            f"The atlas ranks patients against their own cohort, which takes the mRNA of {LEAST_PATIENTS}, and "
            f"{study.name} has {has_mrna.sum()}: add patients from the same platform, or use a trained model."
        )
    borrowed = model.borrowed.without(study).checkable_by(X)
    sums = borrowed.sums(model.cancer, genes.inputs.columns.get_level_values(1))
    if not sums:
        raise NetprogError(
            f"No cohort of the atlas has {LEAST_GENES} of the genes of {study.name}: give a whole matrix, with genes "
            "named by their HGNC symbols."
        )
    guides = Guides.of(sums, genes, Damping.of(genes.kernel()))
    head, cutoffs = ranking_head(guides.weights @ guides.effects), thirds(guides.scores @ guides.effects)
    reference = moments_of(X, genes.inputs.columns)
    return replace(model, predictor=Predictor(genes.inputs, head, cutoffs), reference=reference, borrowed=borrowed)


def ranking_notes(model: Trained) -> list[str]:
    """What to say of an atlas's model that is ready for a study."""
    assert model.borrowed is not None
    same = model.borrowed.of_same_cancer(model.cancer).sum()
    notes = [
        f"Nothing was trained: the risks are the atlas's, from {len(model.borrowed.names)} cohorts, {same} of them of "
        "this cancer. They rank patients within this cohort, the groups are its thirds, and there is no survival "
        "probability."
    ]
    return notes + [f"Left out of the atlas: {names} ({why})." for why, names in model.borrowed.reasons().items()]
