"""Kedro datasets for what comes from outside: given files, downloads, or the simulated cohort."""

from functools import cached_property
from pathlib import Path
from typing import Any

from kedro.io import AbstractDataset

from netprog.digest import digest
from netprog.errors import NetprogError
from netprog.methods.prior import Prior
from netprog.prediction.model import Model
from netprog.storage.files import load
from netprog.study.fetch import Downloads, is_tcga_code
from netprog.study.files import Files, find_study, source_name
from netprog.study.reference import find_reference
from netprog.study.simulate import simulated_files


class Source(AbstractDataset[None, Any]):
    """`inputs` are the run's parameters that say where things are."""

    parameter: str

    def __init__(
        self, inputs: dict[str, Any], credentials: dict[str, Any] | None = None, metadata: dict[str, Any] | None = None
    ) -> None:
        self.inputs, self.credentials, self.metadata = inputs, credentials, metadata
        self.given, self.downloads = inputs[self.parameter], Downloads(**inputs["downloads"])

    @cached_property
    def content(self) -> Any:
        raise NotImplementedError

    def _paths(self) -> list[str]:
        return [self.given] if self.given else []

    def _checksums(self) -> dict[str, str]:
        return dict(self.content.checksums)

    def identity(self, needed: bool) -> dict[str, Any]:
        """What is known of this input: its checksums if the run reads it or it is at hand, else at most its name.

        A teammate may have neither the files nor their names, and nothing is downloaded just to be compared.
        """
        names = {f"{self.parameter} name": [source_name(path) for path in self._paths()]}
        at_hand = self._is_simulated() or (
            bool(self.given) and all(Path(p).expanduser().exists() for p in self._paths())
        )
        if needed or at_hand or self.given == []:
            return {self.parameter: self._checksums()} | (names if needed else {})
        return names if self.given else {}

    def _is_simulated(self) -> bool:
        return not (self.given or self.inputs["study"] or self.inputs["cancer"])

    def load(self) -> Any:
        return self.content

    def save(self, data: None) -> None:
        raise NetprogError("Input files are never written to.")

    def _describe(self) -> dict[str, Any]:
        return {"parameter": self.parameter}


class StudySource(Source):
    parameter = "study"

    @cached_property
    def content(self) -> Files:
        if self._is_simulated():
            return simulated_files()[0]
        return find_study(self.given) if self.given else self.downloads.study(self.inputs["cancer"])


class ReferenceSource(Source):
    parameter = "reference"

    @cached_property
    def content(self) -> Files:
        return (
            simulated_files()[1] if self._is_simulated() else find_reference(self.given or self.downloads.reference())
        )


class PriorSource(Source):
    """Other cohorts' files, or one stored prior."""

    parameter = "prior"

    @cached_property
    def content(self) -> list[Files] | Prior:
        if any(name.endswith(".npz") for name in self.given):
            if len(self.given) > 1:
                raise NetprogError("`prior` takes either one stored prior or a list of cohorts.")
            return load(self.given[0], Prior, self.credentials)
        return [self._files(name) for name in self.given]

    def _files(self, name: str) -> Files:
        if Path(name).expanduser().exists():
            return find_study(name)
        if not is_tcga_code(name):
            raise NetprogError(f"{name} is neither a study folder nor a TCGA code: correct `prior`.")
        return self.downloads.study(name, ["mrna"])

    def _paths(self) -> list[str]:
        return list(self.given)

    def _checksums(self) -> dict[str, str]:
        if isinstance(self.content, Prior):
            return {source_name(self.given[0]): digest(self.content)}
        return {f"{files.name}/{name}": sha for files in self.content for name, sha in files.checksums.items()}


class ModelSource(Source):
    parameter = "model"

    @cached_property
    def content(self) -> Model:
        if not self.given:
            raise NetprogError("Prediction needs a stored model: set `model` to one of a run's model_*.npz files.")
        return load(self.given, Model, self.credentials)

    def _is_simulated(self) -> bool:
        return False

    def _checksums(self) -> dict[str, str]:
        return {source_name(self.given or ""): digest(self.content.predictor)}
