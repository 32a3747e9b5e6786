"""Groups in arrays, and Arrow arrays from Python and numpy values, and back.

`pa.array`, `pa.scalar` and `to_numpy` all import pandas, which takes longer than tagging a small file.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


def owners(bounds: Ints) -> Ints:
    """For consecutive groups with these bounds, the group of each member."""
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))


def stretches(starts: Ints, lengths: Ints) -> Ints:
    """Every position in the stretches that have these starts and lengths."""
    return np.asarray(np.arange(lengths.sum()) + np.repeat(starts + lengths - np.cumsum(lengths), lengths))


def arrow(values: NDArray[Any], present: NDArray[np.bool_] | None = None) -> pa.Array:
    """Numbers or flags as an Arrow array, null where they are not `present`."""
    data = np.packbits(values, bitorder="little") if values.dtype == bool else np.ascontiguousarray(values)
    validity = None if present is None else pa.py_buffer(np.packbits(present, bitorder="little"))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [validity, pa.py_buffer(data)])


def strings(texts: Sequence[str]) -> pa.Array:
    """A lone surrogate becomes "?"."""
    encoded = [text.encode("utf-8", "replace") for text in texts]
    edges = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    buffers = [None, pa.py_buffer(edges), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(texts), buffers)


def string(text: str) -> pa.Scalar:
    return strings([text])[0]


def whole(values: pa.Array | pa.ChunkedArray) -> pa.Array:
    if isinstance(values, pa.Array):
        return values
    if not len(values):
        return pa.nulls(0, values.type)
    return values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()


def numbers(values: pa.Array | pa.ChunkedArray) -> NDArray[Any]:
    """Numbers with no nulls among them, as numpy sees them."""
    array = whole(values)
    kind = np.dtype(str(array.type))
    return np.frombuffer(array.buffers()[1] or b"", kind, len(array), array.offset * kind.itemsize if len(array) else 0)


def distinct(texts: pa.Array | pa.ChunkedArray) -> tuple[list[str], NDArray[np.int32]]:
    """The different texts in order of appearance, and each text's place among them."""
    encoded = whole(texts).dictionary_encode()
    return encoded.dictionary.to_pylist(), numbers(encoded.indices)


def mapped(texts: pa.Array | pa.ChunkedArray, function: Callable[[str], object], dtype: DTypeLike) -> NDArray[Any]:
    """The function's value for every text, computed once per distinct text."""
    values, places = distinct(texts)
    return np.fromiter(map(function, values), dtype, len(values))[places]
