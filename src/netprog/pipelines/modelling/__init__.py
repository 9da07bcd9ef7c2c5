"""Each listed method's signature and model, fitted on the whole cohort."""
