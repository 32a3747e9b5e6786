"""Rows of cells, from a delimited file or a sheet, as a table."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, repeat
from statistics import mode

from onsi.core.errors import OnsiError
from onsi.core.wording import rows_named
from onsi.reviews.formats.headers import Layout, find_layout
from onsi.reviews.raw import Block, Fault, RawTable, Row, check_width, first_rows, in_blocks

_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)


class Misquoted(list[str]):
    """A line that is not valid CSV, cut at every separator. `lenient` is what a forgiving parser makes of it."""

    def __init__(self, line: str, separator: str) -> None:
        line = line.rstrip("\r\n")
        super().__init__(line.split(separator))
        self.lenient = next(csv.reader([line], delimiter=separator, escapechar="\\"))


def grid_table(
    name: str, rows: Callable[[], Iterator[list[str]]], separator: str = "", layout: Layout | None = None
) -> RawTable:
    head = first_rows(rows())
    check_width(name, max(map(len, head[:50]), default=0))
    headers, skipped, notes = layout or find_layout(head)
    usual = mode([len(row) for row in head[skipped:] if row] or [0])

    def body(source: Iterable[Sequence[str]]) -> Iterator[Row]:
        return _without_tail(_fitted(islice(source, skipped, None), len(headers), usual, separator), len(headers))

    def blocks(names: Sequence[str]) -> Iterator[Block]:
        return in_blocks(body(rows()), {name: headers.index(name) for name in names})

    first = list(body(head))
    too_long = [row for row, (_, fault) in enumerate(first, 1) if fault is Fault.LONG]
    if 2 * len(too_long) > len(first):
        raise OnsiError(
            f"Most rows of {name} have more cells than its header ({rows_named(too_long)}); "
            "name every column, and put text that holds the separator in quotes."
        )
    sample = [cells for cells, _ in first]
    return RawTable(name, {header: [row[at] for row in sample] for at, header in enumerate(headers)}, blocks, notes)


def _fitted(rows: Iterable[Sequence[str]], width: int, usual: int, separator: str) -> Iterator[Row]:
    """Every row at the header's width. A blank line is no row among several columns, and stays `()` in one.

    Where a file's rows usually end in spare separators, or lack the header's, that is no fault.
    """
    for cells in rows:
        if isinstance(cells, Misquoted):
            fitted, fault = _fit(cells if width in (1, len(cells)) else cells.lenient, width, usual, separator)
            yield fitted, fault if fault is Fault.LONG else Fault.QUOTE
        elif len(cells) == width:
            yield cells, None
        elif len(cells) > 1 or (cells and cells[0].strip()):
            yield _fit(cells, width, usual, separator)
        elif width == 1:
            yield (), None


def _fit(cells: Sequence[str], width: int, usual: int, separator: str) -> Row:
    is_usual = len(cells) in (width, usual) or not any(cells)
    if len(cells) < width:
        return [*cells, *[""] * (width - len(cells))], None if is_usual else Fault.SHORT
    if width == 1:
        return [separator.join(cells)], None
    return (cells[:width], None) if is_usual and not "".join(cells[width:]).strip() else ([""] * width, Fault.LONG)


def _without_tail(rows: Iterable[Row], width: int) -> Iterator[Row]:
    """Blank rows and a row of totals count only if data follows them."""
    blank: Row = ([""] * width, None)
    blanks = 0
    totals: list[tuple[int, Row]] = []
    for row in rows:
        cells, fault = row
        if not (fault or any(cells) or (width == 1 and cells)):
            blanks += 1
        elif len(cells[0]) < 14 and width > 1 and _is_total(cells):
            totals.append((blanks, row))
            blanks = 0
        elif blanks or totals:
            for blanks_before, held in [*totals, (blanks, row)]:
                yield from repeat(blank, blanks_before)
                yield held
            totals, blanks = [], 0
        else:
            yield row


def _is_total(cells: Sequence[str]) -> bool:
    return bool(_TOTAL.fullmatch(cells[0])) and not any(map(str.isalpha, "".join(cells[1:])))
