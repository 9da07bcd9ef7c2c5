"""The stored format of models, priors and intermediates."""
