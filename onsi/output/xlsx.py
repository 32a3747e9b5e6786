"""Tables as an Excel workbook, in which text is never a formula, a link or a number."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain
from typing import IO, Any

import pyarrow as pa

from onsi.core.errors import OnsiError
from onsi.core.files import scratch_folder

# Marks a column that was read as text, whatever it held, so that its plain numbers become numbers again.
UNTYPED = {b"onsi": b"untyped"}
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,9})(\.[0-9]{0,4}[1-9]|\.0)?")
_MOST_ROWS, _MOST_CHARACTERS = 1_048_576, 32_767
_WIDTHS = {"quote": 70, "text": 70, "terms": 24, "feature": 22, "provider": 26, "point": 40, "finding": 70}


def write_xlsx(tables: Iterator[pa.Table], stream: IO[bytes]) -> None:
    write_sheets({"Sheet1": tables}, stream)


def write_sheets(sheets: Mapping[str, Iterator[pa.Table]], stream: IO[bytes]) -> None:
    import xlsxwriter

    settings = {"constant_memory": True, "default_date_format": "yyyy-mm-dd", "remove_timezone": True}
    with scratch_folder() as scratch:
        book = xlsxwriter.Workbook(stream, settings | {"tmpdir": scratch, "use_zip64": True})
        try:
            for name, tables in sheets.items():
                _write_sheet(book, name, tables)
        except BaseException:
            for sheet in book.worksheets():
                with suppress(OSError):
                    sheet.fh.close()
            raise
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _write_sheet(book: Any, name: str, tables: Iterator[pa.Table]) -> None:
    first, sheet = next(tables), book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, book.add_format({"bold": True}))
    for at, column in enumerate(first.column_names):
        sheet.set_column(at, at, _WIDTHS.get(column, min(max(len(column) + 3, 11), 40)))
        _write_cell(sheet, 0, at, column)
    sheet.autofilter(0, 0, _write_rows(sheet, chain([first], tables)), first.num_columns - 1)


def _write_rows(sheet: Any, tables: Iterator[pa.Table]) -> int:
    row = 0
    for table in tables:
        if row + table.num_rows >= _MOST_ROWS:
            raise OnsiError(f"A sheet holds at most {_MOST_ROWS:,} rows; write a .csv or .parquet file instead.")
        for values in zip(*map(_values, table.schema, table.columns), strict=True):
            row += 1
            for at, value in enumerate(values):
                _write_cell(sheet, row, at, value)
    return row


def _values(field: pa.Field, column: pa.ChunkedArray) -> list[Any]:
    cells: list[Any] = column.to_pylist()
    if field.metadata != UNTYPED:
        return cells
    return [float(cell) if _PLAIN_NUMBER.fullmatch(cell) else cell for cell in cells]


def _write_cell(sheet: Any, row: int, at: int, value: object) -> None:
    if isinstance(value, str):
        if len(value) > _MOST_CHARACTERS:
            raise OnsiError(f"A cell holds at most {_MOST_CHARACTERS:,} characters; write a .csv file instead.")
        if value.startswith("<r>") and value.endswith("</r>"):
            # XlsxWriter would copy such a string into the sheet as markup.
            sheet.write_rich_string(row, at, value[:1], value[1:2], value[2:])
        elif value:
            sheet.write_string(row, at, value)
    elif value is not None and (not isinstance(value, float) or math.isfinite(value)):
        sheet.write(row, at, value)
