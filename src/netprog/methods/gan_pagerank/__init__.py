"""GAN-PageRank (Kim, Oh and Ahn, Genes 2018)."""
