"""Parquet files, and reviews that are already in memory."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onsi.core.arrays import arrow, numbers, string, strings
from onsi.core.errors import OnsiError
from onsi.reviews.formats.streams import File
from onsi.reviews.raw import BATCH_BYTES, BATCH_ROWS, SAMPLE_ROWS, Block, Fault, RawTable, check_width, unique_names

_LARGEST_WHOLE = arrow(np.array([2.0**63]))[0]


def read_parquet(file: File) -> RawTable:
    with _parquet(file) as parquet:
        schema = parquet.schema_arrow
        check_width(file.name, len(schema))
        first = next(parquet.iter_batches(SAMPLE_ROWS, use_threads=False), None)
    head = _flat(pa.Table.from_batches([first] if first else [], schema))
    stored = dict(zip(unique_names(head.column_names), head.column_names, strict=True))

    def blocks(names: Sequence[str]) -> Iterator[Block]:
        wanted = [stored[name] for name in names]
        with _parquet(file) as parquet:
            size = _rows_per_batch(head.select(wanted))
            for batch in parquet.iter_batches(size, columns=wanted, use_threads=False):
                flat = _flat(pa.Table.from_batches([batch]))
                yield _block({name: _as_text(flat[stored[name]]) for name in names})

    return RawTable(file.name, {name: _as_text(head[column]).to_pylist() for name, column in stored.items()}, blocks)


@contextmanager
def _parquet(file: File) -> Iterator[Any]:
    import pyarrow.parquet as pq

    with file.binary() as stream:
        try:
            # With a buffer and no read-ahead, even one huge row group is read a page at a time.
            yield pq.ParquetFile(stream if file.is_gzip else file.path, buffer_size=1 << 20, pre_buffer=False)
        except (pa.ArrowException, OSError) as error:
            raise OnsiError(f"{file.name} is a damaged or incomplete Parquet file; export it again.") from error


def read_frame(source: Any) -> RawTable:
    """A DataFrame, a Series, an Arrow table or a list of texts."""
    if isinstance(source, pa.Table | pa.RecordBatch):
        flat = _flat(pa.table(source))
        return _in_memory(flat.column_names, flat.num_rows, lambda at, rows: _as_text(flat.column(at)[rows]))
    if hasattr(source, "columns"):
        return _in_memory(map(str, source.columns), len(source), lambda at, rows: _from_series(source.iloc[rows, at]))
    if hasattr(source, "iloc"):
        return _in_memory(["text"], len(source), lambda _, rows: _from_series(source.iloc[rows]))
    return _in_memory(["text"], len(source), lambda _, rows: strings([cell_text(value) for value in source[rows]]))


def _in_memory(headers: Any, size: int, cells: Callable[[int, slice], pa.Array]) -> RawTable:
    places = {name: at for at, name in enumerate(unique_names(headers))}
    check_width("The table", len(places))
    head = pa.table({name: cells(at, slice(SAMPLE_ROWS)) for name, at in places.items()})

    def blocks(names: Sequence[str]) -> Iterator[Block]:
        step = _rows_per_batch(head.select(names))
        for start in range(0, size, step):
            yield _block({name: cells(places[name], slice(start, start + step)) for name in names})

    return RawTable("The table", head.to_pydict(), blocks)


def _block(columns: dict[str, pa.Array]) -> Block:
    """A table that was loaded from joined exports has their headers among its rows."""
    is_header = reduce(pc.and_, (pc.equal(cells, string(name)) for name, cells in columns.items()))
    found = numbers(pc.indices_nonzero(is_header)).tolist() if len(columns) > 1 else []
    return Block(pa.table(columns), dict.fromkeys(found, Fault.HEADER))


def _rows_per_batch(head: pa.Table) -> int:
    return int(min(max(BATCH_BYTES * head.num_rows // max(head.nbytes, 1), 1), BATCH_ROWS))


def _flat(table: pa.Table) -> pa.Table:
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return table


def _from_series(series: Any) -> pa.Array:
    if str(series.dtype).startswith("period"):
        series = series.dt.start_time
    if series.dtype != object:
        try:
            return _as_text(pa.array(series))
        except (pa.ArrowException, UnicodeError):
            pass
    return strings([cell_text(value) for value in series.astype(object).where(series.notna(), None)])


def _as_text(values: pa.Array | pa.ChunkedArray) -> pa.Array:
    if getattr(values.type, "extension_name", "") == "pandas.period":
        return _from_series(values.to_pandas())
    try:
        text = values.cast(pa.large_string())
        if pa.types.is_floating(values.type):
            # pandas makes floats of a column of ids that has a blank, and Arrow writes long ones as 1.2e+10.
            is_whole = pc.and_(pc.equal(values, pc.floor(values)), pc.less(pc.abs(values), _LARGEST_WHOLE))
            text = pc.if_else(is_whole, values.cast(pa.int64(), safe=False).cast(text.type), text)
    except pa.ArrowException:
        return strings([cell_text(value) for value in values.to_pylist()])
    return text.fill_null(string("")) if text.null_count else text


def cell_text(value: object) -> str:
    """A typed cell as it would be written: 4.0 is "4", and a list of labels is "a|b"."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return "" if value != value else str(int(value)) if value.is_integer() else repr(float(value))
    if isinstance(value, list | tuple | set | frozenset) and all(isinstance(item, str) for item in value):
        return "|".join(value)
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else value.decode(errors="replace") if isinstance(value, bytes) else str(value)
