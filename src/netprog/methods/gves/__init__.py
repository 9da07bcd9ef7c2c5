"""GVES (Ko, Choi and Ahn, Scientific Reports 2021)."""
