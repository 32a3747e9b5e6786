"""The original rows with one column per feature, for a spreadsheet."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from onsi.index.batches import TaggedBatch
from onsi.reviews.arrays import arrow, mapped, numbers
from onsi.reviews.reading import ORIGINAL


def widened(tagged: TaggedBatch, features: Sequence[str]) -> pa.Table:
    """A feature's cell holds the mean sentiment of the row's mentions, and is blank if there are none."""
    batch, shape = tagged.batch, (len(features), tagged.batch.num_rows)
    places = {feature: at for at, feature in enumerate(features)}
    cells = mapped(tagged.found["feature"], places.__getitem__, np.int64) * batch.num_rows + tagged.owner
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    sums = np.bincount(cells, numbers(tagged.found["sentiment"]), counts.size).reshape(shape)
    means = (sums / np.maximum(counts, 1)).round(3) + 0.0
    columns = {name.removeprefix(ORIGINAL): batch[name] for name in batch.column_names if name.startswith(ORIGINAL)}
    taken = {name.casefold() for name in columns}
    for at, feature in enumerate(features):
        name = f"{feature} (feature)" if feature.casefold() in taken else feature
        while name in columns:
            name += "_"
        columns[name] = arrow(means[at], counts[at] > 0)
    return pa.table(columns)
