"""Kedro's configuration loader, with conf/local under every environment and the parameters validated."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from kedro.config import MissingConfigException, OmegaConfigLoader
from kedro.framework.context import KedroContext
from kedro.framework.project import pipelines
from omegaconf import OmegaConf

from netprog.core.cohorts import pool_name
from netprog.core.errors import NetprogError
from netprog.methods.registry import METHODS
from netprog.pipelines.assembly import create_pipelines
from netprog.project.parameters import complete
from netprog.reading.files import listed_sources, source_name
from netprog.report.sections import SECTIONS

_INPUTS = ("study", "cancer", "reference", "atlas", "prior", "model", "validate", "signatures", "downloads", "intake")


class ConfigLoader(OmegaConfigLoader):
    def __getitem__(self, key: str) -> Any:
        if key == "parameters":
            # A node that serves every method, or every section of the report, is told by name which one it is for.
            names = {
                "method_name": [*METHODS, *self.parameters["evaluation"]["methods"]],
                "section_name": list(SECTIONS),
            }
            return self.parameters | {kind: dict(zip(known, known)) for kind, known in names.items()}
        if key == "credentials":
            return {"storage": {}} | self._local("credentials")
        if key == "catalog":
            values = {
                "runs": place_of_runs(self.parameters),
                "inputs": {name: self.parameters[name] for name in _INPUTS},
            }
            OmegaConf.register_resolver("netprog", lambda name: values[name], replace=True)
        return super().__getitem__(key)

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """What users can set, checked and with its defaults."""
        if self.env and not Path(self.conf_source, self.env).is_dir():
            raise NetprogError(f"There is no conf/{self.env}: for another TCGA cohort use --params cancer={self.env}.")
        merged = _merged(_merged(super().__getitem__("parameters"), self._local("parameters")), self.runtime_params)
        return complete(merged)

    def _local(self, key: str) -> dict[str, Any]:
        """Kedro itself skips conf/local once --env is given."""
        with suppress(MissingConfigException):
            local = OmegaConfigLoader(
                self.conf_source, runtime_params=self.runtime_params, base_env="local", default_run_env="local"
            )
            return dict(local[key])
        return {}


def _merged(base: object, changes: object) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merged(base.get(key), value) for key, value in changes.items()}


def place_of_runs(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of `Runs`."""
    storage, studies = parameters["storage"], [source_name(study) for study in listed_sources(parameters["study"])]
    cohort = parameters["cohort"] or (parameters["cancer"] or "").lower() or pool_name(studies)
    if parameters["validate"] and (parameters["model"] or parameters["signatures"]):
        cohort = cohort or "validation"
    return {
        "storage": storage.rstrip("/") if "://" in storage else Path(storage).expanduser().absolute().as_posix(),
        "cohort": cohort or "simulated",
        "named": bool(cohort),
    }


class Context(KedroContext):
    """Shapes the pipelines for the listed methods. A hook could not: kedro-viz runs none."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        given = self.config_loader["parameters"]
        has_stored = bool(given["model"] or given["signatures"])
        pipelines.update(create_pipelines(given["evaluation"]["methods"], bool(given["validate"]), has_stored))
