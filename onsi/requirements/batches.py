"""The batches in which `filter` reads every review."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# Bounds the memory that a batch's tokens take.
BATCH_BYTES = 2_000_000


def batches(texts: pa.Array | pa.ChunkedArray) -> Iterator[pa.Array | pa.ChunkedArray]:
    """At least one, however few the texts."""
    ends = np.cumsum(pc.binary_length(texts).to_numpy() + 1)
    starts = (np.flatnonzero(np.diff(ends // BATCH_BYTES)) + 1).tolist()
    return (texts[start:end] for start, end in zip([0, *starts], [*starts, len(texts)], strict=True))
