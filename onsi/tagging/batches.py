"""Tag a stream of reviews a batch at a time, on every core, in bounded memory."""

import os
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import pyarrow as pa

from onsi.core.arrays import Flags, Ints, arrow, mapped, numbers, string, strings, whole
from onsi.core.wording import beside
from onsi.ontology.model import COMPLAINT, OPINIONS, REQUEST
from onsi.reviews.reading import KEPT
from onsi.reviews.repeats import REPEATED
from onsi.tagging.answers import Read
from onsi.tagging.matcher import Matcher
from onsi.tagging.matches import Matches
from onsi.tagging.reader.questions import OPEN, Asked, question_lean
from onsi.tagging.reader.reading import clause_opinions
from onsi.tagging.summary import Summary
from onsi.text.clauses import split_clauses
from onsi.text.language import Status, statuses
from onsi.text.tokens import Tokens, tokenize

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
U = TypeVar("U")

# The columns that go from a review to its mentions, before those that `keep` names.
CARRIED = ("id", "provider", "date", "written_date", "rating", "question")
# All that a mention can have of its own, so that a kept column's name does not depend on the run.
OWN = ("row", "feature", "score", "sentiment", "start", "end", "quote", "terms", "opinion", "point", "source")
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
        carried = self.batch.select(["row", *self.carried]).take(arrow(self.owner))
        roles = [name for name in self.carried if name in CARRIED]
        names = ["row", *self.found.column_names, *roles, *beside([*OWN, *CARRIED], self.kept, "kept")]
        return pa.table([carried["row"], *self.found.columns, *carried.columns[1:]], names)

    def reviews(self) -> pa.Table:
        """Every row without its text."""
        names = strings([status.name.lower() for status in Status]).take(arrow(self.status))
        return self.batch.select(["row", *self.carried]).add_column(1, "status", names)

    @property
    def carried(self) -> list[str]:
        """The columns of `batch` that go with each mention."""
        return [name for name in CARRIED if name in self.batch.column_names] + [KEPT + name for name in self.kept]

    @property
    def kept(self) -> list[str]:
        """The headers of the columns that `keep` named. `batch` has each as KEPT + header."""
        return [name.removeprefix(KEPT) for name in self.batch.column_names if name.startswith(KEPT)]


def match_batch(matcher: Matcher, batch: pa.Table, prompts: Sequence[str]) -> tuple[Tokens, Matches]:
    """The tokens with each text column as a text of its own, and the matches in the whole rows."""
    answers, tokens = _tokens(batch, prompts)
    return answers, matcher.match(tokens, Asked(answers.text_bounds, _leans(batch, prompts)))


def _tokens(batch: pa.Table, prompts: Sequence[str]) -> tuple[Tokens, Tokens]:
    has_parts = "part_starts" in batch.column_names
    starts = numbers(whole(batch["part_starts"]).flatten()).reshape(-1, len(prompts)) if has_parts else None
    answers = tokenize(batch["text"], starts)
    return answers, answers.joined(len(prompts)) if has_parts else answers


def tag_batch(
    matcher: Matcher, batch: pa.Table, prompts: Sequence[str], quotes: bool = True, read: Read | None = None
) -> TaggedBatch:
    answers, matches = match_batch(matcher, batch, prompts)
    tokens = matches.clauses.tokens
    status = statuses(tokens)
    if REPEATED in batch.column_names:
        status[numbers(batch[REPEATED]) > 0] = Status.REPEATED
    is_ok = status == Status.OK
    found, bands, answered = matcher.answers.applied(matches, batch["text"], is_ok, quotes, read)
    owner = numbers(found["text_index"])
    found = found.drop_columns("text_index")
    if "part_starts" in batch.column_names and "question" not in batch.column_names:
        found = found.append_column("question", _own_questions(answers, tokens, owner, found["start"], prompts))
    if not (kept := is_ok[owner]).all():
        found, owner = found.filter(arrow(kept)), owner[kept]
    summary = Summary.of(status, owner, matches.unknown_words(is_ok))
    summary.bands, summary.answered = bands, answered
    summary.uncovered = _uncovered(batch, prompts, is_ok & (np.bincount(owner, minlength=len(is_ok)) == 0))
    return TaggedBatch(batch, status, found, owner, summary)


def _uncovered(batch: pa.Table, prompts: Sequence[str], is_untagged: Flags) -> Counter[str]:
    """How many of the untagged reviews complain, and how many ask for something."""
    untagged = batch.filter(arrow(is_untagged))
    if not len(untagged):
        return Counter()
    answers, tokens = _tokens(untagged, prompts)
    asked = Asked(answers.text_bounds, _leans(untagged, prompts))
    clauses = split_clauses(tokens, asked.bounds)
    said = clause_opinions(clauses, asked).argmax(axis=1)
    return Counter({side: len(np.unique(clauses.texts[said == OPINIONS.index(side)])) for side in (COMPLAINT, REQUEST)})


def _leans(batch: pa.Table, prompts: Sequence[str]) -> Ints:
    """For each text of each row, what the row's question asks for, or else the column's header."""
    leans = np.tile(list(map(question_lean, prompts)) or [OPEN], (batch.num_rows, 1))
    if "question" in batch.column_names:
        asked = mapped(batch["question"].fill_null(string("")), question_lean, np.int8)[:, None]
        leans = np.where(asked != OPEN, asked, leans)
    return leans.ravel()


def _own_questions(answers: Tokens, rows: Tokens, owner: Ints, starts: pa.Array, prompts: Sequence[str]) -> pa.Array:
    """The header of the column that each mention starts in."""
    part_starts = answers.byte_bounds[:-1].reshape(-1, len(prompts))[owner]
    passed = rows.characters(owner[:, None], part_starts) <= numbers(starts)[:, None]
    return strings(prompts).take(arrow(passed.sum(axis=1) - 1))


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
