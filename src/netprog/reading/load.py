"""From files to a Study, in one call."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from netprog.core.gene_names import GeneNames
from netprog.core.parameters import validated
from netprog.core.study import Study
from netprog.reading.edges import build_network, read_edges
from netprog.reading.features import Features
from netprog.reading.find import find_study
from netprog.reading.intake import Intake
from netprog.reading.match import match_study
from netprog.reading.options import IntakeOptions
from netprog.reading.raw import StudyTables, interpret_study, open_study
from netprog.reading.reference import find_reference, read_gene_names
from netprog.reading.sources.download import Downloads


def load_study(
    study: str | Path,
    reference: str | Path | None = None,
    *,
    need_outcomes: bool = True,
    min_score: float | None = None,
    genes: Sequence[str] | str | Path | None = None,
    layers: Sequence[str] | None = None,
    downloads: Mapping[str, object] | None = None,
    **options: object,
) -> Study:
    """Read a study.

    Parameters
    ----------
    study : str or Path
        A folder, an archive, one table of outcomes and genes or a GEO series matrix; or a TCGA code, a GEO accession
        or a cBioPortal id, which is downloaded.
    reference : str or Path, optional
        A folder with the network and HGNC's table. Without it there is no network, and gene names stay as they are.
    need_outcomes : bool
        False keeps patients without an outcome, for prediction.
    min_score : float, optional
        The parameter `network.min_score`.
    genes, layers : optional
        The `features` parameters: what to keep, after normalising.
    downloads : mapping, optional
        The `downloads` parameters, such as `cache`.
    **options
        The `intake` parameters, such as `endpoint`, `time_unit` and `covariates`.

    Examples
    --------
    >>> netprog.load_study(study_folder, reference=reference_folder, covariates=["age"])
    Study('simulated': 90 patients, ... events; 240 mrna, 240 cna, 240 methylation, 240 mutation, 1 clinical)
    """
    chosen = validated(IntakeOptions, options)
    features = validated(Features, {"genes": genes, "layers": layers})
    files = find_study(study, chosen.profiles, validated(Downloads, downloads or {}))
    names, network, notes = GeneNames(), None, Intake()
    if reference is not None:
        reference_files = find_reference(reference)
        names = read_gene_names(reference_files)
        network = build_network(read_edges(reference_files), names, min_score, notes)
    raw = interpret_study(open_study(files), names, chosen, need_outcomes)
    return match_study(raw, names, network, notes.table(), chosen, features, need_outcomes)


def study_from(tables: StudyTables, names: GeneNames, options: IntakeOptions, need_outcomes: bool = True) -> Study:
    """A study without a network."""
    raw = interpret_study(tables, names, options, need_outcomes)
    return match_study(raw, names, None, Intake().table(), options, Features(), need_outcomes)
