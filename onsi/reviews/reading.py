"""The one reader behind every command: any source in, batches of reviews out."""

import copy
import logging
import pickle
import weakref
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Unpack

import pyarrow as pa

from onsi.core.arrays import strings
from onsi.core.errors import OnsiError
from onsi.output.writing import unescaped
from onsi.reviews.cleaning import Cleaner, Plan, Survey
from onsi.reviews.detection.columns import Columns, column_named, find_columns
from onsi.reviews.detection.date_column import DateColumn
from onsi.reviews.detection.values import folded
from onsi.reviews.formats.streams import File
from onsi.reviews.options import ReadOptions, Source, one_or_more
from onsi.reviews.problems import Problems
from onsi.reviews.raw import BATCH_BYTES, Block, RawTable
from onsi.reviews.selection import Selection
from onsi.reviews.sources import Input, inputs_of

log = logging.getLogger(__name__)
ORIGINAL, KEPT = "original:", "kept:"


def open_reviews(
    source: Source, *, dates: bool = False, extra: Sequence[str] = (), **options: Unpack[ReadOptions]
) -> "Reviews":
    """Find the columns and say which were chosen. With `dates`, dates that cannot be settled are an error."""
    reviews = Reviews(inputs_of(source, options), options, dates, extra)
    reviews.settle()
    return reviews


def read_table(source: Source) -> pa.Table:
    """Any table with all its columns as text, as it was before `write_table` made it safe for a spreadsheet."""
    tables = []
    for item in inputs_of(source, {}):
        raw = item.open()
        blocks, start = [_no_rows(list(raw.sample))], 1
        for cells, faults in raw.blocks(list(raw.sample)):
            if lost := [at for at, fault in faults.items() if fault.loses_row]:
                raise OnsiError(f"Row {start + lost[0]} of {raw.name} is malformed; correct or remove it.")
            blocks.append(cells)
            start += cells.num_rows
        table = pa.concat_tables(blocks)
        is_escaped = isinstance(item.content, File) and item.content.suffix in (".csv", ".tsv")
        tables.append(unescaped(table) if is_escaped else table)
    return pa.concat_tables(tables, promote_options="default")


def _no_rows(names: Sequence[str]) -> pa.Table:
    return pa.table({name: strings([]) for name in names})


