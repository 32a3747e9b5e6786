"""Tables out: CSV, TSV, .xlsx, JSON Lines or Parquet, whole or not at all."""

import csv
import io
import json
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onsi.core.arrays import arrow, string, strings, whole
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike, atomic_write, check_output
from onsi.output.formulas import FORMULA, NEGATIVE_NUMBER
from onsi.output.xlsx import write_sheets, write_xlsx

T = TypeVar("T")

STDOUT = "-"
_ROW_GROUP_BYTES = 8_000_000


def check_table_output(path: PathLike | None, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before any work is done, a table that could not be written."""
    if path is not None and str(path) != STDOUT:
        check_output(path, inputs)
        if Path(path).suffix.lower() not in _WRITERS:
            raise OnsiError(f"Cannot tell what format {path} should have; end its name in {', '.join(_WRITERS)}.")


def write_table(table: Any, path: PathLike | None, *, inputs: Iterable[PathLike] = ()) -> None:
    """Write an Arrow table, a DataFrame or a stream of either. With no path, or "-", it is CSV on standard output."""
    check_table_output(path, inputs)
    tables = map(_as_arrow, [table] if hasattr(table, "columns") else table)
    if path is None or str(path) == STDOUT:
        _print_csv(tables)
        return
    with atomic_write(path) as scratch, scratch.open("wb") as stream:
        _WRITERS[Path(path).suffix.lower()](tables, stream)


def write_workbook(tables: Mapping[str, Any], path: PathLike) -> None:
    """An .xlsx file with each table on a sheet of its name."""
    with atomic_write(path) as scratch, scratch.open("wb") as stream:
        write_sheets({name: iter([_as_arrow(table)]) for name, table in tables.items()}, stream)


def unescaped(table: pa.Table) -> pa.Table:
    return _replaced(table, f"^'({FORMULA})", r"\1")


def _escaped(table: pa.Table) -> pa.Table:
    return _replaced(table, f"^({FORMULA})", r"'\1", unless=f"^{NEGATIVE_NUMBER}$")


def _replaced(table: pa.Table, pattern: str, replacement: str, unless: str = "^$") -> pa.Table:
    """In every text cell and header."""

    def replace(cells: Any) -> Any:
        if not _is_text(cells.type) or not pc.any(pc.match_substring_regex(cells, pattern)).as_py():
            return cells
        replaced = pc.replace_substring_regex(cells, pattern, replacement)
        return pc.if_else(pc.match_substring_regex(cells, unless), cells, replaced)

    return pa.table(list(map(replace, table.columns)), replace(strings(table.column_names)).to_pylist())


def _is_text(kind: pa.DataType) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def _as_arrow(table: Any) -> pa.Table:
    if not isinstance(table, pa.Table):
        table = pa.table([pa.array(column) for _, column in table.items()], list(map(str, table.columns)))
    columns = list(map(_plain, table.columns))
    fields = [field.with_type(column.type) for field, column in zip(table.schema, columns, strict=True)]
    return pa.Table.from_arrays(columns, schema=pa.schema(fields))


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Categories become their values, and midnights become days."""
    if pa.types.is_dictionary(column.type):
        return column.cast(column.type.value_type)
    if pa.types.is_timestamp(column.type) and column.cast(pa.date32()).cast(column.type).equals(column):
        return column.cast(pa.date32())
    return column


def _print_csv(tables: Iterator[pa.Table]) -> None:
    if sys.stdout.isatty():
        tables = (_replaced(table, r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ") for table in tables)
    sys.stdout.flush()
    try:
        for chunk in _delimited(tables, ","):
            if hasattr(sys.stdout, "buffer"):
                sys.stdout.buffer.write(chunk)
            else:
                sys.stdout.write(bytes(chunk).decode())
        sys.stdout.flush()
    except BrokenPipeError:
        raise  # As after `| head`, which the command line ends on quietly.
    except OSError as error:
        raise OnsiError(f"Cannot write the results ({error.strerror or error}); fix that or use -o.") from error


def _delimited(tables: Iterator[pa.Table], separator: str) -> Iterator[bytes]:
    import pyarrow.csv

    for number, table in enumerate(map(_escaped, tables)):
        if not number:
            header = io.StringIO()
            csv.writer(header, delimiter=separator).writerow(table.column_names)
            yield header.getvalue().removesuffix("\r\n").encode() + b"\n"
        body = pa.BufferOutputStream()
        pyarrow.csv.write_csv(table, body, pyarrow.csv.WriteOptions(include_header=False, delimiter=separator))
        yield body.getvalue()


def _separated_by(separator: str) -> Callable[[Iterator[pa.Table], IO[bytes]], None]:
    # Excel takes a file for UTF-8 only if it has the byte-order mark.
    return lambda tables, stream: stream.writelines(chain([b"\xef\xbb\xbf"], _delimited(tables, separator)))


def _write_parquet(tables: Iterator[pa.Table], stream: IO[bytes]) -> None:
    deque(copied_to_parquet(tables, stream), maxlen=0)


def copied_to_parquet(
    items: Iterator[T], stream: IO[bytes], table_of: Callable[[T], pa.Table] = lambda item: item
) -> Generator[T, None, None]:
    """Pass the items on, writing each one's table on the way."""
    import pyarrow.parquet as pq

    first = next(items)
    held = [table_of(first)]
    # Long, distinct texts gain nothing from a dictionary or from statistics.
    short = [name for name in held[0].column_names if name not in ("quote", "text", "id")]
    with pq.ParquetWriter(stream, held[0].schema, use_dictionary=short, write_statistics=short) as writer:
        yield first
        for item in items:
            if sum(table.nbytes for table in held) > _ROW_GROUP_BYTES:
                writer.write_table(pa.concat_tables(held))
                held = []
            held.append(table_of(item))
            yield item
        writer.write_table(pa.concat_tables(held))


def _write_json_lines(tables: Iterator[pa.Table], stream: IO[bytes]) -> None:
    for table in tables:
        keys = [f"{', ' if at else '{'}{json.dumps(name)}: " for at, name in enumerate(table.column_names)]
        pairs = chain.from_iterable(zip(map(string, keys), map(_as_json, table.columns), strict=True))
        lines = whole(pc.binary_join_element_wise(*pairs, string("}\n"), string("")))
        everything = pa.LargeListArray.from_arrays(arrow(np.array([0, len(lines)], np.int64)), lines)
        stream.write(pc.binary_join(everything, string(""))[0].as_buffer())


def _as_json(column: pa.ChunkedArray) -> pa.ChunkedArray:
    text = column.cast(pa.large_string())
    if pa.types.is_floating(column.type):
        text = pc.if_else(pc.is_finite(column), text, string("null"))
    elif not pa.types.is_integer(column.type) and not pa.types.is_boolean(column.type):
        special = r'["\\\x00-\x1f\x{85}\x{2028}\x{2029}]'
        is_special = whole(pc.match_substring_regex(text, special)).fill_null(arrow(np.zeros(1, bool))[0])
        escaped = strings([json.dumps(cell)[1:-1] for cell in text.filter(is_special).to_pylist()])
        text = pc.replace_with_mask(whole(text), is_special, escaped)
        text = pc.binary_join_element_wise(string('"'), text, string('"'), string(""))
    return pa.chunked_array([whole(text.fill_null(string("null")))])


_WRITERS: dict[str, Callable[[Iterator[pa.Table], IO[bytes]], None]] = {
    ".csv": _separated_by(","),
    ".tsv": _separated_by("\t"),
    ".xlsx": write_xlsx,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
}
