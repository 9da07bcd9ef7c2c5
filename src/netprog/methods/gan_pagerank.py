"""GAN-PageRank on multi-omics (Kim, Oh and Ahn, Genes 2018)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from netprog.errors import NetprogError
from netprog.methods.base import TwoClassMethod
from netprog.methods.classifiers import fit_mlp
from netprog.methods.cohort import Cohort, best
from netprog.methods.features import columns_of, moments
from netprog.methods.pagerank import pagerank
from netprog.methods.predictor import Inputs, Predictor, thirds, within_patient
from netprog.network import Network
from netprog.parallel import in_threads


@dataclass(eq=False, repr=False)
class GanPageRank(TwoClassMethod):
    """Genes that PageRank finds again and again on edge weights learnt by a GAN, fed to an MLP.

    `n_genes`, `repeats` and `min_hits` are the paper's N, t and b. `epochs=0` is the untrained control.
    """

    cheap_parameters: ClassVar = ("n_genes", "min_hits", "hidden_units", "alphas")
    uses_all_layers: ClassVar = True

    network: Network | None = None
    horizon_years: float = 2
    n_seed_genes: int = 400
    n_genes: int = 250
    repeats: int = 5
    min_hits: int = 5
    epochs: int = 2
    learning_rate: float = 2e-4
    damping: float = 0.7
    tolerance: float = 1e-12
    hidden_units: Sequence[int] = (5, 10)
    alphas: Sequence[float] = (100, 200)
    device: str = "cpu"
    n_jobs: int | None = -1
    random_state: int | None = 0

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
        assert self.network is not None
        scores = pd.DataFrame(cohort.t).abs()
        subnetwork = self.network.among(scores.index).around(scores.index[self._seeds(scores).any(axis=1)])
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
        from netprog.methods.gan import train_gan  # torch takes seconds to import

        genes, adjacency, seed = subnetwork.genes, subnetwork.adjacency, self._seed()
        real = cohort.take(pd.MultiIndex.from_arrays([scores.loc[genes].idxmax(axis=1), genes]))
        np.copyto(real, moments(real)[1].astype(np.float32), where=np.isnan(real))

        def run(repeat: int) -> tuple[np.ndarray, pd.DataFrame]:
            weights, losses = train_gan(adjacency, real, self.epochs, self.learning_rate, self.device, [seed, repeat])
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
        mlp = fit_mlp(inputs.transform(values), cohort.poor, self.hidden_units, self.alphas, self._seed())
        return Predictor(inputs, mlp, thirds(mlp.risk(inputs.transform(values))), self.horizon_years)
