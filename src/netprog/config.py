"""Kedro's configuration loader, with conf/local under every environment and the parameters validated."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from kedro.config import MissingConfigException, OmegaConfigLoader
from omegaconf import OmegaConf

from netprog.errors import NetprogError
from netprog.parameters import Parameters
from netprog.study.files import source_name
from netprog.validation import validated

_INPUTS = ("study", "cancer", "reference", "prior", "model", "downloads")


class ConfigLoader(OmegaConfigLoader):
    def __getitem__(self, key: str) -> Any:
        if key == "parameters":
            return self._parameters
        if key == "credentials":
            return {"storage": {}} | self._local("credentials")
        if key == "catalog":
            values = {
                "root": cohort_root(self._parameters),
                "inputs": {name: self._parameters[name] for name in _INPUTS},
            }
            OmegaConf.register_resolver("netprog", lambda name: values[name], replace=True)
        return super().__getitem__(key)

    @cached_property
    def _parameters(self) -> dict[str, Any]:
        if self.env and not Path(self.conf_source, self.env).is_dir():
            raise NetprogError(f"There is no conf/{self.env}: for another TCGA cohort use --params cancer={self.env}.")
        merged = _merged(super().__getitem__("parameters"), self._local("parameters"))
        return validated(Parameters, merged).model_dump()

    def _local(self, key: str) -> dict[str, Any]:
        """Kedro itself skips conf/local once --env is given."""
        with suppress(MissingConfigException):
            local = OmegaConfigLoader(
                self.conf_source, runtime_params=self.runtime_params, base_env="local", default_run_env="local"
            )
            return dict(local[key])
        return {}


def _merged(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merged(base.get(key), value) for key, value in changes.items()}


def cohort_root(parameters: dict[str, Any]) -> str:
    """The folder or URL under which this cohort's runs are stored."""
    storage, study = parameters["storage"], parameters["study"]
    name = (
        parameters["cohort"] or (parameters["cancer"] or "").lower() or (source_name(study) if study else "simulated")
    )
    return f"{storage.rstrip('/') if '://' in storage else Path(storage).expanduser().absolute()}/{name}"
