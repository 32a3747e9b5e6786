"""Write any number of distinct reviews: python corpus.py REVIEWS.parquet SIZE OUT.parquet

Past the first round, each joins the first half of one real review to the second half of another and ends in a number
of its own. So no text repeats, and the vocabulary keeps growing as it would in real data.
"""

import sys

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq


def rounds(source, size):
    table = pq.read_table(source)
    table = table.take(np.random.default_rng(0).permutation(len(table)))
    texts = [text or "" for text in table["text"].to_pylist()]
    middles = [text.rfind(" ", 0, len(text) // 2) + 1 for text in texts]
    heads = pa.array([text[:middle] for text, middle in zip(texts, middles, strict=True)])
    tails = pa.array([text[middle:] for text, middle in zip(texts, middles, strict=True)])
    yield table[:size]
    for start in range(len(table), size, len(table)):
        others = tails.take(np.random.default_rng(start).permutation(len(table)))
        numbers = pa.array(np.arange(start, start + len(table))).cast(pa.string())
        mixed = pc.binary_join_element_wise(heads, others, " #", numbers, "").cast(table["text"].type)
        yield table.set_column(table.column_names.index("text"), "text", mixed)[: size - start]


if __name__ == "__main__":
    source, size, target = sys.argv[1:]
    with pq.ParquetWriter(target, pq.read_schema(source)) as writer:
        for part in rounds(source, int(size)):
            writer.write_table(part)
