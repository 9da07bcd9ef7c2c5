"""Applying a stored model to new patients."""
