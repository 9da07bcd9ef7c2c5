"""Kedro datasets for what comes from outside: given files, downloads, or the simulated cohort."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NewType, TypeVar

from kedro.io import AbstractDataset

from netprog.archive.files import load
from netprog.core.digest import digest
from netprog.core.errors import NetprogError
from netprog.core.study import OMICS
from netprog.models.atlas.atlas import SHIPPED_ATLAS, Atlas, load_atlas
from netprog.models.borrowing.columns import cancer_code
from netprog.models.model import Model
from netprog.models.prior import Prior
from netprog.models.ranking import ATLAS_PREFIX
from netprog.reading.files import Files, listed_sources, source_name
from netprog.reading.find import find_study
from netprog.reading.raw import StudyTables, open_study
from netprog.reading.reference import ReferenceTables, find_reference, open_reference
from netprog.reading.simulate import simulated_files
from netprog.reading.sources.download import Downloads
from netprog.reading.sources.references import download_reference
from netprog.reading.sources.xena import TCGA_CODES, download_tcga, tcga_code
from netprog.storage.runs import RUN_RECORD, Runs
from netprog.storage.versioned import Lineage

TablePreview = NewType("TablePreview", dict)  # kedro-viz tells previews apart by the name of their type
Loaded = TypeVar("Loaded")
NO_ATLAS = "none"
Borrowing = dict[str, Any]  # the `atlas` and the `cancer` that estimators get
PriorCohorts = list[Callable[[], StudyTables]]  # each is read when it is called, to hold one in memory at a time


class Source(AbstractDataset[None, Loaded]):
    """`inputs` are the run's parameters that say where things are."""

    parameter: str
    traced = True  # whether what is made from it counts as made from other files when they change

    def __init__(
        self,
        inputs: dict[str, Any],
        runs: dict[str, Any],
        credentials: dict[str, object] | None = None,
        metadata: dict[str, object] | None = None,
    ) -> None:
        self.inputs, self.credentials, self.metadata = inputs, credentials, metadata
        self.given, self.downloads = inputs[self.parameter], Downloads(**inputs["downloads"])
        self._runs = Runs(**runs, credentials=credentials)

    def _paths(self) -> list[str]:
        return listed_sources(self.given)

    def _checksums(self) -> dict[str, str]:
        raise NotImplementedError

    def identity(self, needed: bool) -> Lineage:
        """What is known of this input: its checksums if the run reads it or it is at hand, else at most its name.

        A teammate may have neither the files nor their names, and nothing is downloaded just to be compared.
        """
        names: Lineage = {f"{self.parameter} name": [source_name(path) for path in self._paths()]}
        # With a `cohort` and no study, the stored one is meant, and not the simulated one.
        at_hand = (self._is_simulated() and not self._runs.named) or (
            bool(self.given) and all(Path(p).expanduser().exists() for p in self._paths())
        )
        if needed or at_hand or self.given == []:
            return {self.parameter: self._checksums()} | (names if needed else {})
        return names if self.given else {}

    def _is_simulated(self) -> bool:
        return not (self.given or self.inputs["study"] or self.inputs["cancer"])

    def open_atlas(self) -> Atlas | None:
        if (given := self.inputs["atlas"]) == NO_ATLAS:
            return None
        return load_atlas() if given == SHIPPED_ATLAS else load(given, Atlas, self.credentials)

    def open_model(self, path: str) -> Model:
        if not path.lower().startswith(ATLAS_PREFIX):
            return load(path, Model, self.credentials)
        if (atlas := self.open_atlas()) is None:
            raise NetprogError(f"The model {path} needs an atlas: remove atlas={NO_ATLAS}.")
        return atlas.model(path.partition(":")[2])

    def save(self, data: None) -> None:
        raise NetprogError("Input files are never written to.")

    def _last_read(self) -> tuple[str, dict[str, str]]:
        """The cohort on show in kedro-viz, and the checksum of each file behind its newest run."""
        runs = self._runs.on_show()
        records = (runs.read(version, RUN_RECORD).get("inputs", {}) for version in runs.recorded())
        return runs.cohort, next((inputs[self.parameter] for inputs in records if self.parameter in inputs), {})

    def preview(self) -> TablePreview:
        cohort, files = self._last_read()
        rows = [[name, cohort, checksum] for name, checksum in files.items()]
        return TablePreview({"index": list(range(len(rows))), "columns": ["file", "cohort", "sha256"], "data": rows})

    def _describe(self) -> dict[str, object]:
        cohort, files = self._last_read()
        return {"filepath": f"{cohort}: {', '.join(files) or 'no files'}"}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.parameter})"


