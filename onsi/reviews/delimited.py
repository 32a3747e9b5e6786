"""CSV, TSV and plain text with one review a line."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice

from onsi.errors import OnsiError
from onsi.reviews import limits
from onsi.reviews.grid import Misquoted, grid_table
from onsi.reviews.headers import Layout
from onsi.reviews.names import names_text
from onsi.reviews.raw import RawTable
from onsi.reviews.streams import File

_SEPARATORS = ",\t;|"
_NOT_DATA = re.compile(r'(```\w*|"?sep=."?)\s*$')
_HEAD_LINES = 200


def read_delimited(file: File) -> RawTable:
    # The csv module has one limit for the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    head = [line[:20_000] for line in islice(_lines(file), _HEAD_LINES)]
    separator = max(_SEPARATORS, key=lambda candidate: _fit(head, candidate))
    if file.suffix in (".csv", ".tsv") or _is_table(head, separator, file.suffix):
        padded = _is_padded(head, separator)
        return grid_table(file.name, lambda: _records(file, separator, padded), separator)
    one_a_line = Layout(["text"], 0, ["one review a line"])
    return grid_table(
        file.name, lambda: ([line.rstrip("\r\n")] if line.strip() else [] for line in file.lines()), "", one_a_line
    )


def _lines(file: File) -> Iterator[str]:
    return (line for line in file.lines() if len(line) > 20 or not _NOT_DATA.match(line))


def _split(head: Iterable[str], separator: str) -> list[list[str]]:
    return [row for row in csv.reader(head, delimiter=separator, skipinitialspace=True) if any(row)]


def _fit(head: list[str], separator: str) -> tuple[bool, float, int]:
    """How well a separator makes a table. `csv.Sniffer` takes the commas and apostrophes of prose for structure."""
    rows = _split(head, separator)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width, count = max(widths.items(), key=lambda item: item[1], default=(1, 0))
    named = any(names_text(cell) for row in rows[:20] if len(row) > 1 for cell in row)
    return named and 2 * count >= len(rows), round(count / max(len(rows), 1), 1), width


def _is_table(head: list[str], separator: str, suffix: str) -> bool:
    """Whether a file whose name does not say so has columns."""
    first = next((line for line in head if line.strip()), "")
    named, evenness, _ = _fit(head, separator)
    if named or (suffix != ".txt" and names_text(first)):
        return True
    return evenness >= 0.9 and separator in first and f"{separator} " not in first


def _is_padded(head: list[str], separator: str) -> bool:
    """Whether a space follows each separator. Otherwise a review's leading space counts in its positions."""
    rows = [row for row in csv.reader(head, delimiter=separator) if len(row) > 1]
    return bool(rows) and all(row[1][:1] in (" ", "") for row in rows) and any(row[1] for row in rows)


def _records(file: File, separator: str, padded: bool) -> Iterator[list[str]]:
    """A stray quotation mark spoils only its own line: the lines that it swallowed are read again."""
    lines = _lines(file)
    current: list[str] = []
    again: deque[str] = deque()
    count = repeated = 0

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            current.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=padded, strict=True):
                current.clear()
                count += 1
                yield cells
            return
        except csv.Error as error:
            repeated += len(current)
            if repeated > 1_000_000 + 5 * count:
                raise OnsiError(f"The quotation marks in {file.name} do not pair up; export it again.") from error
            yield Misquoted(current[0], separator)
            again.extendleft(reversed(current[1:]))
            current.clear()
