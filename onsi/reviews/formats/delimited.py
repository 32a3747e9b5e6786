"""CSV, TSV and plain text with one review a line."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from onsi.core import limits
from onsi.core.errors import OnsiError
from onsi.reviews.formats.grid import Misquoted, grid_table
from onsi.reviews.formats.headers import TOP_ROWS, Layout
from onsi.reviews.formats.streams import File
from onsi.reviews.raw import RawTable
from onsi.text.english.column_names import names_text

_SEPARATORS = [",", "\t", ";", "|"]
# A control code that stands in for the separator of a file with one column.
_NO_SEPARATOR = "\x1f"
_PROSE = re.compile(r'[^,\t;|"\r\n]+')
_QUOTED_CELL = re.compile(r'(?<![^,\r\n])"(?:[^"]|"")*+"(?![^,\r\n])')
_SEPARATOR_LINE = re.compile(r'"?sep=."?\W*$')
_INCHES = re.compile(r' \d+"\s*$')
_HEAD_CHARACTERS = 30_000
_NEARLY_ALL, _FEW_LINES = 0.9, 5
# Lines of prose hardly have this many separators with no space after them, evenly spread.
_TELLING_SEPARATORS = 3
# Reading lines again must not take quadratic time.
_REREAD_LINES, _REREAD_PER_ROW = 1_000_000, 5


def read_delimited(file: File) -> RawTable:
    # The csv module has one limit for the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    head = "".join(line[:_HEAD_CHARACTERS] for line in islice(_lines(file), 2 * TOP_ROWS))[:_HEAD_CHARACTERS]
    separator = _separator(head)
    rows = _split(head, separator)
    if file.suffix not in (".csv", ".tsv") and not _is_table(rows, separator, file.suffix):
        return grid_table(file.name, lambda: _one_a_line(file), layout=Layout(["text"], 0, ["one review a line"]))
    spaced = _is_spaced(next((row for row in rows if len(row) > 1), []))
    if spaced and separator != "\t" and (len(rows[0]) == 1 or not _is_even(rows)) and not _is_named(rows):
        separator, spaced = _NO_SEPARATOR, False
    return grid_table(file.name, lambda: _records(file, separator, spaced), separator)


def _separator(head: str) -> str:
    """The detector sees only the structure: apostrophes would mislead it, and a long word can take it minutes."""
    structure = _PROSE.sub("x", head)
    if set(_QUOTED_CELL.sub("", structure)).isdisjoint(_SEPARATORS[1:]):
        # There is nothing to choose between, and the import takes as long as tagging a small file.
        return ","
    from clevercsv import Detector

    dialect = Detector().detect(structure, delimiters=_SEPARATORS)
    return (dialect and dialect.delimiter) or ","


def _split(head: str, separator: str) -> list[list[str]]:
    """A space before an opening quotation mark is moved inside, so that both still count."""
    lines = io.StringIO(head.replace(f'{separator} "', f'{separator}" '), newline="")
    return [row for row in csv.reader(lines, delimiter=separator) if "".join(row).strip()]


def _lines(file: File) -> Iterator[str]:
    """Without a code fence around them, or the first line that tells Excel the separator."""
    lines = file.lines()
    first = next(lines, "")
    if first.startswith("```"):
        return (line for line in lines if line.strip() != "```")
    return lines if _SEPARATOR_LINE.match(first) else chain([first] if first else [], lines)


def _one_a_line(file: File) -> Iterator[list[str]]:
    return ([line.rstrip("\r\n")] if line.strip() else [] for line in _lines(file))


def _is_table(rows: list[list[str]], separator: str, suffix: str) -> bool:
    """Whether a file whose name does not say so has a header."""
    if not rows or len(rows[0]) == 1:
        return _is_named(rows) or (bool(rows) and suffix != ".txt" and names_text(rows[0][0]))
    return _is_named(rows) or (_is_even(rows) and (separator == "\t" or not _is_spaced(rows[0])))


def _is_named(rows: list[list[str]]) -> bool:
    """Whether one of the first rows names a text column among others, and the next rows bear it out."""
    for at, row in enumerate(rows[:TOP_ROWS]):
        if len(row) > 1 and any(map(names_text, row)):
            return not _is_spaced(row) or _is_even(rows[at:])
    return False


def _is_even(rows: list[list[str]]) -> bool:
    """The last row may have been cut off."""
    whole = rows[:-1] if len(rows) > _FEW_LINES else rows
    return sum(len(row) == len(rows[0]) for row in whole) >= _NEARLY_ALL * len(whole)


def _is_spaced(row: list[str]) -> bool:
    """As the commas of prose are, and the separators of a file that was typed."""
    return any(row[1:]) and all(cell.startswith(" ") for cell in row[1:] if cell)


def _are_rows(lines: list[str], record: list[str], separator: str) -> bool:
    """Whether the lines of one valid record are rows between two stray quotation marks, and no review's paragraphs.

    They are if most have cells like the record's own on both sides of the quoted one.
    """
    if len(record) == 1:
        return len(lines) >= _FEW_LINES and all(map(str.strip, lines)) and bool(_INCHES.search(lines[-1]))
    if lines[0].count(separator) - lines[0].count(f"{separator} ") != len(record) - 1:
        return False
    quoted = max(range(len(record)), key=lambda at: len(record[at].splitlines()))

    def looks(cells: list[str]) -> list[tuple[bool, bool]]:
        return [(cell[:1].isdigit(), cell[:1].isupper()) for at, cell in enumerate(cells) if at != quoted]

    def is_row(line: str) -> bool:
        cells = re.split(rf"{re.escape(separator)}(?! )", line.rstrip("\r\n"))
        return len(cells) == len(record) and looks(cells) == looks(record) and any(map(str.isalpha, line))

    fit = [is_row(line) for line in lines if line.strip()]
    return sum(fit) > len(fit) / 2 and sum(fit) >= max(2, _TELLING_SEPARATORS / (len(record) - 1))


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
                if len(current) > 1 and _are_rows(current, cells, separator):
                    raise csv.Error
                current.clear()
                count += 1
                yield cells
            return
        except csv.Error as error:
            repeated += len(current)
            if repeated > _REREAD_LINES + _REREAD_PER_ROW * count:
                raise OnsiError(f"The quotation marks in {file.name} do not pair up; export it again.") from error
            yield Misquoted(current[0], separator)
            again.extendleft(reversed(current[1:]))
            current.clear()
