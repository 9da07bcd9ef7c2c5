"""Pathways, driver genes and survival curves for the signatures."""
