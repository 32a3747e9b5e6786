"""From blocks of raw cells to batches of reviews: a survey of them all, and then each typed, numbered and filtered."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onsi.core import limits
from onsi.core.arrays import arrow, distinct, mapped, numbers, string, strings
from onsi.core.errors import OnsiError
from onsi.reviews.detection.columns import ROLES, Columns
from onsi.reviews.detection.date_column import DateColumn
from onsi.reviews.detection.dates import EPOCH, without_times
from onsi.reviews.detection.ratings import check_one_scale, settled_ratings
from onsi.reviews.detection.values import is_missing, provider_names
from onsi.reviews.problems import Problems
from onsi.reviews.raw import BATCH_BYTES, Block, Fault
from onsi.reviews.repeats import REPEATED, Flags, Prints, prints_of, repeated_rows
from onsi.reviews.selection import Selection, has_value

_UNREADABLE = {
    "rating": "Ratings left blank, being off the scale or not like 4, 4/5 or 4 stars",
    "date": "Dates left blank, not being readable (see --date-format)",
}
_COPIES = "Copies and old versions of reviews, not counted (see --repeats)"


@dataclass
class Plan:
    """What to take from one file. `where` and `kept` lead from the names that were asked for to its own."""

    file: str
    columns: Columns
    where: dict[str, str]
    kept: dict[str, str]

    @property
    def names(self) -> list[str]:
        named = [*self.columns.text, *self.columns.roles.values(), *self.where.values(), *self.kept.values()]
        return list(dict.fromkeys(named))


@dataclass
class Tally:
    """The different cells of a column: how many rows have each, and the first and the last that do."""

    counts: Counter[str] = field(default_factory=Counter)
    first: dict[str, int] = field(default_factory=dict)
    last: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, column: pa.Array) -> "Tally":
        cells, places = distinct(column)
        rows, first, last = np.arange(1, len(places) + 1), np.full(len(cells), len(places)), np.zeros(len(cells), int)
        np.minimum.at(first, places, rows)
        np.maximum.at(last, places, rows)
        found = [dict(zip(cells, values.tolist(), strict=True)) for values in (np.bincount(places), first, last)]
        return cls(Counter(found[0]), *found[1:])

    def add(self, later: "Tally", rows_before: int) -> None:
        self.counts.update(later.counts)
        self.first |= {cell: rows_before + row for cell, row in later.first.items() if cell not in self.first}
        self.last |= {cell: rows_before + row for cell, row in later.last.items()}


@dataclass
class Survey:
    """What must be known of one file or partition before any is read. Its rows count from 1."""

    file: str = ""
    rows: int = 0
    tallies: defaultdict[str, Tally] = field(default_factory=partial(defaultdict, Tally))
    prints: list[Prints] = field(default_factory=list)


class Cleaner:
    def __init__(self, columns: Columns, dates: DateColumn, selection: Selection, keep_repeats: bool) -> None:
        self._roles = [role for role in ROLES if role in columns.roles]
        self._id_column = columns.roles.get("id", "")
        self._dates, self._selection, self._keep_repeats = dates, selection, keep_repeats
        self._providers: dict[str, str] = {}
        # By role, file and cell. A date is a number of days.
        self._values: dict[str, dict[str, dict[str, float]]] = {}
        self._repeated = repeated_rows([])

    def note(self, survey: Survey, block: Block, plan: Plan) -> None:
        details = {role: self._written(role, block, plan) for role in self._roles}
        if "date" in details:
            details["date"] = self._days(details["date"])
        for role in details.keys() & {"provider", "rating", "date"}:
            survey.tallies[role].add(Tally.of(details[role]), survey.rows)
        if not self._keep_repeats:
            text = _joined([block.cells[name] for name in plan.columns.text])
            survey.prints.append(prints_of(text, details, self._picked(block, plan)))
        survey.file, survey.rows = plan.file, survey.rows + block.cells.num_rows

    def settle(self, surveys: Sequence[Survey], first_rows: Sequence[int]) -> None:
        """The partitions of one table have one name, and are settled together."""
        files: dict[str, defaultdict[str, Tally]] = {}
        providers = Counter[str]()
        for survey, first in zip(surveys, first_rows, strict=True):
            if survey.rows:
                tallies = files.setdefault(survey.file, defaultdict(Tally))
                for role in ("rating", "date"):
                    tallies[role].add(survey.tallies[role], first - 1)
                providers.update(survey.tallies["provider"].counts)
        for file, tallies in files.items():
            check_one_scale(file, tallies["rating"].counts, tallies["rating"].first, tallies["rating"].last)
        self._providers = provider_names(providers)
        self._values["rating"] = settled_ratings({file: tallies["rating"].counts for file, tallies in files.items()})
        dates = self._dates.settled({file: tallies["date"].first for file, tallies in files.items()})
        self._values["date"] = {
            file: {cell: (day - EPOCH).days for cell, day in days.items()} for file, days in dates.items()
        }
        # The later export is the one with the later review, or else the one that was given later.
        newest = {file: max(self._values["date"].get(file, {}).values(), default=None) for file in files}
        order = list(files) if None in newest.values() else sorted(files, key=lambda file: newest[file] or 0)
        ranks = {file: rank for rank, file in enumerate(order)}
        prints = [(ranks[survey.file], part) for survey in surveys if survey.rows for part in survey.prints]
        self._repeated = repeated_rows(prints, self._id_column)

    def clean(self, block: Block, row: int, plan: Plan, problems: Problems) -> Iterator[pa.Table]:
        cells, picked = block.cells, self._picked(block, plan)
        rows, parts = np.arange(row, row + cells.num_rows, dtype=np.int64), [cells[name] for name in plan.columns.text]
        lengths = np.column_stack([numbers(pc.binary_length(part)) for part in parts])
        if len(too_long := rows[lengths.sum(axis=1) > limits.REVIEW_BYTES]):
            limit = limits.REVIEW_BYTES // 10**6
            raise OnsiError(f"The review in row {too_long[0]} is over {limit} MB long; split it or remove it.")
        batch = {"row": arrow(rows), "text": _joined(parts)}
        for role in self._roles:
            written = self._written(role, block, plan)
            if role == "provider":
                spellings, places = distinct(written)
                batch[role] = _or_null(strings([self._providers.get(cell, "") for cell in spellings])).take(
                    arrow(places)
                )
            elif role == "rating" or (role == "date" and not self._dates.trouble):
                batch[role], is_unreadable = self._typed(role, written, plan.file)
                if role == "rating" or self._dates.needed or self._dates.date_format:
                    problems.add(_UNREADABLE[role], rows[is_unreadable & picked].tolist())
            else:
                batch["written_date" if role == "date" else role] = _or_null(written)
        if self._selection.uses_dates:
            picked &= self._selection.in_period(batch["date"])
        is_repeated = np.zeros(len(rows), bool)
        is_repeated[self._repeated[slice(*np.searchsorted(self._repeated, [row, row + len(rows)]))] - row] = True
        is_repeated &= lengths.any(axis=1)
        problems.add(_COPIES, rows[is_repeated & picked].tolist())
        for at, fault in block.faults.items():
            problems.add(fault.value, [row + at])
            problems.lost += bool(fault.loses_row and picked[at])
            is_repeated[at] |= fault is Fault.HEADER
        if is_repeated.any():
            batch["text"] = pc.if_else(arrow(is_repeated), string(""), batch["text"])
            lengths[is_repeated] = -1
        if len(parts) > 1:
            starts = (np.cumsum(lengths + 1, axis=1) - lengths - 1).astype(np.int32).ravel()
            offsets = np.arange(0, starts.size + 1, len(parts), dtype=np.int32)
            batch["part_starts"] = pa.ListArray.from_arrays(arrow(offsets), arrow(starts))
        batch[REPEATED] = arrow(is_repeated.view(np.int8))
        table = pa.table(batch | {key: cells[name] for key, name in plan.kept.items() if key not in batch})
        return _in_pieces(table if picked.all() else table.filter(arrow(picked)))

    def _written(self, role: str, block: Block, plan: Plan) -> pa.Array:
        name = plan.columns.roles.get(role)
        return strings([""] * block.cells.num_rows) if name is None else block.cells[name]

    def _days(self, cells: pa.Array) -> pa.Array:
        return without_times(cells, unix=not self._dates.date_format)

    def _picked(self, block: Block, plan: Plan) -> Flags:
        picked = np.ones(block.cells.num_rows, bool)
        for asked, name in plan.where.items():
            picked &= has_value(
                block.cells[name], self._selection.where[asked], name == plan.columns.roles.get("rating")
            )
        return picked

    def _typed(self, role: str, written: pa.Array, file: str) -> tuple[pa.Array, Flags]:
        """The ratings or dates, and which cells hold something else."""
        known = self._values[role].get(file, {})
        cells = self._days(written) if role == "date" else written
        values = mapped(cells, lambda cell: known.get(cell, np.nan if is_missing(cell) else np.inf), np.float64)
        is_read = np.isfinite(values)
        if role == "date":
            return arrow(np.where(is_read, values, 0).astype(np.int32), is_read).cast(pa.date32()), np.isinf(values)
        return arrow(values, is_read), np.isinf(values)


def _or_null(cells: pa.Array | pa.ChunkedArray) -> pa.Array:
    return pc.if_else(pc.binary_length(cells).cast(pa.bool_()), cells, pa.nulls(1, cells.type)[0])


def _joined(parts: list[pa.ChunkedArray]) -> pa.ChunkedArray:
    return parts[0] if len(parts) == 1 else pc.binary_join_element_wise(*parts, string("\n"))


def _in_pieces(batch: pa.Table) -> Iterator[pa.Table]:
    """A block is sized by the file's first rows, so one whose reviews are much longer is cut. No rows are one piece."""
    sizes = np.cumsum(numbers(pc.binary_length(batch["text"])))
    starts = np.flatnonzero(np.diff(sizes // (2 * BATCH_BYTES), prepend=-1)).tolist()
    for start, end in pairwise([*(starts or [0]), batch.num_rows]):
        yield batch.slice(start, end - start)
