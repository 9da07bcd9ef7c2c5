"""netprog's objects as NumPy archives: a JSON outline, arrays, and tables as Parquet. Nothing is pickled.

The names and fields of the `@storable` classes are the format. Changing them means raising FORMAT and adding
to `migrations.py`.
"""

import io
import json
from collections.abc import Mapping
from dataclasses import fields
from typing import IO, Any

import numpy as np
import pandas as pd
from scipy import sparse

from netprog.archive.migrations import upgrade
from netprog.core.errors import NetprogError
from netprog.core.storable import STORABLE

FORMAT = 3
MAX_BYTES = 32 << 30


def write_archive(value: object, file: IO[bytes]) -> None:
    arrays: dict[str, np.ndarray] = {}

    def outline(value: Any) -> object:
        if type(value) in STORABLE.values():
            return {type(value).__name__: {item.name: outline(getattr(value, item.name)) for item in fields(value)}}
        if isinstance(value, np.ndarray):
            arrays[key := f"a{len(arrays)}"] = value
            return {"array": key}
        if isinstance(value, pd.Index):
            levels = pd.DataFrame({name: value.get_level_values(at) for at, name in enumerate("ab"[: value.nlevels])})
            return {"index": [list(value.names), outline(levels)]}
        if isinstance(value, pd.Series):
            return {"series": outline([value.to_numpy(), value.index])}
        # Parquet is slow with tens of thousands of columns.
        if isinstance(value, pd.DataFrame) and set(value.dtypes) <= {np.dtype(np.float32)}:
            return {"matrix": outline([value.to_numpy(np.float32), value.index, value.columns])}
        if isinstance(value, pd.DataFrame):
            return {"table": outline(np.frombuffer(value.to_parquet(compression="zstd"), np.uint8))}
        if sparse.issparse(value):
            return {"sparse": outline([value.data, value.indices, value.indptr, list(value.shape)])}
        if isinstance(value, dict):
            return {"dict": {key: outline(item) for key, item in value.items()}}
        return [outline(item) for item in value] if isinstance(value, list | tuple) else value

    text = json.dumps({"format": FORMAT, "content": outline(value)})
    np.savez(file, outline=np.frombuffer(text.encode(), np.uint8), allow_pickle=False, **arrays)


def read_archive(file: IO[bytes], name: str) -> object:
    try:
        with np.load(file, allow_pickle=False) as arrays:
            if sum(member.file_size for member in arrays.zip.infolist()) > MAX_BYTES:
                raise NetprogError(f"{name} unpacks to more than {MAX_BYTES >> 30} GB, which no netprog file does.")
            stored = json.loads(arrays["outline"].tobytes())
            if stored["format"] > FORMAT:
                raise NetprogError(f"{name} has format {stored['format']}, from a later netprog: upgrade to open it.")
            return _rebuild(stored["content"], arrays, stored["format"])
    except NetprogError:
        raise
    except Exception as error:  # whatever the bytes are, they are not ours
        raise NetprogError(f"{name} is damaged or was not written by netprog: get a clean copy of it.") from error


def _rebuild(outline: Any, arrays: Mapping[str, np.ndarray], version: int) -> Any:
    if isinstance(outline, list):
        return [_rebuild(item, arrays, version) for item in outline]
    if not isinstance(outline, dict):
        return outline
    ((kind, content),) = outline.items()
    if kind == "dict" or kind in STORABLE:
        items = {key: _rebuild(item, arrays, version) for key, item in content.items()}
        return items if kind == "dict" else STORABLE[kind](**upgrade(kind, items, version))
    match kind, _rebuild(content, arrays, version):
        case "array", key:
            return arrays[key]
        case "index", [names, frame]:
            return pd.MultiIndex.from_frame(frame, names=names) if names[1:] else pd.Index(frame["a"]).rename(names[0])
        case "series", [values, index]:
            return pd.Series(values, index)
        case "matrix", [values, index, columns]:
            return pd.DataFrame(values, index, columns, copy=False)
        case "table", data:
            return pd.read_parquet(io.BytesIO(data))
        case "sparse", [data, indices, indptr, shape]:
            matrix = sparse.csr_array((data, indices, indptr), shape=tuple(shape))
            matrix.check_format()  # compiled code trusts the indices
            return matrix
    raise KeyError(kind)
