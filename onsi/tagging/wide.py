"""The original rows with one column per feature, for a spreadsheet."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from onsi.core.arrays import arrow, mapped, numbers
from onsi.core.wording import beside
from onsi.output.xlsx import UNTYPED
from onsi.reviews.reading import ORIGINAL
from onsi.tagging.batches import TaggedBatch, as_frame

if TYPE_CHECKING:
    import pandas as pd


def widened(tagged: TaggedBatch, features: Sequence[str]) -> pa.Table:
    """A feature's cell holds the mean sentiment of the row's mentions, and is blank if there are none."""
    batch = tagged.batch
    originals = {name.removeprefix(ORIGINAL): batch[name] for name in batch.column_names if name.startswith(ORIGINAL)}
    fields = [pa.field(name, cells.type, metadata=UNTYPED) for name, cells in originals.items()]
    fields += [pa.field(name, pa.float64()) for name in beside(originals, features, "feature")]
    return pa.Table.from_arrays([*originals.values(), *_mean_sentiments(tagged, features)], schema=pa.schema(fields))


def widened_frame(frame: Any, batches: Iterable[TaggedBatch], features: Sequence[str]) -> "pd.DataFrame":
    """The same for a DataFrame, which keeps its index and its types."""
    import pandas as pd

    names = beside(map(str, frame.columns), features, "feature")
    parts = [(tagged.batch["row"], pa.table(_mean_sentiments(tagged, features), names)) for tagged in batches]
    picked: pd.DataFrame = frame.iloc[np.concatenate([numbers(rows) for rows, _ in parts]) - 1]
    return pd.concat([picked, as_frame(pa.concat_tables(table for _, table in parts)).set_index(picked.index)], axis=1)


def _mean_sentiments(tagged: TaggedBatch, features: Sequence[str]) -> list[pa.Array]:
    shape = len(features), tagged.batch.num_rows
    places = {feature: at for at, feature in enumerate(features)}
    cells = mapped(tagged.found["feature"], places.__getitem__, np.int64) * shape[1] + tagged.owner
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    sums = np.bincount(cells, numbers(tagged.found["sentiment"]), counts.size).reshape(shape)
    return list(map(arrow, (sums / np.maximum(counts, 1)).round(3) + 0.0, counts > 0))
