"""Dates in the usual spellings. Whether the day or the month comes first is settled for a whole column."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from enum import IntEnum
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onsi.core.arrays import mapped
from onsi.core.errors import OnsiError
from onsi.core.wording import quoted, rows_named

EPOCH = date(1970, 1, 1)
_MONTHS = "january february march april may june july august september october november december".split()
_MONTH = rf"(?<![a-z])(?P<month>{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in _MONTHS)}|sept)(?![a-z])\.?"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>\d{4}|\d\d)(?!\d)"
_SPELLINGS = [
    re.compile(pattern)
    for pattern in (
        r"(?<!\d)(?P<year>\d{4})[-/.] ?(?P<month>\d\d?)[-/.] ?(?P<day>\d\d?)(?!\d)",
        rf"(?<!\d)(?P<year>\d{{4}})[-/ ]{_MONTH}[-/ ]{_DAY}",
        rf"(?<!\d){_DAY}[-/. ]*(?:of )?{_MONTH}[-/, ]*{_YEAR}",
        rf"{_MONTH}[-/ ]*{_DAY}[-/, ]+{_YEAR}",
        rf"{_MONTH}[-/, ]*(?P<year>\d{{4}})(?!\d)",
        rf"^{_MONTH}-(?P<year>\d\d)$",
        r"^(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?:t?\d{6}z?)?$",
        r"^(?P<year>\d{4})[-/](?P<month>\d\d?)$",
        r"^(?P<month>\d\d?)[-/](?P<year>\d{4})$",
    )
]
_EITHER_ORDER = re.compile(r"(?<![\d.])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d.])")
_COUNTER = re.compile(r"\d{5,13}(\.\d+)?|\d(\.\d+)?e\+?\d\d?")
# In the syntax that Python and Arrow share.
_TIME = r"(?i)(T|,? +(at )?)\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?( ?(Z|UTC|GMT))?( ?[-+]\d\d?:?(\d\d)?)?"


class Order(IntEnum):
    """What a date such as 03/04/2024 shows about its column."""

    NOTHING = 0
    DAY_FIRST = 1
    MONTH_FIRST = 2
    EITHER = 3


Witness = tuple[int, str]


@lru_cache(maxsize=50_000)
def readings(cell: str) -> tuple[date | None, date | None]:
    """The date if the day comes first, and if the month does. Most spellings give the same date twice."""
    text = " ".join(re.sub(_TIME, " ", unicodedata.normalize("NFKC", cell[:100])).lower().split())
    if _COUNTER.fullmatch(text) and (day := _counted(float(text))):
        return day, day
    for spelling in _SPELLINGS:
        if match := spelling.search(text):
            day = _date(match["year"], match["month"], match.groupdict().get("day", "1"))
            return day, day
    if match := _EITHER_ORDER.search(text):
        first, _, second, year = match.groups()
        return _date(year, second, first), _date(year, first, second)
    return None, None


def _date(year: str, month: str, day: str) -> date | None:
    number = int(month) if month.isdigit() else [name[:3] for name in _MONTHS].index(month[:3]) + 1
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    try:
        return date(century + int(year), number, int(day)) if century + int(year) >= 1900 else None
    except ValueError:
        return None


def _counted(number: float) -> date | None:
    """A spreadsheet's serial day, or Unix time in seconds or milliseconds."""
    for days in (number - 25_569, number / 86_400, number / 86_400_000):
        if 7_305 <= days < 47_482:  # 1990 to 2099, in which the three cannot be confused
            return EPOCH + timedelta(int(days))
    return None


def looks_like_date(cell: str) -> bool:
    """A review may mention a date too, but it goes on afterwards."""
    return (len(cell) < 45 or (len(cell) < 80 and cell[-1].isdigit())) and any(readings(cell))


def formatted(cell: str, date_format: str) -> date | None:
    """The format may leave out the time of day."""
    for text in (cell.strip(), re.sub(_TIME, "", cell[:100]).strip()):
        try:
            return datetime.strptime(text, date_format).date()
        except (ValueError, re.error):
            continue
    return None


def without_times(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """A million timestamps are a few thousand days."""
    return pc.replace_substring_regex(cells, _TIME, " ")


def order_shown(cell: str) -> Order:
    day_first, month_first = readings(cell)
    if day_first == month_first:
        return Order.NOTHING
    return Order.EITHER if day_first and month_first else Order.DAY_FIRST if day_first else Order.MONTH_FIRST


def witnesses(cells: pa.ChunkedArray, first_row: int) -> list[Witness]:
    """The first few rows that show each order, with their dates."""
    shown = mapped(without_times(cells), order_shown, np.int8)
    places = [at for order in list(Order)[1:] for at in np.flatnonzero(shown == order)[:3].tolist()]
    return [(first_row + at, cells[at].as_py()) for at in places]


def is_day_first(found: Iterable[Witness]) -> bool:
    by_order: dict[Order, list[Witness]] = {}
    for witness in sorted(found):
        by_order.setdefault(order_shown(witness[1]), []).append(witness)
    named = {
        order: f"{rows_named([row for row, _ in cases[:3]])}, such as {quoted(cases[0][1])}"
        for order, cases in by_order.items()
    }
    if Order.DAY_FIRST in named and Order.MONTH_FIRST in named:
        raise OnsiError(
            f"The dates mix day first ({named[Order.DAY_FIRST]}) and month first ({named[Order.MONTH_FIRST]}); "
            "correct them, or say which to read with --date-format, such as %d/%m/%Y."
        )
    if list(named) == [Order.EITHER]:
        raise OnsiError(
            f"The dates could have the day or the month first ({named[Order.EITHER]}); "
            "say which with --date-format, such as %d/%m/%Y or %m/%d/%Y."
        )
    return Order.MONTH_FIRST not in named
