"""Prognostic genes and honestly validated survival models from omics and a gene network."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Loaded on first use: `netprog --help` must not wait for torch or scikit-learn.
_HOMES = {
    "NetprogError": "errors",
    "Network": "network",
    "Study": "study.study",
    "load_study": "study.load",
    "simulate_study": "study.simulate",
    "GVES": "methods.gves",
    "GanPageRank": "methods.gan_pagerank",
    "NetworkCox": "methods.network_cox",
    "CPR": "methods.cpr",
    "G2Vec": "methods.g2vec",
    "WuStein": "methods.wu_stein",
    "WGCNA": "methods.wgcna",
    "GEDFN": "methods.gedfn",
    "DiffGene": "methods.simple",
    "Tuned": "methods.tuning",
    "make_method": "methods.registry",
    "Prior": "methods.prior",
    "learn_prior": "methods.prior",
    "Model": "prediction.model",
    "compare": "evaluation.comparison",
    "save": "storage.files",
    "load_model": "storage.files",
    "load_prior": "storage.files",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'netprog' has no attribute {name!r}")
    return getattr(import_module(f"netprog.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
