"""Tag a stream of reviews a batch at a time, on every core, in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import pyarrow as pa

from onsi.core.arrays import arrow, mapped, numbers, string, strings, whole
from onsi.tagging.matcher import Matcher
from onsi.tagging.summary import Summary
from onsi.text.english.questions import question_lean
from onsi.text.language import Status, statuses
from onsi.text.tokens import Ints, Tokens, tokenize

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
U = TypeVar("U")

_CARRIED = ("id", "provider", "date", "written_date", "rating", "question")
# Python's lock leaves little to gain from more, and each one holds a batch's arrays.
_MOST_THREADS = 3


@dataclass
class TaggedBatch:
    """`owner[m]` is the place in `batch` of mention `m`'s review."""

    batch: pa.Table
    status: Ints
    found: pa.Table
    owner: Ints
    summary: Summary

    def mentions(self) -> pa.Table:
        """The columns of `tag`."""
        carried = self.batch.select(["row", *self._carried()]).take(arrow(self.owner))
        names = ["row", *self.found.column_names, *carried.column_names[1:]]
        return pa.table([carried["row"], *self.found.columns, *carried.columns[1:]], names)

    def reviews(self) -> pa.Table:
        """Every row without its text."""
        names = strings([status.name.lower() for status in Status]).take(arrow(self.status))
        return self.batch.select(["row", *self._carried()]).add_column(1, "status", names)

    def _carried(self) -> list[str]:
        return [name for name in _CARRIED if name in self.batch.column_names]


def tag_batch(matcher: Matcher, batch: pa.Table, prompts: Sequence[str], quotes: bool = True) -> TaggedBatch:
    tokens = tokenize(batch["text"])
    status = statuses(tokens)
    is_ok = status == Status.OK
    matches = matcher.match(tokens, _asks(batch, tokens, prompts))
    found, bands, answered = matcher.answers.applied(matches, batch["text"], is_ok, quotes)
    owner = numbers(found["text_index"])
    found = found.drop_columns("text_index")
    if not (kept := is_ok[owner]).all():
        found, owner = found.filter(arrow(kept)), owner[kept]
    summary = Summary.of(status, owner, matches.unknown_words(is_ok))
    summary.bands, summary.answered = bands, answered
    return TaggedBatch(batch, status, found, owner, summary)


def _asks(batch: pa.Table, tokens: Tokens, prompts: Sequence[str]) -> Ints | None:
    """For each token, the lean of its row's question, or else of its column's header."""
    leans = np.tile(np.array([question_lean(prompt) for prompt in prompts], np.int8), (batch.num_rows, 1))
    if "question" in batch.column_names:
        asked = mapped(batch["question"].fill_null(string("")), question_lean, np.int8)[:, None]
        leans = np.where(asked != 0, asked, leans)
    if not leans.any():
        return None
    starts = tokens.byte_bounds[:-1, None]
    if "part_starts" in batch.column_names:
        starts = starts + numbers(whole(batch["part_starts"]).flatten()).reshape(leans.shape)
    sizes = np.diff(np.searchsorted(tokens.starts, starts.ravel()), append=len(tokens.starts))
    # The line break that stands for an unanswered question says nothing.
    return np.where(tokens.data[tokens.starts] == ord("\n"), 0, np.repeat(leans.ravel(), sizes))


def with_written_dates(table: pa.Table) -> pa.Table:
    """`tag` passes on dates that cannot be settled just as they are written."""
    return table.rename_columns(["date" if name == "written_date" else name for name in table.column_names])


def as_frame(table: pa.Table) -> "pd.DataFrame":
    frame: pd.DataFrame = table.to_pandas(date_as_object=False)
    return frame


def in_parallel(function: Callable[[T], U], items: Iterable[T]) -> Iterator[U]:
    """`map` on threads, in order, reading only a little ahead. numpy and Arrow release Python's lock."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    threads = min(cores, _MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[U]] = deque()
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > threads + 1:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
