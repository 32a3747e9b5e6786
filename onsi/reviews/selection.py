"""Picking rows by `where`, `since` and `until`."""

import calendar
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from onsi.core.arrays import arrow, mapped, numbers
from onsi.core.errors import OnsiError
from onsi.core.wording import quoted
from onsi.reviews.detection.dates import EPOCH, MONTH_FIRST, QUARTER, YEAR, readings
from onsi.reviews.detection.ratings import parse_rating, parse_thumb
from onsi.reviews.detection.values import folded, plain
from onsi.reviews.formats.frames import cell_text
from onsi.reviews.options import ReadOptions

_MONTH = re.compile(r"\d{4}[-/]\d\d?|(\d\d?|[a-z]+)[-/., ]+\d{4}")


@dataclass
class Selection:
    """A row needs one of the listed values in every column of `where`."""

    where: dict[str, list[str]]
    since: date | None
    until: date | None

    @classmethod
    def of(cls, options: ReadOptions) -> "Selection":
        since, until = _day(options.get("since"), "--since"), _day(options.get("until"), "--until")
        if since and until and since > until:
            raise OnsiError(f"--since {since} is after --until {until}; swap them.")
        return cls(_conditions(options.get("where")), since, until)

    @property
    def uses_dates(self) -> bool:
        return bool(self.since or self.until)

    def check_picked(self, count: int) -> None:
        if not count and (self.where or self.uses_dates):
            asked = [f"--where {quoted(f'{name}={value}')}" for name, values in self.where.items() for value in values]
            asked += [f"{option} {day}" for option, day in (("--since", self.since), ("--until", self.until)) if day]
            raise OnsiError(f"No row passes {' '.join(asked)}; check the values.")

    def in_period(self, dates: pa.Array | pa.ChunkedArray) -> NDArray[np.bool_]:
        """A row with no date is in no period."""
        days = numbers(dates.cast(pa.int32()).fill_null(arrow(np.array([np.iinfo(np.int32).min], np.int32))[0]))
        first, last = ((self.since or date.min) - EPOCH).days, ((self.until or date.max) - EPOCH).days
        return (days >= first) & (days <= last)


def has_value(cells: pa.ChunkedArray, wanted: list[str], is_rating: bool) -> NDArray[np.bool_]:
    key = partial(_key, is_rating=is_rating)
    keys = set(map(key, wanted))
    return mapped(cells, lambda cell: key(cell) in keys, bool)


def _key(cell: str, is_rating: bool) -> str | float:
    rating = float(np.fmax(parse_rating(cell), parse_thumb(cell))) if is_rating else np.nan
    return rating if rating == rating else re.sub(r"^(-?\d+)\.0$", r"\1", folded(cell))


def _conditions(where: object) -> dict[str, list[str]]:
    if where is None or (isinstance(where, str) and not where):
        return {}
    if isinstance(where, Mapping):
        return {str(name): list(map(cell_text, _several(values))) for name, values in where.items()}
    conditions: dict[str, list[str]] = {}
    for condition in _several(where):
        name, equals, value = str(condition).partition("=")
        if not equals or not name.strip():
            raise OnsiError(f"Cannot read --where {quoted(str(condition))}; write it as COLUMN=VALUE.")
        conditions.setdefault(name.strip(), []).append(value)
    return conditions


def _several(value: object) -> Iterable[object]:
    """A list, an array, a Series or a range as it is, and anything else alone."""
    if isinstance(value, np.ndarray):
        return value.ravel()
    return value if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]


def _day(given: str | date | None, option: str) -> date | None:
    """A year, a quarter or a month stands for its first day, or after `--until` for its last."""
    if given is None or isinstance(given, date):
        return given.date() if isinstance(given, datetime) else given
    text = plain(str(given))
    days = set(readings(text)[: MONTH_FIRST + 1]) - {None}
    if len(days) != 1 or not (day := days.pop()):
        raise OnsiError(f"Cannot tell which day {option} {quoted(str(given))} is; write it like 2024-01-31.")
    spans = ((YEAR, 12), (QUARTER, 3), (_MONTH, 1))
    if option == "--until" and (months := next((span for pattern, span in spans if pattern.fullmatch(text)), 0)):
        last = day.month + months - 1
        return date(day.year, last, calendar.monthrange(day.year, last)[1])
    return day
