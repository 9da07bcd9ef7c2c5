"""The run's parameters, validated as a whole. Their defaults are in conf/base/parameters.yml."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt, create_model, model_validator

from netprog.methods.limits import LIMITS, Horizon
from netprog.methods.registry import METHODS
from netprog.study.options import IntakeOptions
from netprog.validation import Listed, Section

METHOD_PARAMETERS = {
    section: names.split()
    for section, names in {
        "network_cox": "n_features",
        "gves": "ratio n_genes dimensions walks_per_gene max_length negatives epochs max_groups n_trees engine",
        "gan_pagerank": "n_seed_genes n_genes repeats min_hits epochs learning_rate damping tolerance "
        "hidden_units alphas",
        "cpr": "n_genes max_groups damping hub_share",
        "g2vec": "n_genes min_correlation dimensions learning_rate epochs",
        "wu_stein": "inflation min_size min_correlation n_modules",
        "wgcna": "n_genes power min_size max_genes",
        "gedfn": "epochs learning_rate",
        "diff_gene": "n_genes fold_change",
    }.items()
}


def _known_methods(names: list[str]) -> list[str]:
    names = [name.lower() for name in names]
    if unknown := [name for name in names if name not in {*METHODS, "all"}]:
        raise ValueError(f"there is no method {unknown[0]!r}; choose from {', '.join(METHODS)} or all")
    return list(METHODS if "all" in names else dict.fromkeys(names))


def _section(name: str, fields: dict[str, Any]) -> Any:
    return create_model(name, __base__=Section, **fields)


def _grid(section: str) -> Any:
    """Any of the method's parameters, each with a list of values."""
    names = METHOD_PARAMETERS[section]
    return _section(section, {name: (Annotated[list[LIMITS[name]], Listed], []) for name in names})  # type: ignore[valid-type]


Methods = Annotated[list[str], Listed, AfterValidator(_known_methods)]
FolderName = Annotated[str, Field(pattern=r"^[^/\\.][^/\\]*$")]
Grids: Any = _section("Grids", {section: (_grid(section), ...) for section in ("gves", "gan_pagerank")})
MethodSections: Any = _section(
    "MethodSections",
    {
        section: (_section(section, {name: (LIMITS[name], ...) for name in names}), ...)
        for section, names in METHOD_PARAMETERS.items()
    },
)


class Network(Section):
    min_score: float | None


class Downloads(Section):
    cache: str | None
    mirror: str | None
    layers: Annotated[list[Literal["mrna", "cna", "methylation", "mutation"]], Listed, Field(min_length=1)]
    retries: NonNegativeInt


class Compute(Section):
    workers: Literal[-1] | PositiveInt
    scheduler: str | None
    device: str


class Evaluation(Section):
    methods: Annotated[Methods, Field(min_length=1)]
    folds: int = Field(ge=2, le=100)
    repeats: int = Field(ge=1, le=100)
    training_sizes: Annotated[list[Annotated[int, Field(ge=6, multiple_of=2)]], Listed]
    draws: int = Field(ge=1, le=1000)
    layers: bool
    layer_methods: Methods
    permutations: int = Field(ge=0, le=10_000)
    permutation_methods: Methods
    tune: Annotated[list[Literal["gves", "gves_signed", "gan_pagerank"]], Listed]
    inner_folds: int = Field(ge=2, le=20)
    grids: Grids


class Enrichment(Section):
    min_size: PositiveInt
    max_size: PositiveInt


class Prediction(Section):
    harmonise: bool
    years: Annotated[list[PositiveFloat], Listed]


class Parameters(MethodSections):
    study: str | None
    cancer: FolderName | None
    reference: str | None
    prior: Annotated[list[str], Listed]
    model: str | None
    storage: str
    cohort: FolderName | None
    from_run: FolderName | None
    horizon_years: Horizon
    seed: int = Field(ge=0, lt=2**31)
    intake: IntakeOptions
    network: Network
    downloads: Downloads
    compute: Compute
    evaluation: Evaluation
    enrichment: Enrichment
    prediction: Prediction

    @model_validator(mode="after")
    def _consensus_is_possible(self) -> Self:
        if self.gan_pagerank.min_hits > self.gan_pagerank.repeats:
            raise ValueError("No gene can be in the consensus: lower `gan_pagerank.min_hits` to `repeats` or less.")
        return self
