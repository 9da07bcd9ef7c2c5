"""The GANs, PageRank on their weights, and the consensus."""