class StudySource(Source[StudyTables | list[StudyTables]]):
    """Several studies, which are to be pooled, come as a list."""

    parameter = "study"

    @cached_property
    def _files(self) -> list[Files]:
        if self._is_simulated():
            return [simulated_files()[0]]
        if not (self.given or tcga_code(self.inputs["cancer"])):
            codes = " ".join(TCGA_CODES)
            raise NetprogError(
                f"{self.inputs['cancer']!r} is not a TCGA cohort: set `study`, or `cancer` to one of {codes}."
            )
        if not self.given:
            return [download_tcga(str(tcga_code(self.inputs["cancer"])), self.downloads)]
        return [find_study(source, self.inputs["intake"]["profiles"], self.downloads) for source in self._paths()]

    def load(self) -> StudyTables | list[StudyTables]:
        tables = [open_study(files) for files in self._files]
        return tables if tables[1:] else tables[0]

    def _checksums(self) -> dict[str, str]:
        return checksums_of(self._files) if self._files[1:] else self._files[0].checksums


def checksums_of(studies: Iterable[Files]) -> dict[str, str]:
    return {f"{files.name}/{name}": sha for files in studies for name, sha in files.checksums.items()}


class AtlasSource(Source[Borrowing]):
    parameter = "atlas"

    @cached_property
    def _atlas(self) -> Atlas | None:
        return self.open_atlas()

    def load(self) -> Borrowing:
        return {"atlas": self._atlas, "cancer": self.inputs["cancer"]}

    def _paths(self) -> list[str]:
        return [] if self.given in (NO_ATLAS, SHIPPED_ATLAS) else [self.given]

    def _checksums(self) -> dict[str, str]:
        cancer = cancer_code(self.inputs["cancer"] or "any cancer")
        return {NO_ATLAS: ""} if self._atlas is None else {f"for {cancer}": digest(self._atlas.weights)}


class ReferenceSource(Source[ReferenceTables]):
    parameter = "reference"

    @cached_property
    def _files(self) -> Files:
        if self._is_simulated():
            return simulated_files()[1]
        return find_reference(self.given) if self.given else download_reference(self.downloads)

    @cached_property
    def _tables(self) -> ReferenceTables:  # several nodes read them
        return open_reference(self._files)

    def load(self) -> ReferenceTables:
        return self._tables

    def _checksums(self) -> dict[str, str]:
        return self._files.checksums


class PriorSource(Source[PriorCohorts | Prior]):
    """Other cohorts' mRNA and outcomes, or one stored prior."""

    parameter = "prior"

    @cached_property
    def _content(self) -> list[Files] | Prior:
        if any(name.endswith(".npz") for name in self.given):
            if len(self.given) > 1:
                raise NetprogError("`prior` takes either one stored prior or a list of cohorts.")
            return load(self.given[0], Prior, self.credentials)
        return [find_study(name, (), self.downloads.model_copy(update={"layers": ["mrna"]})) for name in self.given]

    def load(self) -> PriorCohorts | Prior:
        if isinstance(self._content, Prior):
            return self._content
        return [partial(open_study, files.without(OMICS[1:])) for files in self._content]

    def _checksums(self) -> dict[str, str]:
        if isinstance(self._content, Prior):
            return {source_name(self.given[0]): digest(self._content)}
        return checksums_of(self._content)


class ModelSource(Source[Model]):
    parameter = "model"

    @cached_property
    def _model(self) -> Model:
        if not self.given:
            raise NetprogError("Prediction needs a stored model: set `model` to one of a run's model_*.npz files.")
        if not isinstance(self.given, str):
            raise NetprogError("Prediction takes one model: give one, or judge several with `netprog validate`.")
        return self.open_model(self.given)

    def load(self) -> Model:
        return self._model

    def _is_simulated(self) -> bool:
        return False

    def _checksums(self) -> dict[str, str]:
        return {source_name(self.given or ""): digest(self._model.predictor)}
