"""The `evaluation` section of the parameters, and the estimators that it calls for."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any, cast

from pydantic import AfterValidator, Field, create_model

from netprog.core.ids import slug
from netprog.core.parameters import Listed, Section, as_setting, sections
from netprog.evaluation.comparison import FOLDS
from netprog.methods.base import Method
from netprog.methods.comparators.published import PublishedSignature
from netprog.methods.registry import DEFAULT_METHODS, METHOD_SECTIONS, METHODS, RECOMMENDED, make_method
from netprog.methods.tuning import INNER_FOLDS, Tuned
from netprog.models.signature import Signature

_TUNABLE = {name: entry for name, entry in METHODS.items() if getattr(entry.estimator, "tuning_grid", None)}


def require_among(names: list[str], known: Collection[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise ValueError(f"there is no method {unknown[0]!r}; choose from {', '.join(known)} or all")


def _among(known: Collection[str], or_signatures: bool = False) -> AfterValidator:
    """Which signatures there are, only the run's parameters as a whole can tell."""

    def check(names: list[str]) -> list[str]:
        each = [method for name in names for method in (known if name.lower() == "all" else [slug(name)])]
        if not or_signatures:
            require_among(each, known)
        return list(dict.fromkeys(each))

    return AfterValidator(check)


def _grid(section: str) -> type[Section]:
    """Any of the method's parameters, each with a list of values within its limits."""
    grid = getattr(METHODS[section].estimator, "tuning_grid", {})
    settings: dict[str, Any] = {}
    for name, own in METHOD_SECTIONS[section].model_fields.items():
        value = Annotated[own.annotation, *own.metadata] if own.metadata else own.annotation
        values = Field(list(grid.get(name, [])), description=f"The values of `{section}.{name}` to try.")
        settings[name] = (Annotated[list[value], Listed], values)  # type: ignore[valid-type]
    return create_model(section, __base__=Section, **settings)


Methods = Annotated[list[str], Listed, _among(METHODS)]
Grids: Any = sections("Grids", {entry.section: _grid(entry.section) for entry in _TUNABLE.values()})


class Evaluation(Section):
    methods: Annotated[list[str], Listed, _among(METHODS, or_signatures=True)] = Field(
        list(DEFAULT_METHODS),
        min_length=1,
        description="The methods and signatures to compare, store and report; or all.",
    )
    folds: int = Field(FOLDS, ge=2, le=100, description="The folds of the cross-validation.")
    repeats: int = Field(1, ge=1, le=100, description="How often it is repeated, on other splits.")
    training_sizes: Annotated[list[Annotated[int, Field(ge=6, multiple_of=2)]], Listed] = Field(
        [], description="Even numbers of patients, from 6, to train on; the GVES paper's are 10+20+30+40."
    )
    draws: int = Field(5, ge=1, le=1000, description="The training sets that are drawn of each size.")
    layers: bool = Field(False, description="Whether to compare each omics layer alone with all together.")
    layer_methods: Methods = Field(["gan_pagerank", RECOMMENDED], description="The methods that do so.")
    permutations: int = Field(0, ge=0, le=10_000, description="Cross-validations with shuffled outcomes.")
    permutation_methods: Methods = Field([RECOMMENDED], description="The methods that are tested so.")
    tune: Annotated[list[str], Listed, _among(_TUNABLE)] = Field(
        [], description="Methods to compare also as <method>_tuned, which searches `grids`."
    )
    inner_folds: int = as_setting(INNER_FOLDS)
    grids: Grids = Grids()

    def estimators(
        self, context: Mapping[str, object], own: Mapping[str, Mapping[str, object]], published: Mapping[str, Signature]
    ) -> dict[str, Method]:
        """Every method that the comparison or an experiment needs. `own` has each method's section."""

        def build(name: str) -> Method:
            if name not in METHODS:
                return PublishedSignature(published[name])
            return make_method(name, context, **own.get(METHODS[name].section, {}))

        names = self.methods + self.layer_methods * self.layers + self.permutation_methods * bool(self.permutations)
        built = {name: build(name) for name in dict.fromkeys(names)}
        for name in self.tune:
            grid = {key: values for key, values in getattr(self.grids, METHODS[name].section) if values}
            built[f"{name}_tuned"] = Tuned(build(name), grid, self.inner_folds, cast(int, context["random_state"]))
        return built

    @property
    def compared(self) -> list[str]:
        return self.methods + [f"{name}_tuned" for name in self.tune]
