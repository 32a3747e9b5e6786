"""Rows of cells, from a delimited file or a sheet, as a table."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, repeat
from statistics import mode

from onsi.core.errors import OnsiError
from onsi.core.memo import Memo
from onsi.core.wording import rows_named
from onsi.reviews.detection.values import folded
from onsi.reviews.formats.headers import Layout, find_layout
from onsi.reviews.raw import Block, Fault, RawTable, Row, check_width, first_rows, in_blocks
from onsi.text.english.cell_words import TOTAL

_TELLING_LETTERS = 3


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
    check_width(name, max(map(len, head), default=0))
    headers, skipped, notes = layout or find_layout(head)
    usual = mode([len(row) for row in head[skipped:] if row] or [0])

    def body(source: Iterable[Sequence[str]]) -> Iterator[Row]:
        fitted = _fitted(islice(source, skipped, None), len(headers), usual, separator)
        return _without_tail(_marking_headers(fitted, head[:skipped], len(headers)), len(headers))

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
    columns = {header: [row[at] for row in sample] for at, header in enumerate(headers)}
    return RawTable(name, columns, blocks, notes, is_parsed=True)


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


def _marking_headers(rows: Iterable[Row], top: Sequence[Sequence[str]], width: int) -> Iterator[Row]:
    """Where exports were joined, the rows at the `top` come again, perhaps with the columns in another order."""

    def key(cells: Sequence[str]) -> list[str]:
        return [folded(cell).strip('"') for cell in cells]

    known = {tuple(sorted(names)): names for row in top if any(names := key([*row, *[""] * width][:width]))}
    # Most rows are let through on their first letters alone.
    starts = {name[:_TELLING_LETTERS] for names in known.values() for name in names}
    may_be_header = Memo(lambda start: key([start])[0][:_TELLING_LETTERS] in starts)
    order = None
    for row in rows:
        cells = row[0]
        if (
            cells
            and may_be_header[cells[0][: 2 * _TELLING_LETTERS]]
            and (header := known.get(tuple(sorted(key(cells)))))
        ):
            order = list(map(key(cells).index, header)) if len(set(header)) == width else order
            yield [""] * width, Fault.HEADER
        else:
            yield ([cells[at] for at in order], row[1]) if order and cells else row


def _without_tail(rows: Iterable[Row], width: int) -> Iterator[Row]:
    """Blank rows and a row of totals count only if data follows them."""
    blank: Row = ([""] * width, None)
    blanks = 0
    totals: list[tuple[int, Row]] = []
    for row in rows:
        cells, fault = row
        if not (fault or any(cells) or (width == 1 and cells)):
            blanks += 1
        elif width > 1 and TOTAL.fullmatch(cells[0]) and not any(map(str.isalpha, "".join(cells[1:]))):
            totals.append((blanks, row))
            blanks = 0
        elif blanks or totals:
            for blanks_before, held in [*totals, (blanks, row)]:
                yield from repeat(blank, blanks_before)
                yield held
            totals, blanks = [], 0
        else:
            yield row
