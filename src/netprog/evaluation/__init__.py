"""Splits, metrics, comparisons and experiments."""
