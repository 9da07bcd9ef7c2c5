"""Taking a method's steps on the whole cohort from the cache, when their inputs and the code are as before."""

from collections.abc import Mapping

from kedro.pipeline import Node

from netprog.core.digest import code_version, digest
from netprog.core.errors import Failure
from netprog.pipelines.steps import Done, naming_input
from netprog.storage.fits import CachedSteps
from netprog.storage.runs import Runs

_WITHOUT_EFFECT = "params:compute.workers"


class Reuse:
    """Serves one run, in which a dataset's name stands for one content."""

    def __init__(self, runs: Runs) -> None:
        self._cache = CachedSteps(runs)
        self._digests: dict[str, str] = {}
        self._to_store: dict[Node, str] = {}

    def replaced_inputs(self, node: Node, inputs: Mapping[str, object]) -> dict[str, Done]:
        """Empty unless the node's outputs are in the cache."""
        if (naming := naming_input(node)) is None:
            return {}
        for name in inputs.keys() - self._digests.keys():
            self._digests[name] = digest(inputs[name])
        read = {name: self._digests[name] for name in inputs if name != _WITHOUT_EFFECT}
        key = digest(code_version(), node.name, read)
        if (outputs := self._cache.get(key)) is None:
            self._to_store[node] = key
            return {}
        return {naming: Done(outputs)}

    def store(self, node: Node, outputs: Mapping[str, object]) -> None:
        """A failure is not stored, and so is tried again."""
        key = self._to_store.pop(node, None)
        if key and not any(isinstance(result, Failure) for result in outputs.values()):
            self._cache.add(key, [outputs[name] for name in node.outputs])
