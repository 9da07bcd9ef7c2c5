"""Cross-validation and the experiments. Every method is refitted from the study in every split."""
