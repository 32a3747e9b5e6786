"""The one reader behind every command: any source in, batches of reviews out."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Unpack

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from onsi.errors import OnsiError
from onsi.reviews import cleaning
from onsi.reviews.arrays import arrow, strings
from onsi.reviews.columns import ROLES, Columns, column_named, find_columns
from onsi.reviews.date_column import DateColumn
from onsi.reviews.dates import Witness, witnesses
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.problems import Problems
from onsi.reviews.raw import Block, RawTable
from onsi.reviews.selection import Selection, has_value
from onsi.reviews.sources import Input, inputs_of
from onsi.reviews.streams import File
from onsi.reviews.values import Providers, folded, or_null, rating_scale
from onsi.reviews.writing import unescaped

log = logging.getLogger(__name__)
ORIGINAL = "original:"


def open_reviews(
    source: Source, *, dates: bool = False, extra: Sequence[str] = (), **options: Unpack[ReadOptions]
) -> "Reviews":
    """Find the columns and say which were chosen. With `dates`, dates that cannot be settled are an error."""
    unknown = sorted(set(options) - set(ReadOptions.__annotations__))
    if unknown:
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    reviews = Reviews(inputs_of(source, options), options, dates, extra)
    reviews.date_column.prepare(reviews.date_witnesses)
    return reviews


def read_table(source: Source) -> pa.Table:
    """Any table with all its columns as text, as it was before `write_table` made it safe for a spreadsheet."""
    tables = []
    for item in inputs_of(source, {}):
        raw = item.open()
        blocks = list(raw.blocks(list(raw.sample)))
        start = 1
        for block in blocks:
            for at, fault in block.faults.items():
                if fault.loses_row:
                    raise OnsiError(f"Row {start + at} of {raw.name} is malformed; correct or remove it.")
            start += block.cells.num_rows
        table = pa.concat_tables([block.cells for block in blocks] or [_no_rows(list(raw.sample))])
        is_escaped = isinstance(item.content, File) and item.content.suffix in (".csv", ".tsv")
        tables.append(unescaped(table) if is_escaped else table)
    return pa.concat_tables(tables, promote_options="default")


def _no_rows(names: Sequence[str]) -> pa.Table:
    return pa.table({name: strings([]) for name in names})


def _blank(size: int) -> pa.Array:
    return strings([""] * size)


class Reviews:
    """One record per input row that the filters pick.

    The columns are `row` and `text`; `id`, `provider`, `date`, `rating` and `question` where the input has them; and
    the `extra` ones. Dates that cannot be settled are passed on untouched, as `written_date` in place of `date`.
    """

    def __init__(self, inputs: list[Input], options: ReadOptions, dates: bool, extra: Sequence[str]) -> None:
        self.inputs, self.options, self.extra = inputs, options, extra
        self.selection = Selection.of(options)
        self.uses_dates = dates or self.selection.uses_dates
        self.first_row = 1
        self.problems = Problems()
        self.opened: dict[int, RawTable] = {}
        lead = self._first_with_rows()
        self.headers = list(lead.sample)
        self.columns = self._find_columns(lead)
        self._sample = {role: lead.sample[name] for role, name in self.columns.roles.items()}
        self.providers = Providers(self._sample.get("provider", []))
        self._rating_scale = rating_scale(set(self._sample.get("rating", [])))
        self.date_column = DateColumn(self._sample.get("date", []), options.get("date_format"), self.uses_dates)

    @property
    def paths(self) -> list[Path]:
        return [item.content.path for item in self.inputs if isinstance(item.content, File)]

    @property
    def name(self) -> str:
        first = self.inputs[0].content
        is_named = isinstance(first, File) and Path(first.name).name == first.path.name
        return Path(first.path.stem if first.is_gzip else first.path).stem if is_named else "reviews"

    @property
    def prompts(self) -> list[str]:
        return self.columns.text

    def table(self) -> pa.Table:
        return pa.concat_tables(self.batches())

    def batches(self, originals: bool = False) -> Iterator[pa.Table]:
        """At least one batch. With `originals`, every input column follows, its name prefixed by ORIGINAL."""
        self.problems, picked = Problems(), 0
        for batch in self.read(originals):
            picked += batch.num_rows
            yield batch
        self.finish(picked)

    def finish(self, picked: int) -> None:
        self.problems.report()
        if not picked and (self.selection.where or self.selection.uses_dates):
            raise OnsiError("No row passes --where, --since and --until as given; check their values.")

    def read(self, originals: bool = False) -> Iterator[pa.Table]:
        """The batches, with nothing reported."""
        row, is_empty = self.first_row, True
        for table, columns in self._tables():
            where = {name: self._where_column(table, columns, name) for name in self.selection.where}
            kept = {name: column_named(table, name, "this command") for name in self.extra}
            if originals:
                kept |= {ORIGINAL + name: self._original(table, name) for name in self.headers}
            names = list(dict.fromkeys([*columns.text, *columns.roles.values(), *where.values(), *kept.values()]))
            for block in table.blocks(names):
                batch = self._batch(block, row, columns, where, kept)
                row += block.cells.num_rows
                for piece in cleaning.in_pieces(batch):
                    is_empty = False
                    yield piece
        if is_empty:
            yield self._batch(Block(_no_rows(names), {}), row, columns, where, kept)

    def column_blocks(self, role: str) -> Iterator[tuple[int, pa.ChunkedArray]]:
        """One column as it is written, with the number of each block's first row."""
        row = self.first_row
        for table, columns in self._tables():
            name = columns.roles.get(role)
            for block in table.blocks([name or columns.text[0]]):
                yield row, block.cells[name] if name else _blank(block.cells.num_rows)
                row += block.cells.num_rows

    def date_witnesses(self) -> list[Witness]:
        return [witness for row, cells in self.column_blocks("date") for witness in witnesses(cells, row)]

    def _batch(self, block: Block, row: int, columns: Columns, where: dict[str, str], kept: dict[str, str]) -> pa.Table:
        cells, rows = block.cells, np.arange(row, row + block.cells.num_rows, dtype=np.int64)
        picked = np.ones(len(rows), bool)
        for asked, name in where.items():
            picked &= has_value(cells[name], self.selection.where[asked], name == columns.roles.get("rating"))
        text = cleaning.joined_text([cells[name] for name in columns.text], row)
        batch = {"row": arrow(rows), "text": text.pop("text")}
        for role in ROLES:
            if role in self.columns.roles:
                written = cells[columns.roles[role]] if role in columns.roles else _blank(len(rows))
                batch |= self._typed(role, written, rows, picked)
        if self.selection.uses_dates:
            picked &= self.selection.in_period(batch["date"])
        for at, fault in block.faults.items():
            self.problems.add(fault.value, [row + at])
            self.problems.lost += bool(fault.loses_row and picked[at])
        table = pa.table(batch | text | {key: cells[name] for key, name in kept.items() if key not in batch})
        return table if picked.all() else table.filter(arrow(picked))

    def _typed(
        self, role: str, written: pa.ChunkedArray, rows: NDArray[np.int64], picked: NDArray[np.bool_]
    ) -> dict[str, pa.Array]:
        if role == "rating":
            values, unreadable = cleaning.ratings(written, self._rating_scale)
            self.problems.add("Left blank, being no rating such as 4 or 4/5", rows[unreadable & picked].tolist())
        elif role == "date" and self.date_column.is_as_written:
            return {"written_date": or_null(written)}
        elif role == "date":
            values, unreadable = self.date_column.read(written, self.date_witnesses)
            if self.uses_dates:
                self.problems.add("Left blank, being no date (see --date-format)", rows[unreadable & picked].tolist())
        else:
            values = self.providers.unified(written) if role == "provider" else or_null(written)
        return {role: values}

    def _first_with_rows(self) -> RawTable:
        for at, item in enumerate(self.inputs):
            table = item.open()
            if table.has_rows or (table.sample and not self.paths):
                self.opened[at] = table
                return table
        raise OnsiError(f"{table.name} has no rows of data; check that the export worked.")

    def _find_columns(self, table: RawTable) -> Columns:
        reserved = [column_named(table, name, "this command") for name in self.extra]
        columns = find_columns(table, self.options, reserved)
        if self.paths or len(table.sample) > 1:
            notes = f" ({', '.join(table.notes)})" if table.notes else ""
            log.info("%s%s: %s.", table.name, notes, columns)
        if self.uses_dates and "date" in columns.doubts:
            raise OnsiError(columns.doubt("date"))
        if self.selection.uses_dates and "date" not in columns.roles:
            raise OnsiError(f"--since and --until need dates, and {table.name} shows none; name them with --date.")
        for role in columns.doubts:
            log.info("%s", columns.doubt(role))
        return columns

    def _tables(self) -> Iterator[tuple[RawTable, Columns]]:
        """A file with other headers than the first has its columns found afresh."""
        for at, item in enumerate(self.inputs):
            table = self.opened.get(at) or item.open()
            if {*self.columns.text, *self.columns.roles.values()} <= set(table.sample):
                yield table, self.columns
            elif table.has_rows:
                yield table, self._find_columns(table)

    def _where_column(self, table: RawTable, columns: Columns, name: str) -> str:
        is_role = name.lower() in columns.roles and folded(name) not in map(folded, table.sample)
        return columns.roles[name.lower()] if is_role or name in columns.roles else column_named(table, name, "--where")

    def _original(self, table: RawTable, name: str) -> str:
        if set(table.sample) != set(self.headers):
            raise OnsiError(f"{table.name} has other columns than the first file; give --wide one file at a time.")
        return name
