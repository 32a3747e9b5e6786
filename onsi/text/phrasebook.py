"""Find the words and phrases of a list in tokens, longest first."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, repeat

import numpy as np

from onsi.core.arrays import Flags, Ints, stretches
from onsi.text.clauses import Clauses
from onsi.text.english.lemmas import OWN_FORM_ENDINGS, lemma, term_form
from onsi.text.tokens import tokenize

Key = tuple[str, ...]


@dataclass
class Found:
    """Entry `entries[i]` covers `lengths[i]` tokens from `positions[i]`. In order, without overlaps."""

    positions: Ints
    lengths: Ints
    entries: Ints

    def __getitem__(self, which: Flags | Ints) -> "Found":
        return Found(self.positions[which], self.lengths[which], self.entries[which])

    def covered(self) -> Ints:
        """The position of every token of every entry."""
        return stretches(self.positions, self.lengths)


def keys_of(labels: Sequence[str]) -> list[Key]:
    """What each label matches. Labels with one key ("Nurse", "nurses") are one term."""
    tokens = tokenize(labels)
    words = [tokens.words[index] for index in tokens.ids.tolist()]
    return [
        (term_form(words[start]),) if end - start == 1 else tuple(map(lemma, words[start:end]))
        for start, end in pairwise(tokens.text_bounds.tolist())
    ]


def lemma_keys_of(labels: Sequence[str]) -> list[Key]:
    """Keys in which "wait", "waited" and "waiting" are one too."""
    return [tuple(map(lemma, key)) for key in keys_of(labels)]


class Phrasebook:
    """A word matches an entry of its own form ("parking") if there is one, and otherwise that of its lemma."""

    def __init__(self, labels: Sequence[str]) -> None:
        numbers: dict[Key, int] = {}
        self.entry_of_label = np.array([numbers.setdefault(key, len(numbers)) for key in keys_of(labels)], np.int32)
        self.size = len(numbers)
        singles = {key[0]: entry for key, entry in numbers.items() if len(key) == 1}
        phrases = {key: entry for key, entry in numbers.items() if len(key) > 1}
        codes = {word: code for code, word in enumerate(sorted({word for key in phrases for word in key}), 1)}
        self._by_lemma, self._codes = singles, codes
        self._by_own_form = {word: entry for word, entry in singles.items() if word.endswith(OWN_FORM_ENDINGS)}
        self._width = len(codes) + 1
        self._build_trie({tuple(codes[word] for word in key): entry for key, entry in phrases.items()})

    def _build_trie(self, phrases: dict[tuple[int, ...], int]) -> None:
        """A first word's code is its own node. A step from a node is the number `node * width + next code`."""
        steps: dict[int, int] = {}
        ends = {}
        self._can_begin, self._can_follow = np.zeros((2, self._width), bool)
        for codes, entry in phrases.items():
            node = codes[0]
            self._can_begin[node] = self._can_follow[codes[1]] = True
            for code in codes[1:]:
                node = steps.setdefault(node * self._width + code, self._width + len(steps))
            ends[node] = entry
        self._steps, self._targets = np.array(sorted(steps.items()), np.int64).reshape(-1, 2).T.copy()
        self._entry_at = np.full(self._width + len(steps), -1, np.int32)
        self._entry_at[list(ends)] = list(ends.values())

    def find(self, clauses: Clauses) -> Found:
        tokens = clauses.tokens
        by_lemma = map(self._by_lemma.get, tokens.forms(lemma), repeat(-1))
        entries = np.fromiter(map(self._by_own_form.get, tokens.words, by_lemma), np.int32).take(tokens.ids)
        lengths = np.ones(len(entries), np.int16)
        taken = np.zeros(len(entries), bool)
        for length, starts, phrases in reversed(self._phrases(clauses)):
            covered = starts[:, None] + np.arange(length)
            free = np.flatnonzero(~taken[covered].any(axis=1))
            free = free[_leftmost(starts[free], length)]
            taken[covered[free]], entries[covered[free]] = True, -1
            entries[starts[free]], lengths[starts[free]] = phrases[free], length
        positions = np.flatnonzero(entries >= 0)
        return Found(positions, lengths[positions], entries[positions])

    def _phrases(self, clauses: Clauses) -> list[tuple[int, Ints, Ints]]:
        """For each length, where phrases of that length start, and their entries."""
        if not len(self._steps):
            return []
        by_word = np.fromiter(map(self._codes.get, clauses.tokens.forms(lemma), repeat(0)), np.int32)
        codes = np.append(by_word.take(clauses.tokens.ids), np.int32(0))
        following = codes.copy()
        following[clauses.bounds] = 0
        starts = np.flatnonzero(self._can_begin.take(codes[:-1]) & self._can_follow.take(following[1:]))
        nodes, levels, length = codes[starts].astype(np.int64), [], 1
        while len(starts):
            wanted = nodes * self._width + following[starts + length]
            at = np.minimum(np.searchsorted(self._steps, wanted), len(self._steps) - 1)
            alive = self._steps[at] == wanted
            starts, nodes, length = starts[alive], self._targets[at[alive]], length + 1
            complete = self._entry_at[nodes] >= 0
            levels.append((length, starts[complete], self._entry_at[nodes[complete]]))
        return levels


def _leftmost(starts: Ints, length: int) -> Flags:
    """Of overlapping phrases of one length, keep those that reading from the left would."""
    keep = np.ones(len(starts), bool)
    last_kept = 0
    for index in (np.flatnonzero(np.diff(starts) < length) + 1).tolist():
        if keep[index - 1]:
            last_kept = index - 1
        keep[index] = starts[index] - starts[last_kept] >= length
    return keep
