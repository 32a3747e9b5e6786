"""From a block of raw cells to a batch of reviews: typed, numbered and filtered."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from onsi.core import limits
from onsi.core.arrays import arrow, mapped, numbers, string, strings
from onsi.core.errors import OnsiError
from onsi.reviews.detection.columns import ROLES, Columns
from onsi.reviews.detection.date_column import DateColumn, FindWitnesses
from onsi.reviews.detection.values import Providers, highest_rating, or_null, parse_rating, rating_scale, unreadable
from onsi.reviews.problems import Problems
from onsi.reviews.raw import BATCH_BYTES, Block
from onsi.reviews.selection import Selection, has_value

Flags = NDArray[np.bool_]
_UNREADABLE = {
    "rating": "Ratings left blank, being off the scale or not like 4, 4/5 or 4 stars",
    "date": "Dates left blank, not being readable (see --date-format)",
}


@dataclass
class Plan:
    """What to take from one table. `where` and `kept` lead from the names that were asked for to its own."""

    columns: Columns
    where: dict[str, str]
    kept: dict[str, str]

    @property
    def names(self) -> list[str]:
        named = [*self.columns.text, *self.columns.roles.values(), *self.where.values(), *self.kept.values()]
        return list(dict.fromkeys(named))


class Cleaner:
    """`sample` has the first cells of each role that the batches are to have."""

    def __init__(self, sample: dict[str, list[str]], dates: DateColumn, selection: Selection) -> None:
        self._roles = [role for role in ROLES if role in sample]
        self._dates, self._selection = dates, selection
        self._scale = rating_scale(sample.get("rating", []))
        self._highest = highest_rating(sample.get("rating", []))
        self.providers = Providers(sample.get("provider", []))

    def clean(self, block: Block, row: int, plan: Plan, problems: Problems, witnesses: FindWitnesses) -> pa.Table:
        cells, roles, size = block.cells, plan.columns.roles, block.cells.num_rows
        picked = np.ones(size, bool)
        for asked, name in plan.where.items():
            picked &= has_value(cells[name], self._selection.where[asked], name == roles.get("rating"))
        text, part_starts = _joined([cells[name] for name in plan.columns.text], row)
        batch = {"row": arrow(np.arange(row, row + size, dtype=np.int64)), "text": text}
        for role in self._roles:
            written = cells[roles[role]] if role in roles else strings([""] * size)
            name, batch[name], is_unreadable = self._typed(role, written, witnesses)
            if is_unreadable is not None:
                problems.add(_UNREADABLE[role], (row + np.flatnonzero(is_unreadable & picked)).tolist())
        if self._selection.uses_dates:
            picked &= self._selection.in_period(batch["date"])
        for at, fault in block.faults.items():
            problems.add(fault.value, [row + at])
            problems.lost += bool(fault.loses_row and picked[at])
        table = pa.table(
            batch | part_starts | {key: cells[name] for key, name in plan.kept.items() if key not in batch}
        )
        return table if picked.all() else table.filter(arrow(picked))

    def _typed(self, role: str, written: pa.Array, witnesses: FindWitnesses) -> tuple[str, pa.Array, Flags | None]:
        """The column's name, its values, and the cells to report."""
        if role == "rating":
            values = mapped(written, lambda cell: parse_rating(cell, self._scale), np.float64)
            values[np.abs(values) > self._highest] = np.nan
            return role, arrow(values, ~np.isnan(values)), unreadable(written, np.isnan(values))
        if role == "date":
            if self._dates.is_as_written:
                return "written_date", or_null(written), None
            return role, *self._dates.read(written, witnesses)
        return role, self.providers.unified(written) if role == "provider" else or_null(written), None


def _joined(parts: list[pa.ChunkedArray], first_row: int) -> tuple[pa.ChunkedArray, dict[str, pa.Array]]:
    """The text, and where it has several parts, the byte at which each starts."""
    lengths = np.column_stack([numbers(pc.binary_length(part)) for part in parts])
    if len(too_long := np.flatnonzero(lengths.sum(axis=1) > limits.REVIEW_BYTES)):
        limit = limits.REVIEW_BYTES // 10**6
        raise OnsiError(f"The review in row {first_row + too_long[0]} is over {limit} MB long; split it or remove it.")
    if len(parts) == 1:
        return parts[0], {}
    starts = (np.cumsum(lengths + 1, axis=1) - lengths - 1).astype(np.int32)
    offsets = np.arange(0, starts.size + 1, len(parts), dtype=np.int32)
    part_starts = pa.ListArray.from_arrays(arrow(offsets), arrow(starts.ravel()))
    return pc.binary_join_element_wise(*parts, string("\n")), {"part_starts": part_starts}


def in_pieces(batch: pa.Table) -> Iterator[pa.Table]:
    """A block is sized by the file's first rows, so one whose reviews are much longer is cut."""
    sizes = np.cumsum(numbers(pc.binary_length(batch["text"])))
    starts = np.flatnonzero(np.diff(sizes // (2 * BATCH_BYTES), prepend=-1)).tolist()
    for start, end in pairwise([*starts, batch.num_rows]):
        yield batch.slice(start, end - start)
