"""The wiring of the gan pagerank stage."""

from kedro.pipeline import Node, Pipeline

from netprog.pipelines.gan_pagerank import nodes
from netprog.pipelines.steps import method_inputs

_TRAINING = ["n_seed_genes", "repeats", "epochs", "learning_rate", "damping", "tolerance"]


def create_pipeline() -> Pipeline:
    reconstructed = {"scores": "gene_scores_gan_pagerank", "subnetwork": "subnetwork_gan_pagerank"}
    training = method_inputs("gan_pagerank", _TRAINING, labels="labels", **reconstructed)
    consensus = method_inputs("gan_pagerank", ["n_genes", "min_hits"], labels="labels", ranking="ranking_gan_pagerank")
    return Pipeline(
        [
            Node(
                nodes.train_gans_and_rank, training, ["ranking_gan_pagerank", "gan_losses"], name="train_gans_and_rank"
            ),
            Node(nodes.take_consensus, consensus, "signature_gan_pagerank", name="take_consensus"),
        ]
    )
