"""Stable hashes of data, estimators and netprog's own code."""

import hashlib
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "scikit-survival", "numba", "torch", "gensim", "kedro")


def digest(*values: Any) -> str:
    """Equal for equal content in any process, which a hash of pickles is not."""
    total = hashlib.sha256()
    for piece in _pieces(values):
        total.update(piece)
    return total.hexdigest()


def _pieces(value: Any) -> Iterator[bytes]:
    if isinstance(value, np.ndarray):
        yield f"{value.dtype}{value.shape}".encode()
        yield from (row.tobytes() for row in np.atleast_2d(value))
    elif isinstance(value, pd.Index):
        yield from _pieces(pd.util.hash_pandas_object(value).to_numpy())
    elif isinstance(value, pd.DataFrame | pd.Series):
        yield from _pieces((value.axes, value.to_numpy()))
    elif sparse.issparse(value):
        yield from _pieces([part.astype(float) for part in (value.indptr, value.indices, value.data)])
    elif is_dataclass(value):
        yield from _pieces((type(value).__name__, {item.name: getattr(value, item.name) for item in fields(value)}))
    elif isinstance(value, dict | list | tuple):
        yield f"[{len(value)}".encode()
        for item in sorted(value.items()) if isinstance(value, dict) else value:
            yield from _pieces(item)
    else:
        yield f"{value!r},".encode()


@cache
def code_version() -> str:
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return digest([path.read_bytes() for path in sources], [version(name) for name in LIBRARIES])[:16]
