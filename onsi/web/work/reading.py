"""Tag some reviews as `tag` does, without asking the reader again what it has said before."""

from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa

from onsi.core.arrays import Floats, Ints, numbers, stretches
from onsi.ontology.model import COMPLAINT, OPINIONS, REQUEST
from onsi.reviews.repeats import mixed
from onsi.tagging.batches import TaggedBatch, match_batch
from onsi.tagging.matcher import Matcher
from onsi.tagging.reader.questions import Asked
from onsi.tagging.reader.reading import clause_opinions
from onsi.tagging.reader.sentiment import OpinionReader, Subjects, Verdicts
from onsi.tagging.summary import Summary
from onsi.text.clauses import Clauses
from onsi.text.language import Status
from onsi.web.work.collection import MOST_REVIEWS

# With no term to go by, only a clause that clearly complains is worth a reader's time.
CLEAR_COMPLAINT = 0.8
_PLACE_BITS = MOST_REVIEWS.bit_length()


@dataclass
class Memory:
    """For each mention's key, in order, a row with the fields of its verdict. The first row is no mention's."""

    keys: Ints = field(default_factory=lambda: np.array([-1]))
    verdicts: Floats = field(default_factory=lambda: np.zeros((1, 3)))

    def joined(self, others: list["Memory"]) -> "Memory":
        parts = [self, *(other for other in others if len(other.keys))]
        keys = np.concatenate([part.keys for part in parts])
        order = np.argsort(keys, kind="stable")
        return Memory(keys[order], np.concatenate([part.verdicts for part in parts])[order]) if parts[1:] else self


class _Remembering(OpinionReader):
    """A verdict depends only on the review, the opinion terms, and where a mention's terms stand with what weight."""

    def __init__(self, reader: OpinionReader, places: Ints, memory: Memory) -> None:
        self._reader, self._places, self._memory = reader, places, memory

    def verdicts(self, clauses: Clauses, subjects: Subjects, asked: Asked) -> Verdicts:
        keys = self._keys(clauses, subjects)
        at = np.searchsorted(self._memory.keys, keys, "right") - 1
        rows, is_new = self._memory.verdicts[at], self._memory.keys[at] != keys
        if is_new.any():
            sizes = np.diff(subjects.bounds)[is_new]
            terms = stretches(subjects.bounds[:-1][is_new], sizes)
            unread = Subjects(subjects.positions[terms], subjects.weights[terms], np.append(0, sizes.cumsum()))
            rows[is_new] = np.column_stack(list(vars(self._reader.verdicts(clauses, unread, asked)).values()))
        self.asked, self.new = asked, Memory(keys[is_new], rows[is_new])
        return Verdicts(rows[:, 0].astype(int), rows[:, 1].copy(), rows[:, 2].copy())

    def _keys(self, clauses: Clauses, subjects: Subjects) -> Ints:
        """The review's place, and then a hash of the mention's terms."""
        texts, starts = clauses.texts[clauses.clause_of[subjects.positions]], subjects.bounds[:-1]
        offsets = (subjects.positions - clauses.tokens.text_bounds[texts]).astype(np.uint64)
        hashes = np.add.reduceat(mixed(subjects.weights.view(np.uint64), offsets, offsets, offsets), starts)
        places = self._places[texts[starts]].astype(np.int64)
        return np.asarray(places << 63 - _PLACE_BITS | (hashes >> np.uint64(_PLACE_BITS + 1)).astype(np.int64))


class Reading:
    """The readable reviews at `places`, with the matches behind their tags."""

    def __init__(self, matcher: Matcher, batch: pa.Table, prompts: list[str], places: Ints, memory: Memory) -> None:
        matcher = copy(matcher)
        matcher.reader = self.reader = _Remembering(matcher.reader, places, memory)
        _, self.matches = match_batch(matcher, batch, prompts)
        found, *_ = matcher.answers.applied(self.matches, batch["text"], np.ones(len(places), bool), quotes=False)
        self.tagged = TaggedBatch(
            batch, np.full(len(places), Status.OK), found, numbers(found["text_index"]), Summary()
        )

    @cached_property
    def clauses(self) -> Ints:
        """A row for each clause: its text, and its first and last character as a mention gives them."""
        clauses, tokens = self.matches.clauses, self.matches.clauses.tokens
        first, last = clauses.quoted(np.arange(len(clauses)))
        edges = (tokens.characters(clauses.texts, at) for at in (tokens.starts[first], tokens.ends[last]))
        return np.column_stack([clauses.texts, *edges]).astype(np.int64)

    def complaints(self) -> Ints:
        """The rows of `clauses` that complain or ask for something."""
        sides = [OPINIONS.index(COMPLAINT), OPINIONS.index(REQUEST)]
        clauses = self.matches.clauses
        is_clear = clause_opinions(clauses, self.reader.asked)[:, sides].sum(axis=1) >= CLEAR_COMPLAINT
        has_word = np.bincount(clauses.clause_of[clauses.tokens.is_word], minlength=len(clauses)) > 0
        return np.asarray(self.clauses[is_clear & has_word])
