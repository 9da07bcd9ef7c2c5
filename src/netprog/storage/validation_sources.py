"""Kedro datasets for what a validation takes from outside."""

from collections.abc import Callable
from functools import cached_property, partial

from netprog.core.digest import digest
from netprog.core.errors import NetprogError
from netprog.core.gene_names import GeneNames
from netprog.models.model import Model
from netprog.models.signature import Signature, load_signature
from netprog.reading.files import Files, source_name
from netprog.reading.find import find_study
from netprog.reading.raw import StudyTables, open_study
from netprog.reading.reference import find_reference, read_gene_names
from netprog.storage.sources import Loaded, Source, StudySource, checksums_of

CohortFiles = list[tuple[str, Callable[[], StudyTables]]]  # each is read when it is called


class _NeverSimulated(Source[Loaded]):
    def _is_simulated(self) -> bool:
        return False


class CohortsSource(_NeverSimulated[CohortFiles]):
    parameter = "validate"

    @cached_property
    def _files(self) -> dict[str, Files | NetprogError]:
        """A cohort that cannot be found costs its own rows only."""
        if not self.given:
            raise NetprogError("Validation needs other cohorts: set `validate` to their folders or accessions, as a+b.")
        found: dict[str, Files | NetprogError] = {}
        for source in self.given:
            try:
                found[source] = find_study(source, self.inputs["intake"]["profiles"], self.downloads)
            except NetprogError as error:
                found[source] = error
        return found

    def _open(self, source: str) -> StudyTables:
        if isinstance(files := self._files[source], NetprogError):
            raise files
        return open_study(files)

    def load(self) -> CohortFiles:
        return [(source_name(source), partial(self._open, source)) for source in self._files]

    def _checksums(self) -> dict[str, str]:
        found = [files for files in self._files.values() if isinstance(files, Files)] if self.given else []
        return checksums_of(found)


class JudgesSource(CohortsSource):
    """The same cohorts, if there are any, to be kept out of the atlas. A model may later be judged on others."""

    traced = False

    def load(self) -> CohortFiles:
        return super().load() if self.given else []


class ModelsSource(_NeverSimulated[list[Model]]):
    parameter = "model"

    @cached_property
    def _models(self) -> list[Model]:
        return [self.open_model(path) for path in self._paths()]

    def load(self) -> list[Model]:
        return self._models

    def _checksums(self) -> dict[str, str]:
        return {source_name(path): digest(model.predictor) for path, model in zip(self._paths(), self._models)}


class SignaturesSource(_NeverSimulated[list[Signature]]):
    parameter = "signatures"

    def load(self) -> list[Signature]:
        return [load_signature(path) for path in self._paths()]

    def _checksums(self) -> dict[str, str]:
        return {signature.name: digest(signature) for signature in self.load()}


class TrainingSource(StudySource):
    """The study, if one is named, from which signatures without weights get them."""

    def load(self) -> list[StudyTables]:
        return [] if self._is_simulated() else [open_study(files) for files in self._files]

    def _checksums(self) -> dict[str, str]:
        return {} if self._is_simulated() else super()._checksums()


class GeneNamesSource(_NeverSimulated[GeneNames]):
    """HGNC's table, if a reference folder is named. Nothing is downloaded for it."""

    parameter = "reference"

    def load(self) -> GeneNames:
        return read_gene_names(find_reference(self.given)) if self.given else GeneNames()

    def _checksums(self) -> dict[str, str]:
        return find_reference(self.given).checksums if self.given else {}
