"""The bounded sample that `filter` learns from, and the batches in which it then reads everything."""

import heapq
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onsi.core.errors import OnsiError
from onsi.learning.sampling import shuffle_key

MOST_REVIEWS, MOST_CHARACTERS, REVIEW_CHARACTERS = 50_000, 6_000_000, 2000
BATCH_BYTES = 2_000_000


def learning_sample(texts: pa.Array | pa.ChunkedArray, seed: int) -> list[str]:
    """Distinct texts in an order that depends on the seed, and not on the order of the rows."""
    distinct = (text for batch in batches(pc.unique(texts)) for text in batch.to_pylist() if text.strip())
    chosen = heapq.nsmallest(MOST_REVIEWS, distinct, key=lambda text: shuffle_key(text, seed))
    if not chosen:
        raise OnsiError("No row has any text; check the file, or name the reviews' column with --text.")
    sample = [text[:REVIEW_CHARACTERS] for text in chosen]
    return sample[: np.searchsorted(np.cumsum(list(map(len, sample))), MOST_CHARACTERS)]


def batches(texts: pa.Array | pa.ChunkedArray) -> Iterator[pa.Array | pa.ChunkedArray]:
    """At least one, however few the texts."""
    ends = np.cumsum(pc.binary_length(texts).to_numpy() + 1)
    starts = (np.flatnonzero(np.diff(ends // BATCH_BYTES)) + 1).tolist()
    return (texts[start:end] for start, end in zip([0, *starts], [*starts, len(texts)], strict=True))
