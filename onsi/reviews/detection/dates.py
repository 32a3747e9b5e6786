"""One cell as a date, in each order that its day, month and year could have."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onsi.core.arrays import arrow, numbers, string, whole
from onsi.reviews.detection.values import plain
from onsi.text.english.cell_words import MONTH

EPOCH = date(1970, 1, 1)
DAY_FIRST, MONTH_FIRST, YEAR_FIRST = range(3)
YEAR = re.compile(r"(?:fy ?)?((?:19|20)\d\d)(?:\.0+|[-/](?:20\d\d|1[3-9]|[2-9]\d))?")
QUARTER = re.compile(r"(?=.*?(?P<year>\d{4}))(\d{4}[-/ ]?)?q(?P<quarter>[1-4])([-/ ]\d{4})?")
_THREE_NUMBERS = re.compile(r"(?<![\d./-])(\d\d?)([-/. ]) ?(\d\d?),?\2 ?(\d{4}|\d\d)(?![\d.])")
_YEAR_AND_MONTH = re.compile(
    r"(?<!\d)\d{4}[-/.] ?\d\d?[-/.] ?\d|^(19|20)\d{6}(t?\d{6}z?)?$|^\d{4}[-/][01]?\d$|^[01]?\d[-/]\d{4}$"
)
_COUNTER = re.compile(r"\d{5,13}(\.\d+)?|\d(\.\d+)?e\+?\d\d?")
# In the syntax that Python and Arrow share.
_TIME = r"(?i)(T|,? +(at )?)\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?( ?(Z|UTC|GMT))?( ?[-+]\d\d?:?(\d\d)?)?"
_TIME_FORMAT = r"(T|,? +(at )?)(%X|%[HI]:%M)(:%S([.,]%f)?)?( ?%p)?( ?(Z|UTC|GMT|%Z))?( ?%z)?"
_SECONDS_A_DAY, _SERIAL_OF_EPOCH = 86_400, 25_569
# 1990 to 2099, in which a serial day, seconds and milliseconds cannot be confused.
_COUNTED_DAYS = range(7_305, 47_482)
_EARLIEST_YEAR = 1900
# Such as "Reviewed in the United States on September 25, 2024".
_LONGEST_BARE, _LONGEST_INTRODUCED = 45, 80


@lru_cache(maxsize=50_000)
def readings(cell: str) -> tuple[date | None, ...]:
    """The date if the day comes first, if the month does, and if the year does. Mostly the three are the same."""
    text = plain(re.sub(_TIME, " ", plain(cell)))
    if MONTH.search(text) or not (match := _THREE_NUMBERS.search(text)):
        return (_spelt(text),) * 3
    first, _, second, last = match.groups()
    orders = [(last, second, first), (last, first, second), (first.rjust(2, "?"), second, last)]
    days = [formatted(" ".join(parts), "%Y %m %d" if len(parts[0]) > 2 else "%y %m %d") for parts in orders]
    if days[YEAR_FIRST] and is_future(days[YEAR_FIRST]):
        days[YEAR_FIRST] = None
    return tuple(days)


def _spelt(text: str) -> date | None:
    """A year, a quarter or a month stands for its first day."""
    if _COUNTER.fullmatch(text):
        number = float(text)
        for days in (number - _SERIAL_OF_EPOCH, number / _SECONDS_A_DAY, number / _SECONDS_A_DAY / 1000):
            if _COUNTED_DAYS.start <= days < _COUNTED_DAYS.stop:
                return EPOCH + timedelta(int(days))
    if match := YEAR.fullmatch(text):
        return date(int(match[1]), 1, 1)
    if match := QUARTER.fullmatch(text):
        text = f"{match['year']}-{3 * int(match['quarter']) - 2}"
    if _YEAR_AND_MONTH.search(text) or (MONTH.search(text) and re.search(r"\d\d", text)):
        from dateutil.parser import parse

        # A spreadsheet's "Mar-24" is a month. Without a year, the default's shows that there is no date.
        with suppress(ValueError, ArithmeticError):
            day = parse(re.sub(r"^([a-z]+-\d\d)$", r"1-\1", text), default=datetime.min, fuzzy=True, ignoretz=True)
            return day.date() if day.year >= _EARLIEST_YEAR else None
    return None


def is_future(day: date | None) -> bool:
    return day is not None and day.year > date.today().year


def order_shown(cell: str) -> bool:
    """Whether it matters to this date if the day or the month comes first."""
    return readings(cell)[DAY_FIRST] != readings(cell)[MONTH_FIRST]


def looks_like_date(cell: str) -> bool:
    """A review may mention a date too, but it goes on afterwards."""
    is_short = len(cell) < _LONGEST_BARE or (len(cell) < _LONGEST_INTRODUCED and cell[-1].isdigit())
    return is_short and any(readings(cell))


def formatted(cell: str, date_format: str) -> date | None:
    """The cell may have lost its time of day."""
    for pattern in dict.fromkeys([date_format, re.sub(_TIME_FORMAT, " ", date_format).strip()]):
        with suppress(ValueError, re.error):
            return datetime.strptime(cell.strip(), pattern).date()
    return None


def without_times(cells: pa.ChunkedArray, unix: bool) -> pa.Array:
    """A million timestamps are a few thousand days. With `unix`, numbers of 10 or 13 digits are Unix times."""
    days = whole(pc.replace_substring_regex(cells, _TIME, " "))
    is_unix = pc.match_substring_regex(days, r"^1(\d{9}|\d{12})(\.\d+)?$")
    if not unix or not is_unix.true_count:
        return days
    seconds = numbers(pc.utf8_slice_codeunits(pc.if_else(is_unix, days, string("0")), 0, 10).cast(pa.int64()))
    return pc.if_else(is_unix, arrow(seconds - np.mod(seconds, _SECONDS_A_DAY)).cast(days.type), days)
