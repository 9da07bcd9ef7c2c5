"""Judging many models and signatures on many cohorts."""
