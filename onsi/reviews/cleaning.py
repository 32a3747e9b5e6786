"""From a block of raw cells to typed columns."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from onsi.errors import OnsiError
from onsi.reviews import limits
from onsi.reviews.arrays import arrow, mapped, numbers, string
from onsi.reviews.raw import BATCH_BYTES
from onsi.reviews.values import is_missing, parse_rating

Flags = NDArray[np.bool_]


def joined_text(parts: list[pa.ChunkedArray], first_row: int) -> dict[str, pa.Array]:
    """`text`, and where there are several parts, the byte at which each starts."""
    lengths = np.column_stack([numbers(pc.binary_length(part)) for part in parts])
    too_long = np.flatnonzero(lengths.sum(axis=1) > limits.REVIEW_BYTES)
    if len(too_long):
        raise OnsiError(
            f"The review in row {first_row + too_long[0]} is over {limits.REVIEW_BYTES // 10**6} MB long; "
            "split it or remove it."
        )
    if len(parts) == 1:
        return {"text": parts[0]}
    starts = (np.cumsum(lengths + 1, axis=1) - lengths - 1).astype(np.int32)
    offsets = np.arange(0, starts.size + 1, len(parts), dtype=np.int32)
    return {
        "text": pc.binary_join_element_wise(*parts, string("\n")),
        "part_starts": pa.ListArray.from_arrays(arrow(offsets), arrow(starts.ravel())),
    }


def ratings(cells: pa.ChunkedArray, scale: float | None) -> tuple[pa.Array, Flags]:
    """The ratings, and which cells hold something else."""
    values = mapped(cells, lambda cell: parse_rating(cell, scale), np.float64)
    return arrow(values, ~np.isnan(values)), unreadable(cells, np.isnan(values))


def unreadable(cells: pa.ChunkedArray, is_null: Flags) -> Flags:
    return is_null & ~mapped(cells, is_missing, bool) if is_null.any() else is_null


def in_pieces(batch: pa.Table) -> Iterator[pa.Table]:
    """A block is sized by the file's first rows, so one whose reviews are much longer is cut."""
    sizes = np.cumsum(numbers(pc.binary_length(batch["text"]))) if batch.num_rows else np.zeros(0)
    starts = np.flatnonzero(np.diff(sizes // (2 * BATCH_BYTES), prepend=-1)).tolist()
    for start, end in pairwise([*starts, batch.num_rows]):
        yield batch.slice(start, end - start)
