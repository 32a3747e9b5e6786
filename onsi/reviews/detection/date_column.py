"""One way of reading each file's dates."""

import logging
import re
from dataclasses import dataclass
from datetime import date

from onsi.core.errors import OnsiError
from onsi.core.wording import quoted, rows_named
from onsi.reviews.detection.dates import DAY_FIRST, MONTH_FIRST, YEAR_FIRST, formatted, is_future, order_shown, readings
from onsi.reviews.detection.values import is_missing

log = logging.getLogger(__name__)
# The different cells of a column, each with the first row that has it.
Cells = dict[str, int]
# How a cell arrives that a spreadsheet holds as a date.
_CONVERTED = re.compile(r"\d{4}-\d\d-\d\d *|\d{5}(\.\d+)?")
_MONTHS = 12
# So many dates all fall on or before the 12th only once in a hundred times.
_BEYOND_CHANCE = 5


@dataclass
class DateColumn:
    """If it cannot be settled, that is an error where dates are `needed`; elsewhere `trouble` keeps the message."""

    date_format: str | None
    needed: bool
    trouble: str | None = None

    def settled(self, files: dict[str, Cells]) -> dict[str, dict[str, date]]:
        """For each file, the date that each cell stands for."""
        try:
            self._check_readable({cell: row for cells in reversed(files.values()) for cell, row in cells.items()})
            orders = self._orders(files)
            return {name: self._days(name, cells, orders[name]) for name, cells in files.items()}
        except OnsiError as error:
            if self.needed or self.date_format:
                raise
            self.trouble = str(error)
            return {}

    def _check_readable(self, cells: Cells) -> None:
        filled = [cell for cell in cells if not is_missing(cell)]
        unread = [cell for cell in filled if not (self._given(cell) if self.date_format else any(readings(cell)))]
        if 2 * len(unread) > len(filled) and (not self.date_format or len(unread) == len(filled)):
            first = min(unread, key=cells.__getitem__)
            remedy = (
                "correct --date-format" if self.date_format else "pass --date-format, or another column with --date"
            )
            raise OnsiError(f"Cannot read the dates, such as {quoted(first)} in row {cells[first]}; {remedy}.")

    def _given(self, cell: str) -> date | None:
        return formatted(cell, self.date_format) if self.date_format else None

    def _orders(self, files: dict[str, Cells]) -> dict[str, int | None]:
        """None where `date_format` decides, as it does for a lone file and for each file that does not belie it."""
        open_cells = {
            name: {cell: row for cell, row in cells.items() if len(set(readings(cell))) > 1}
            for name, cells in files.items()
        }
        fits = {name: _fitting_orders(cells) for name, cells in open_cells.items()}
        shown = {found[0] for name, found in fits.items() if len(found) == 1 and any(map(order_shown, files[name]))}
        orders: dict[str, int | None] = {}
        for name, found in fits.items():
            if self.date_format:
                is_belied = len(files) > 1 and len(found) == 1 and not all(map(self._given, open_cells[name]))
                orders[name] = found[0] if is_belied else None
            elif len(found) == 1:
                orders[name] = found[0]
            elif len(shown) == 1 and min(shown) in found and _may_borrow(open_cells[name], min(shown)):
                orders[name] = min(shown)
            else:
                raise OnsiError(_unsettled(f" of {name}" * (len(files) > 1), open_cells[name], found))
        return orders

    def _days(self, name: str, cells: Cells, order: int | None) -> dict[str, date]:
        def read(cell: str) -> date | None:
            if order is not None:
                return readings(cell)[order]
            return self._given(cell) or (None if order_shown(cell) else readings(cell)[DAY_FIRST])

        days = {cell: day for cell in cells if (day := read(cell))}
        converted = {cell: day for cell, day in days.items() if _CONVERTED.fullmatch(cell)}
        left = [day for cell, day in days.items() if order_shown(cell)]
        is_split = all(day.day <= _MONTHS for day in converted.values()) and all(day.day > _MONTHS for day in left)
        if converted and left and is_split and len(converted) + len(left) >= _BEYOND_CHANCE:
            log.warning("A spreadsheet swapped the day and month in %s wherever it could; they are put back.", name)
            days |= {cell: date(day.year, day.day, day.month) for cell, day in converted.items()}
        return days


def _fitting_orders(cells: Cells) -> list[int]:
    """The year is taken to come first only on evidence: 25/03/24 could always be the 24th of March 2025."""
    days = {order: [readings(cell)[order] for cell in cells] for order in (DAY_FIRST, MONTH_FIRST, YEAR_FIRST)}
    fits = [order for order in (DAY_FIRST, MONTH_FIRST) if all(days[order])]
    # A slip such as 24-02-30 must not rule it out.
    possible = [each for each in map(readings, cells) if any(day and not is_future(day) for day in each)]
    if possible and all(each[YEAR_FIRST] for each in possible):
        years = {order: len({day.year for day in days[order] if day}) for order in days}
        fits = [order for order in fits if not any(map(is_future, days[order]))]
        if not fits or years[YEAR_FIRST] < years[fits[0]]:
            return [*fits, YEAR_FIRST]
    return fits[:1] if days[DAY_FIRST] == days[MONTH_FIRST] else fits


def _may_borrow(cells: Cells, order: int) -> bool:
    """Whether a file can have the others' order, and no day past the 12th by chance: it is short, or of one month."""
    days = [readings(cell) for cell in cells if order_shown(cell)]
    months = [len({day.replace(day=1) for each in days if (day := each[way])}) for way in (DAY_FIRST, MONTH_FIRST)]
    return order != YEAR_FIRST and (months[order] <= 1 or (len(days) < _BEYOND_CHANCE and min(months) > 1))


def _unsettled(of_file: str, cells: Cells, fits: list[int]) -> str:
    def examples(lacking: int | None) -> str:
        found = [cell for cell in cells if lacking is None or not readings(cell)[lacking]][:3]
        return f"{rows_named([cells[cell] for cell in found])}, such as {quoted(found[0])}"

    if not fits:
        return (
            f"The dates{of_file} mix day first ({examples(MONTH_FIRST)}) and month first ({examples(DAY_FIRST)}); "
            "correct them, or say which to read with --date-format, such as %d/%m/%Y."
        )
    other, formats = ("year", "%d/%m/%y or %y-%m-%d") if YEAR_FIRST in fits else ("month", "%d/%m/%Y or %m/%d/%Y")
    return (
        f"The dates{of_file} could have the day or the {other} first ({examples(None)}); "
        f"say which with --date-format, such as {formats}."
    )
