"""The GANs, PageRank on their weights, and the consensus."""

from kedro.pipeline import Node

from netprog.methods.gan_pagerank import GanPageRank
from netprog.pipelines.steps import step


def create_nodes() -> list[Node]:
    name, ranking = "gan_pagerank", "ranking_gan_pagerank"
    training = ["n_seed_genes", "repeats", "epochs", "learning_rate", "damping", "tolerance"]
    inputs = [f"gene_scores_{name}", f"subnetwork_{name}"]
    return [
        step(name, GanPageRank.rank_by_gans, inputs, [ranking, "gan_losses"], training, "train_gans_and_rank"),
        step(name, GanPageRank.select, [ranking], f"signature_{name}", ["n_genes", "min_hits"], "take_consensus"),
    ]
