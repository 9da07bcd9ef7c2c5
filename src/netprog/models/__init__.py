"""Fitted models as plain arrays, and applying them to new patients."""
