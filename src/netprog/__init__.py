"""Prognostic genes and honestly validated survival models from omics and a gene network.

In the examples, `study` and `other_study` are simulated cohorts of 90 and 150 patients with 240 genes, read from
`study_folder` and `reference_folder`, and `folder` is an empty folder.
"""

import lazy_loader

__version__ = "0.1.0"

# The names in __init__.pyi are loaded on first use: `netprog --help` must not wait for torch or scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
