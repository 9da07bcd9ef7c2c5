"""The models and signatures to be judged, each under a name of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from netprog.core.errors import NetprogError
from netprog.core.ids import claim_name
from netprog.core.outcome import DEFAULT_HORIZON
from netprog.core.study import Study
from netprog.methods.comparators.published import PublishedSignature
from netprog.methods.registry import METHODS
from netprog.models.model import Model
from netprog.models.signature import PROLIFERATION, Signature, load_signature
from netprog.validation.floor import RANDOM


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    scorer: Model | Signature
    horizon_years: float
    trained: Model | None = None  # knows the endpoint, and the patients that it must not be judged on


def enter(given: Sequence[Model | Signature], training: Study | None, horizon_years: float | None) -> list[Entrant]:
    """Proliferation is always among them. Signatures take the horizon, or else the first model's."""
    if wrong := [item for item in given if not isinstance(item, Model | Signature)]:
        raise NetprogError(
            f"A {type(wrong[0]).__name__} cannot be validated: give what Model.from_estimator, load_model or "
            "load_signature returns."
        )
    horizon = horizon_years or next((item.horizon_years for item in given if isinstance(item, Model)), DEFAULT_HORIZON)
    entrants = [_entrant(item, training, horizon) for item in given]
    if PROLIFERATION not in [entrant.name for entrant in entrants]:
        entrants.append(Entrant(PROLIFERATION, load_signature(PROLIFERATION), horizon))
    taken = {RANDOM}
    return [replace(entrant, name=claim_name(entrant.name, taken)) for entrant in entrants]


def _entrant(item: Model | Signature, training: Study | None, horizon: float) -> Entrant:
    if isinstance(item, Model):
        # `from_estimator` records the class, and a run the method's name in the parameters.
        names = (name for name, entry in METHODS.items() if entry.estimator.__name__ == item.method)
        return Entrant(next(names, item.method), item, item.horizon_years, item)
    if not item.is_bare or training is None:
        return Entrant(item.name, item, horizon)
    try:
        fitted = PublishedSignature(item.named_as(training.gene_names)).fit(training.X, training.y)
    except NetprogError as error:
        raise NetprogError(f"The weights of {item.name} cannot be learnt from {training.name}. {error}") from None
    learnt = Signature(item.name, fitted.signature_.set_index("gene")["coefficient"])
    return Entrant(item.name, learnt, horizon, Model.from_estimator(fitted, training, horizon))
