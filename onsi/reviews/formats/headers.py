"""Find a grid's header: below a title, over two or three rows, or missing."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from statistics import median_low
from typing import NamedTuple

from onsi.reviews.detection.dates import looks_like_date
from onsi.reviews.detection.values import is_missing
from onsi.reviews.raw import unique_names
from onsi.text.english.column_names import is_question, name_words, names_text

Rows = Sequence[Sequence[str]]

# The header lies within so many rows, and spans no more than so many.
TOP_ROWS, _HEADER_ROWS = 30, 3
_JUDGED_ROWS = 200
# The share of cells or rows that makes a rule of something.
_MOST = 0.75
# A label has no more words than this, unless it is a question.
_LABEL_WORDS = 3
_NUMBER_OR_URL = re.compile(r"[-+]?\d[\d.,]*(e[-+]?\d+)?( ?(/ ?\d+|stars?))?|https?://\S+", re.IGNORECASE)
# What SurveyMonkey and Qualtrics put under a question.
_TOOL_LABEL = re.compile(r'Open-Ended Response|\{"ImportId".*', re.DOTALL)
_UNIT = re.compile(r"[(\[].{0,20}[)\]]")


class Layout(NamedTuple):
    """`skipped` is the number of rows above the data."""

    headers: list[str]
    skipped: int
    notes: list[str]


def find_layout(head: Rows) -> Layout:
    rows = [[cell.strip() for cell in row] for row in head[:_JUDGED_ROWS]]
    if not any(map(any, rows)):
        return Layout([], 0, [])
    start = _named_row(rows)
    if start is None:
        start = _first_full_row(rows)
    texts = [at for at, cell in enumerate(rows[start]) if names_text(cell)]
    typed = [at for at in _typed_columns(rows[start + 1 :]) if at not in texts]
    notes = [f"header on line {start + 1}"] if start else []
    if _is_data(rows[start], rows[start + 1 :], typed):
        width = len(rows[start])
        return Layout(unique_names([""] * width), start if width > 1 else 0, ["no header row"])
    end = start + 1
    while end < min(start + _HEADER_ROWS, len(rows)) and _continues_header(rows[start], rows[end : end + 2], typed):
        end += 1
    notes += [f"{end - start} header rows"] if end - start > 1 else []
    return Layout(unique_names(_merged(rows[start:end])), end, notes)


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _extent(row: Sequence[str]) -> int:
    return max((at + 1 for at, cell in enumerate(row) if cell), default=0)


def _is_value(cell: str) -> bool:
    return bool(_NUMBER_OR_URL.fullmatch(cell)) or looks_like_date(cell)


def _named_row(rows: Rows) -> int | None:
    """The first row that names a text column, if all above it can be titles."""
    for at, row in enumerate(rows[:TOP_ROWS]):
        if not any(map(names_text, row)) or any(map(_is_value, row)) or any(map(_TOOL_LABEL.fullmatch, row)):
            continue
        below = [_filled(other) > 1 for other in rows[at + 1 :] if any(other)]
        is_title = _filled(row) == _extent(row) == 1 and sum(below) > _MOST * len(below)
        if not is_title:
            set_apart = at > 0 and not any(rows[at - 1])
            return at if set_apart or all(_filled(above) < _filled(row) for above in rows[:at]) else None
    return None


def _first_full_row(rows: Rows) -> int:
    """Titles and export details fill a cell or two, and stop short of the table's right edge."""
    filled = [at for at, row in enumerate(rows) if any(row)]
    later = [rows[at] for at in filled[len(filled) // 2 :]]
    edge = median_low(map(_extent, later))
    return next((at for at in filled[:TOP_ROWS] if _filled(rows[at]) > 2 or _extent(rows[at]) >= edge), filled[0])


def _typed_columns(body: Rows) -> list[int]:
    """The columns of numbers, dates or links, in which a label stands out."""
    columns = ([cell for cell in column if cell] for column in zip_longest(*body[min(2, len(body) // 2) :][:TOP_ROWS]))
    return [at for at, cells in enumerate(columns) if cells and sum(map(_is_value, cells)) >= _MOST * len(cells)]


def _cells_at(row: Sequence[str], places: Sequence[int]) -> list[str]:
    return [row[at] for at in places if at < len(row) and row[at]]


def _is_data(row: Sequence[str], body: Rows, typed: Sequence[int]) -> bool:
    if any(map(names_text, row)) or list(row) == [str(number) for number in range(len(row))]:
        return False
    if typed:
        cells = _cells_at(row, typed)
        return bool(cells) and all(map(_is_value, cells))
    has_review = any(len(cell.split()) > _LABEL_WORDS and not is_question(cell) for cell in row)
    recurs = any(cell and cell == below for other in body for cell, below in zip(row, other, strict=False))
    return has_review and (len(row) == 1 or recurs)


def _continues_header(header: Sequence[str], following: Rows, typed: Sequence[int]) -> bool:
    """It takes evidence, since a first review that merely lacks its rating must not be lost."""
    row = following[0]
    if any(map(_TOOL_LABEL.fullmatch, row)) or any(cell.startswith('{"ImportId"') for cell in following[-1]):
        return True
    cells = _cells_at(row, typed)
    if not typed or not any(row) or any(map(_is_value, cells)):
        return False
    labels = [cell for cell in cells if not is_missing(cell)]
    under_blanks = any(cell and not above for above, cell in zip(header, row, strict=False))
    is_short = all(len(cell.split()) <= _LABEL_WORDS or is_question(cell) for cell in row)
    return (
        any(cell.endswith("?") for cell in labels)
        or all(_UNIT.fullmatch(cell) for cell in row if cell)
        or (under_blanks and not row[0])
        or (len(labels) > 1 and is_short)
        or len(labels) == _filled(row)
    )


def _merged(rows: Rows) -> list[str]:
    """A question spans the blank cells to its right, and what stands below it follows a colon."""
    names, spanning = [], ""
    for top, *below in zip_longest(*rows, fillvalue=""):
        spanning = top or spanning
        details = [cell for cell in below if cell and cell != "Response" and not _TOOL_LABEL.fullmatch(cell)]
        details = [cell for cell in details if name_words(cell) != name_words(spanning) and not _UNIT.fullmatch(cell)]
        names.append(": ".join(filter(None, [spanning, *details])) if any(below) else top)
    return names
