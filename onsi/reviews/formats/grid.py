"""Rows of cells, from a delimited file or a sheet, as a table."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat, starmap
from statistics import mode

from onsi.core.errors import OnsiError
from onsi.core.memo import Memo
from onsi.core.wording import rows_named
from onsi.reviews.detection.values import LONGEST_VALUE, folded
from onsi.reviews.formats.headers import Layout, find_layout
from onsi.reviews.raw import Block, Fault, RawTable, Row, check_width, first_rows, in_blocks
from onsi.text.english.cell_words import TOTAL, TOTAL_START

# A cell starts with so many letters, within so many characters: a byte-order mark and a quote may come first.
_LETTERS, _START = 2, 4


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
        return _body(islice(source, skipped, None), head[:skipped], len(headers), usual, separator)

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


def _body(
    rows: Iterable[Sequence[str]], top: Sequence[Sequence[str]], width: int, usual: int, separator: str
) -> Iterator[Row]:
    """Every row at the header's width. Blank rows and a row of totals count only if data follows them.

    A blank line is no row among several columns. Where exports were joined, the rows at the `top` come again, perhaps
    with the columns in another order.
    """
    headers = {tuple(sorted(names)): names for row in top if any(names := _key([*row, *[""] * width][:width]))}
    starts = {name[:_LETTERS] for names in headers.values() for name in names}
    # Most rows are known for data by how they start.
    is_data = Memo(lambda start: start and _key([start])[0][:_LETTERS] not in starts and not TOTAL_START.match(start))
    order: list[int] = []
    # Each row that waits for data, and how many times.
    held: list[tuple[Row, int]] = []
    for cells in rows:
        fault = None
        if type(cells) is not list or not 0 < len(cells) == width or not is_data[cells[0][:_START]]:
            is_blank_line = len(cells) != width and len(cells) < 2 and not "".join(cells).strip()
            if is_blank_line and width != 1:
                continue
            cells, fault = _fit(cells, width, usual, separator)
            may_be_header = not is_data[next(filter(None, cells), "")[:_START]]
            if may_be_header and (header := headers.get(tuple(sorted(_key(cells))))):
                order = list(map(_key(cells).index, header)) if len(set(header)) == width else order
                cells, fault = [""] * width, Fault.HEADER
            elif is_blank_line or (width > 1 and not fault and _is_tail(cells)):
                row = cells, None
                held.append((row, held.pop()[1] + 1 if held and held[-1][0] == row else 1))
                continue
        if held:
            yield from chain.from_iterable(starmap(repeat, held))
            held.clear()
        yield [cells[at] for at in order] if order else cells, fault


def _key(cells: Sequence[str]) -> list[str]:
    return [folded(cell[:LONGEST_VALUE]).strip('"') for cell in cells]


def _is_tail(cells: Sequence[str]) -> bool:
    return not any(cells) or bool(TOTAL.fullmatch(cells[0]) and not any(map(str.isalpha, "".join(cells[1:]))))


def _fit(cells: Sequence[str], width: int, usual: int, separator: str) -> Row:
    """Where a file's rows usually end in spare separators, or lack the header's, that is no fault."""
    if isinstance(cells, Misquoted):
        fitted, fault = _fit(list(cells) if width in (1, len(cells)) else cells.lenient, width, usual, separator)
        return fitted, fault if fault is Fault.LONG else Fault.QUOTE
    is_usual = len(cells) in (width, usual) or not any(cells)
    if len(cells) < width:
        return [*cells, *[""] * (width - len(cells))], None if is_usual else Fault.SHORT
    if width == 1:
        return [separator.join(cells)], None
    return (cells[:width], None) if is_usual and not "".join(cells[width:]).strip() else ([""] * width, Fault.LONG)
