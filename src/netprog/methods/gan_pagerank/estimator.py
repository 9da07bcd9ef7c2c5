"""GAN-PageRank on multi-omics (Kim, Oh and Ahn, Genes 2018)."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import PositiveFloat, PositiveInt

from netprog.core.arrays import moments
from netprog.core.errors import NetprogError
from netprog.core.features import columns_of
from netprog.core.network import Network
from netprog.core.parallel import in_threads
from netprog.core.parameters import Listed, check_limits, parameter
from netprog.methods.base import TwoClassMethod
from netprog.methods.declare import DAMPING, HORIZON, NETWORK, SEED, THREADS, estimator
from netprog.methods.steps.classifiers import fit_mlp
from netprog.methods.steps.cohort import Cohort, best
from netprog.methods.steps.pagerank import pagerank
from netprog.models.predictor import Inputs, Predictor, thirds, within_patient


@estimator
class GanPageRank(TwoClassMethod):
    """Genes that PageRank finds again and again on edge weights learnt by a GAN, fed to an MLP.

    Kim, Oh and Ahn, Genes, 2018. It uses every omics layer.

    Examples
    --------
    >>> method = netprog.GanPageRank(network=study.network, repeats=2, min_hits=2, epochs=1).fit(study.X, study.y)
    >>> method.predict(other_study.X).shape
    (150,)
    """

    paper: ClassVar = (
        "Kim, Oh and Ahn. An improved method for prediction of cancer prognosis by network learning. Genes, 2018."
    )
    cheap_parameters: ClassVar = ("n_genes", "min_hits", "hidden_units", "alphas")
    tuning_grid: ClassVar = {
        "n_genes": [150, 250, 400],
        "repeats": [5, 10],
        "min_hits": [3, 5],
        "hidden_units": [5, 10],
        "alphas": [100, 200],
    }
    uses_all_layers: ClassVar = True

    network: Network | None = NETWORK
    horizon_years: float = HORIZON
    n_seed_genes: int = parameter(400, "The genes of largest |t| in each layer, whose edges are kept.", gt=0)
    n_genes: int = parameter(250, "The paper's N: the genes that each repeat chooses.", gt=0)
    repeats: int = parameter(5, "The paper's t: the GANs that are trained.", gt=0)
    min_hits: int = parameter(5, "The paper's b: the repeats that must choose a gene.", gt=0)
    epochs: int = parameter(2, "A GAN's passes over the patients; 0 is the untrained control.", ge=0)
    learning_rate: float = parameter(2e-4, "Adam's step size.", gt=0)
    damping: float = DAMPING
    tolerance: float = parameter(1e-12, "PageRank stops when no score moves by this much.", gt=0)
    hidden_units: Annotated[Sequence[PositiveInt], Listed] = parameter(
        (5, 10), "The MLP's candidate sizes.", min_length=1
    )
    alphas: Annotated[Sequence[PositiveFloat], Listed] = parameter(
        (100, 200), "The MLP's candidate L2 penalties.", min_length=1
    )
    n_jobs: int | None = THREADS
    random_state: int | None = SEED

    @classmethod
    def check_together(cls, section: Mapping[str, Any]) -> None:
        if section["min_hits"] > section["repeats"]:
            raise NetprogError("No gene can be in the consensus: lower `gan_pagerank.min_hits` to `repeats` or less.")

    def cohort(self, X: pd.DataFrame, labels: np.ndarray) -> Cohort:
        cohort = super().cohort(X, labels)
        scaled = {
            layer: pd.DataFrame(within_patient(block.to_numpy()), block.index, block.columns, copy=False)
            for layer, block in cohort.layers.items()
        }
        return Cohort(scaled, cohort.poor)

    def rank(self, cohort: Cohort) -> pd.DataFrame:
        return self.rank_by_gans(cohort, *self.reconstruct(cohort))[0]

    def reconstruct(self, cohort: Cohort) -> tuple[pd.DataFrame, Network]:
        """Each gene's |t| in each layer, and the edges that touch any layer's best genes."""
        scores = pd.DataFrame(cohort.t).abs()
        subnetwork = self._network.among(scores.index).around(scores.index[self._seeds(scores).any(axis=1)])
        if not subnetwork.adjacency.nnz:
            raise NetprogError(
                "No edge joins the best genes to other measured genes: raise `gan_pagerank.n_seed_genes` "
                "or use a denser network."
            )
        return scores, subnetwork

    def _seeds(self, scores: pd.DataFrame) -> pd.DataFrame:
        return (scores.rank(ascending=False, method="first") <= self.n_seed_genes) & (scores > 0)

    def rank_by_gans(
        self, cohort: Cohort, scores: pd.DataFrame, subnetwork: Network
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Each gene's PageRank in each repeat with the layers that would stand for it; and the GANs' losses."""
        from netprog.methods.gan_pagerank.gan import train_gan  # numba is slow to import

        genes, adjacency, seed = subnetwork.genes, subnetwork.adjacency, self._seed()
        real = cohort.take(pd.MultiIndex.from_arrays([scores.loc[genes].idxmax(axis=1), genes]))
        np.copyto(real, moments(real)[1].astype(np.float32), where=np.isnan(real))

        def run(repeat: int) -> tuple[np.ndarray, pd.DataFrame]:
            weights, losses = train_gan(adjacency, real, self.epochs, self.learning_rate, [seed, repeat])
            table = pd.DataFrame(losses, columns=["discriminator", "generator"]).rename_axis("step").reset_index()
            return pagerank(adjacency, weights, self.damping, self.tolerance), table.assign(repeat=repeat + 1)

        ranks, losses = zip(*in_threads(run, range(self.repeats), self.n_jobs, "GANs"))
        ranking = pd.DataFrame(np.transpose(ranks), genes).add_prefix("pagerank_")
        return ranking.join(self._layers(scores, subnetwork)), pd.concat(losses, ignore_index=True)

    def _layers(self, scores: pd.DataFrame, subnetwork: Network) -> pd.DataFrame:
        """The layers whose best genes include the gene; failing that, those that include most of its neighbours."""
        seeds = self._seeds(scores).loc[subnetwork.genes]
        votes = (subnetwork.adjacency @ seeds.astype(float).to_numpy() + 1) * scores.loc[subnetwork.genes].notna()
        return seeds.where(seeds.any(axis=1), votes.eq(votes.max(axis=1), axis=0), axis=0).astype(bool)

    def select(self, cohort: Cohort, ranking: pd.DataFrame) -> pd.DataFrame:
        ranks = ranking.filter(like="pagerank_")
        hits = (ranks.rank(ascending=False, method="first") <= self.n_genes).sum(axis=1)
        consensus = best(ranks.mean(axis=1)[hits >= self.min_hits], len(ranks))
        if consensus.empty:
            raise NetprogError(
                f"No gene is among the best {self.n_genes} in {self.min_hits} of {ranks.shape[1]} repeats: "
                "lower `gan_pagerank.min_hits` or raise `gan_pagerank.n_genes`."
            )
        used = ranking.loc[consensus.index, list(cohort.layers)].stack()
        genes, layers = (used.index[used].get_level_values(level) for level in (0, 1))
        return cohort.signature(pd.DataFrame({"layer": layers, "score": consensus[genes], "hits": hits[genes]}, genes))

    def train(self, cohort: Cohort, signature: pd.DataFrame) -> Predictor:
        columns = columns_of(signature)
        context = pd.concat({layer: cohort.t[layer] for layer in columns.unique(0)}).index
        values = cohort.take(columns)
        inputs = Inputs.learn(columns, values, clip=5, context=context)
        listed = check_limits(type(self), {"hidden_units": self.hidden_units, "alphas": self.alphas})
        mlp = fit_mlp(inputs.transform(values), cohort.poor, listed["hidden_units"], listed["alphas"], self._seed())
        return Predictor(inputs, mlp, thirds(mlp.risk(inputs.transform(values))), self.horizon_years)