class _Spool:
    """Parsed blocks, kept for the second pass: in memory if they are few, or else in a file that has no name."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(10 * BATCH_BYTES)  # noqa: SIM115 (closed with this object)
        self._starts: list[int] = []
        weakref.finalize(self, self._file.close)

    def add(self, plan: Plan, block: Block) -> None:
        self._starts.append(self._file.tell())
        try:
            pickle.dump((plan, block), self._file)
        except OSError as error:
            raise OnsiError(f"Cannot write a temporary file ({error.strerror}); free space, or set TMPDIR.") from error

    def __iter__(self) -> Iterator[tuple[Plan, Block]]:
        for start in self._starts:
            self._file.seek(start)
            yield pickle.load(self._file)


class Reviews:
    """One record per input row that the filters pick.

    The columns are `row` and `text`; `id`, `provider`, `date`, `rating` and `question` where the input has them; and
    the `extra` ones. Dates that cannot be settled are passed on untouched, as `written_date` in place of `date`.
    A copy of an earlier row has no text, and 1 in the column REPEATED.
    """

    def __init__(
        self, inputs: list[Input], options: ReadOptions, dates: bool = False, extra: Sequence[str] = ()
    ) -> None:
        if unknown := sorted(set(options) - set(ReadOptions.__annotations__)):
            raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
        if (repeats := options.get("repeats", "once")) not in ("once", "keep"):
            raise OnsiError(f"There is no --repeats {repeats!r}; give once or keep.")
        self._inputs, self._options, self._extra = inputs, options, extra
        self.selection = Selection.of(options)
        self._uses_dates = dates or self.selection.uses_dates
        self._first_row = 1
        self._opened: dict[int, RawTable] = {}
        lead = self._first_with_rows()
        self._headers = list(lead.sample)
        self.columns = self._find_columns(lead)
        self.kept = {name: column_named(lead, name, "--keep or --by") for name in one_or_more(options.get("keep"))}
        self.date_column = DateColumn(options.get("date_format"), self._uses_dates)
        self._cleaner = Cleaner(self.columns, self.date_column, self.selection, repeats == "keep")
        self._spool: _Spool | None = None
        self.problems = Problems()

    @property
    def paths(self) -> list[Path]:
        """The files that no output may replace."""
        files = [item.content for item in self._inputs if isinstance(item.content, File)]
        return [file.copy_of or file.path for file in files]

    @property
    def name(self) -> str:
        first = self._inputs[0].content
        if not isinstance(first, File) or first.copy_of:
            return "reviews"
        return Path(first.path.stem if first.path.suffix.lower() == ".gz" else first.path).stem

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
        self.problems.report()
        self.selection.check_picked(picked)

    def read(self, originals: bool = False) -> Iterator[pa.Table]:
        """The batches, with their problems gathered but not reported."""
        row = self._first_row
        for plan, block in self._spool if self._spool and not originals else self._blocks(originals):
            yield from self._cleaner.clean(block, row, plan, self.problems)
            row += block.cells.num_rows
        if row == self._first_row:
            kept = [*self._extra, *(KEPT + name for name in self.kept.values())]
            kept += [ORIGINAL + name for name in self._headers if originals]
            plan = Plan("", self.columns, {}, dict.fromkeys(kept, self.prompts[0]))
            yield from self._cleaner.clean(Block(_no_rows(plan.names), {}), row, plan, self.problems)

    def part(self, contents: Sequence[object], first_row: int) -> "Reviews":
        """A reader of other files or frames that shares this one's decisions, and can be sent to a worker."""
        part = copy.copy(self)
        part._inputs = [Input(content, self._options.get("sheet")) for content in contents]
        part._first_row, part._opened, part._spool, part.problems = first_row, {}, None, Problems()
        return part

    def settle(self) -> None:
        """A first pass, since the last row may decide how the first is read."""
        spool = _Spool() if any(table.is_parsed for table in self._opened.values()) else None
        surveys: dict[str, Survey] = {}
        for plan, block in self._blocks():
            self._cleaner.note(surveys.setdefault(plan.file, Survey()), block, plan)
            if spool:
                spool.add(plan, block)
        self._spool = spool
        self.agree(list(surveys.values()), list(accumulate((each.rows for each in surveys.values()), initial=1))[:-1])

    def survey(self) -> Survey:
        """The first pass over one partition."""
        found = Survey()
        for plan, block in self._blocks():
            self._cleaner.note(found, block, plan)
        return found

    def agree(self, surveys: Sequence[Survey], first_rows: Sequence[int]) -> None:
        """Settle the providers' spellings, the dates, the ratings and the repeats for all the partitions."""
        self._cleaner.settle(surveys, first_rows)

    def _first_with_rows(self) -> RawTable:
        for at, item in enumerate(self._inputs):
            table = item.open()
            if table.has_rows or (table.sample and not self.paths):
                self._opened[at] = table
                return table
        raise OnsiError(f"{table.name} has no rows of data; check that the export worked.")

    def _find_columns(self, table: RawTable) -> Columns:
        columns = find_columns(table, self._options, [column_named(table, name) for name in self._extra])
        if self.paths or len(table.sample) > 1:
            log.info("%s%s: %s.", table.name, f" ({', '.join(table.notes)})" if table.notes else "", columns)
        if self._uses_dates and "date" in columns.doubts:
            raise OnsiError(columns.doubt("date"))
        if self.selection.uses_dates and "date" not in columns.roles:
            raise OnsiError(f"--since and --until need dates, and {table.name} shows none; name them with --date.")
        for role in columns.doubts:
            log.info("%s", columns.doubt(role))
        return columns

    def _blocks(self, originals: bool = False) -> Iterator[tuple[Plan, Block]]:
        """A file with other headers than the first has its columns found afresh."""
        for at, item in enumerate(self._inputs):
            table = self._opened.get(at) or item.open()
            if table.has_rows:
                is_alike = {*self.columns.text, *self.columns.roles.values()} <= set(table.sample)
                plan = self._plan(table, self.columns if is_alike else self._find_columns(table), originals)
                yield from ((plan, block) for block in table.blocks(plan.names))

    def _plan(self, table: RawTable, columns: Columns, originals: bool) -> Plan:
        if originals and set(table.sample) != set(self._headers):
            raise OnsiError(f"{table.name} has other columns than the first file; give --wide one file at a time.")
        # A role such as "provider" will do for a column, unless a column has that name.
        roles = {role: name for role, name in columns.roles.items() if role not in map(folded, table.sample)}
        where = {name: roles.get(folded(name)) or column_named(table, name, "--where") for name in self.selection.where}
        kept = {name: column_named(table, name) for name in self._extra}
        kept |= {KEPT + name: column_named(table, name) for name in self.kept.values()}
        return Plan(table.name, columns, where, kept | {ORIGINAL + name: name for name in self._headers if originals})
