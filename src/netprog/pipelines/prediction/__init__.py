"""A stored model applied to another study."""
