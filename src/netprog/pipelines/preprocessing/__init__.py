"""One tumour a patient, current symbols, a log scale, and labels at the horizon."""
