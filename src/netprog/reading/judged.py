"""Reading a cohort that is only to judge, for whichever endpoint it has."""

from collections.abc import Callable, Sequence

from netprog.core.features import covariate_behind
from netprog.core.gene_names import GeneNames
from netprog.core.study import Study
from netprog.reading.clinical import interpret_clinical
from netprog.reading.intake import Intake
from netprog.reading.load import study_from
from netprog.reading.options import IntakeOptions
from netprog.reading.raw import StudyTables


def read_for_any(
    open_tables: Callable[[], StudyTables], names: GeneNames, intake: IntakeOptions, endpoints: Sequence[str]
) -> Study:
    """For the first of the endpoints that the cohort has, with the checks that a training study gets."""
    tables = open_tables()
    for endpoint in dict.fromkeys(endpoints):
        options = intake.model_copy(update={"endpoint": endpoint})
        clinical = interpret_clinical(tables.sheets, options, False, Intake())
        if clinical.outcomes is not None:
            at_hand = list(dict.fromkeys(map(covariate_behind, clinical.covariates)))
            return study_from(tables, names, options.model_copy(update={"covariates": at_hand}))
    return study_from(tables, names, options, need_outcomes=False)
