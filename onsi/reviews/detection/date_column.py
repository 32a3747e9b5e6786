"""One way of reading a whole column of dates."""

from collections.abc import Callable
from datetime import date

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from onsi.core.arrays import arrow, mapped
from onsi.core.errors import OnsiError
from onsi.core.wording import quoted
from onsi.reviews.detection.dates import EPOCH, Witness, formatted, is_day_first, order_shown, readings, without_times
from onsi.reviews.detection.values import is_missing, unreadable

NO_DAY = np.iinfo(np.int32).min
FindWitnesses = Callable[[], list[Witness]]


class DateColumn:
    """The whole column is surveyed only if a date such as 03/04/2024 turns up.

    If it cannot be settled, that is an error where dates are `needed`; elsewhere `trouble` keeps the message.
    """

    def __init__(self, sample: list[str], date_format: str | None, needed: bool) -> None:
        self._sample = {cell: row for row, cell in reversed(list(enumerate(sample, 1))) if not is_missing(cell)}
        self._format, self._needed = date_format, needed
        self._day_first: bool | None = None
        self.trouble: str | None = None
        self.is_as_written = False

    def prepare(self, survey: FindWitnesses) -> None:
        """Decide from the first rows whether the column comes out as dates or as it is written."""
        unread = [cell for cell in self._sample if not (self._parsed(cell) if self._format else any(readings(cell)))]
        if 2 * len(unread) > len(self._sample) and (not self._format or len(unread) == len(self._sample)):
            first = min(unread, key=self._sample.__getitem__)
            remedy = "correct --date-format" if self._format else "pass --date-format, or another column with --date"
            self._give_up(f"Cannot read the dates, such as {quoted(first)} in row {self._sample[first]}; {remedy}.")
        elif any(map(order_shown, self._sample)):
            self.settle(survey)
        self.is_as_written = self.trouble is not None

    def settle(self, survey: FindWitnesses) -> None:
        if self._day_first is None and not self.trouble and not self._format:
            found = survey()
            try:
                self._day_first = is_day_first(found)
            except OnsiError as error:
                self._give_up(str(error))

    def read(self, cells: pa.ChunkedArray, survey: FindWitnesses) -> tuple[pa.Array, NDArray[np.bool_] | None]:
        """The dates, and where they are needed, which cells hold something else."""

        def day_number(cell: str) -> int:
            if order_shown(cell):
                self.settle(survey)
            day = self._parsed(cell)
            return (day - EPOCH).days if day else NO_DAY

        days = mapped(cells if self._format else without_times(cells), day_number, np.int32)
        to_report = unreadable(cells, days == NO_DAY) if self._needed or self._format else None
        return arrow(days, days != NO_DAY).cast(pa.date32()), to_report

    def _parsed(self, cell: str) -> date | None:
        if self._format and (day := formatted(cell, self._format)):
            return day
        day_first, month_first = readings(cell)
        if day_first == month_first or self._day_first:
            return day_first
        return None if self._day_first is None else month_first

    def _give_up(self, message: str) -> None:
        if self._needed or self._format:
            raise OnsiError(message)
        self.trouble = message
