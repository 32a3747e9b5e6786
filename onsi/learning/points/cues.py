"""Cues as tables of terms, and the clauses that hold them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from onsi.cfslda.corpus import term_counts
from onsi.cfslda.space import Space
from onsi.cfslda.vocabulary import incidence
from onsi.core.arrays import owners
from onsi.learning.catalogue.source import Words
from onsi.learning.points.drafts import Draft
from onsi.text.clauses import Clauses
from onsi.text.english.lemmas import lemma
from onsi.text.phrasebook import Key, keys_of


class Roles(NamedTuple):
    """Terms by drafts: how far a term is a cue alone, the topic of a pair, or what is said of the topic."""

    alone: sparse.csr_array
    topic: sparse.csr_array
    predicate: sparse.csr_array

    @property
    def total(self) -> sparse.csr_array:
        return self.alone + self.topic + self.predicate

    def held_by(self, present: sparse.csr_array) -> sparse.csr_array:
        """Clauses by drafts, from clauses by terms: 1 where the clause holds a cue."""
        alone, topic, predicate = (present @ role for role in self)
        return ((alone + topic * predicate) > 0).astype(np.float32)


def words_by_role(draft: Draft) -> tuple[Words, Words, Words]:
    """In the order of `Roles`."""
    pairs = [cue for cue in draft.cues if len(cue) > 1]
    alone = tuple(word for cue in draft.cues if len(cue) == 1 for word in cue[0])
    return alone, tuple(word for cue in pairs for word in cue[0]), tuple(w for cue in pairs for s in cue[1:] for w in s)


class CueTerms:
    """`labels` are the space's terms, and then the other words of some drafts' cues."""

    def __init__(self, space: Space, drafts: Iterable[Draft]) -> None:
        drafts = list(drafts)
        cues = sorted({word for draft in drafts for words in words_by_role(draft) for word in words})
        words = [*cues, *{word for draft in drafts for word in draft.subject}]
        self._keys = dict(zip(words, keys_of(words), strict=True))
        added = {key: word for word in cues if (key := self._keys[word]) and key not in space.index_by_key}
        self.labels, self.keys = [*space.terms, *added.values()], [*space.keys, *added]
        # The cue "wait" also stands for "waited" and "waiting", which are terms of their own.
        self._forms: dict[Key, list[int]] = defaultdict(list)
        for number, key in enumerate(self.keys):
            for form in {key, tuple(map(lemma, key))}:
                self._forms[form].append(number)

    def present(self, clauses: Clauses) -> sparse.csr_array:
        """Clauses by terms, as 0 or 1."""
        return (term_counts(clauses, self.labels) > 0).astype(np.float32)

    def marked(self, lists: Sequence[Words]) -> sparse.csr_array:
        """Terms by lists, as 0 or 1."""
        numbers = [{number for word in words for number in self._forms.get(self._keys[word], ())} for words in lists]
        return self._table(numbers)

    def roles(self, drafts: Sequence[Draft]) -> Roles:
        words = list(map(words_by_role, drafts))
        return Roles(*(self.marked([own[role] for own in words]) for role in range(len(Roles._fields))))

    @cached_property
    def words_of_phrases(self) -> sparse.csr_array:
        """Terms by terms: 1 where the second is a word of the first."""
        words = {key[0]: number for number, key in enumerate(self.keys) if len(key) == 1}
        return self._table([{words[word] for word in key if len(key) > 1 and word in words} for key in self.keys]).T

    def _table(self, columns: Sequence[set[int]]) -> sparse.csr_array:
        rows, bounds = np.fromiter(chain.from_iterable(columns), np.int64), np.cumsum([0, *map(len, columns)])
        return incidence(rows, owners(bounds), (len(self.labels), len(columns)))
