"""Kedro datasets: input files, versioned results, and their lineage."""
