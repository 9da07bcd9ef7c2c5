"""Stored formats, and the versioned catalog that a team can share."""
