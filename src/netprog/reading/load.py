"""From files to a Study, in one call."""

from pathlib import Path

from netprog.core.gene_names import GeneNames
from netprog.core.parameters import validated
from netprog.core.study import Study
from netprog.reading.edges import build_network, read_edges
from netprog.reading.files import find_study
from netprog.reading.intake import Intake
from netprog.reading.match import match_study
from netprog.reading.options import IntakeOptions
from netprog.reading.raw import StudyTables, interpret_study, open_study
from netprog.reading.reference import find_reference, read_gene_names


def load_study(
    study: str | Path,
    reference: str | Path | None = None,
    *,
    need_outcomes: bool = True,
    min_score: float | None = None,
    **options: object,
) -> Study:
    """Read a study.

    Parameters
    ----------
    study : str or Path
        A folder, or an archive of one.
    reference : str or Path, optional
        A folder with the network and HGNC's table. Without it there is no network, and gene names stay as they are.
    need_outcomes : bool
        False keeps patients without an outcome, for prediction.
    min_score : float, optional
        The parameter `network.min_score`.
    **options
        The `intake` parameters, such as `endpoint`, `time_unit` and `covariates`.

    Examples
    --------
    >>> netprog.load_study(study_folder, reference=reference_folder, covariates=["age"])
    Study('simulated': 90 patients, ... events; 240 mrna, 240 cna, 240 methylation, 240 mutation, 1 clinical)
    """
    chosen, files = validated(IntakeOptions, options), find_study(study)
    names, network, notes = GeneNames(), None, Intake()
    if reference is not None:
        reference_files = find_reference(reference)
        names = read_gene_names(reference_files)
        network = build_network(read_edges(reference_files), names, min_score, notes)
    raw = interpret_study(open_study(files), names, chosen, need_outcomes)
    return match_study(raw, names, network, notes.table(), chosen, need_outcomes)


def study_from(tables: StudyTables, names: GeneNames, options: IntakeOptions, need_outcomes: bool = True) -> Study:
    """A study without a network."""
    raw = interpret_study(tables, names, options, need_outcomes)
    return match_study(raw, names, None, Intake().table(), options, need_outcomes)
