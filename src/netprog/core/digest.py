"""Stable hashes of data, estimators and netprog's own code."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import cloudpickle
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator

LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "scikit-survival", "numba", "torch", "gensim", "kedro")


def digest(*values: object) -> str:
    """Equal for equal content in any process, which a hash of pickles is not."""
    total = hashlib.sha256()
    for piece in _pieces(values):
        total.update(piece)
    return total.hexdigest()


def _pieces(value: object) -> Iterator[bytes]:
    if value is None or isinstance(value, str | bytes | int | float | np.generic):
        yield f"{value!r},".encode()
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype}{value.shape}".encode()
        # An array of objects holds their addresses.
        yield from _pieces(value.tolist()) if value.dtype == object else (row.tobytes() for row in np.atleast_2d(value))
    elif isinstance(value, pd.Index):
        yield from _pieces(pd.util.hash_pandas_object(value).to_numpy())
    elif isinstance(value, pd.DataFrame) and any(kind.kind == "O" for kind in set(value.dtypes)):
        yield from _pieces((value.columns, pd.util.hash_pandas_object(value, categorize=False).to_numpy()))
    elif isinstance(value, pd.DataFrame | pd.Series):
        yield from _pieces((value.axes, value.to_numpy()))
    elif isinstance(value, sparse.csr_array):
        yield from _pieces([part.astype(float) for part in (value.indptr, value.indices, value.data)])
    elif isinstance(value, BaseEstimator):
        yield from _pieces((type(value), value.get_params(deep=False)))
    elif is_dataclass(value) and not isinstance(value, type):
        yield from _pieces((type(value).__name__, {item.name: getattr(value, item.name) for item in fields(value)}))
    elif isinstance(value, dict | list | tuple):
        yield f"[{len(value)}".encode()
        for item in sorted(value.items(), key=lambda pair: str(pair[0])) if isinstance(value, dict) else value:
            yield from _pieces(item)
    else:  # such as a class, or a function with what it encloses; a repr may be cut short
        yield cloudpickle.dumps(value)


@cache
def library_versions() -> dict[str, str]:
    """Of those that results depend on, as far as they are installed."""
    versions = {}
    for name in LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[name] = version(name)
    return versions


@cache
def code_version() -> str:
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return digest([path.read_bytes() for path in sources], library_versions())[:16]
