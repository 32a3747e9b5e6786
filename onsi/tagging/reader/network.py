"""The reader's network: convolutions over the tokens, then a verdict on each position that is asked about.

All of its arithmetic is on integers, so a text gets the same numbers alone as in any batch.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from onsi.core.arrays import Floats, Ints, owners, stretches
from onsi.core.memo import Memo
from onsi.text.clauses import MAX_LENGTH, Clauses
from onsi.text.english.lemmas import lemma
from onsi.text.runtime import open_session
from onsi.text.tokens import Tokens

WEIGHTS = Path(__file__).parent / "weights"
WORDS_FILE, CONTEXT_FILE, VERDICT_FILE = "words.txt", "context.onnx", "verdict.onnx"
# The first two words of the vocabulary.
GAP, UNKNOWN = 0, 1
# In tokens: how far the convolutions see to each side, and how much is read before and after a clause.
REACH, SURROUNDINGS = 7, 16
# No token this far from one of a clause's own bears on that clause.
INFLUENCE = MAX_LENGTH + SURROUNDINGS + REACH
# A token stands under one of the four opinions that a question can ask for, or is part of a question itself.
LEANS, IN_QUESTION = 5, 4
# This many tokens' states fit in a core's cache.
_TOKENS_AT_ONCE = 8192
_DRAWN_OUT = re.compile(r"(.)\1{2,}")


@dataclass
class Passage:
    """Answers as one run of word numbers, with gaps that keep each out of the others' reach.

    Row `i` of `marks` has five places in it: where the surroundings begin, the clause's first token, the token that is
    asked about, the clause's last token, and where the surroundings end. `leans[i]` is what that token stands under.
    """

    words: NDArray[np.int32]
    marks: Ints
    leans: Ints

    @classmethod
    def of(cls, clauses: Clauses, words: Ints, answer_bounds: Ints, positions: Ints, leans: Ints) -> "Passage":
        """`words` has a number for each token. `positions` are in order."""
        answer = np.searchsorted(answer_bounds, positions, side="right") - 1
        clause = clauses.clause_of[positions]
        begin, end = answer_bounds[answer], answer_bounds[answer + 1] - 1
        first, last = np.maximum(clauses.bounds[clause], begin), np.minimum(clauses.bounds[clause + 1] - 1, end)
        before, after = np.maximum(first - SURROUNDINGS, begin), np.minimum(last + SURROUNDINGS, end)
        spaced = np.full(len(words) + REACH * len(answer_bounds), GAP, np.int32)
        spaced[np.arange(len(words)) + REACH * (owners(answer_bounds) + 1)] = words
        marks = np.column_stack([before, first, positions, last, after]) + REACH * (answer[:, None] + 1)
        # Only the words that bear on some mark are kept.
        ends = marks[:, -1] + REACH + 1
        starts = np.maximum(marks[:, 0] - REACH, np.append(0, ends)[:-1])
        left_out = ends - np.cumsum(ends - starts)
        return cls(spaced.take(stretches(starts, ends - starts)), marks - left_out[:, None], leans)

    def part(self, start: int, end: int) -> "Passage":
        """Some of the marks, with only the words that bear on them."""
        marks = self.marks[start:end]
        low, high = marks[0, 0] - REACH, marks[-1, -1] + REACH + 1
        return Passage(self.words[low:high], marks - low, self.leans[start:end])


def word_number(vocabulary: Mapping[str, int], word: str) -> int:
    """An unlisted word is read as its nearest listed form: "sooo" as "so", "4.5" as "4", "zips" as "zip"."""
    if word in vocabulary:
        return vocabulary[word]
    if word[0].isdigit():
        forms = [re.split("[.,]", word)[0], re.sub(r"\d", "0", word)]
    else:
        forms = [_DRAWN_OUT.sub(kept, word) for kept in (r"\1\1", r"\1")] if _DRAWN_OUT.search(word) else [lemma(word)]
    return next((vocabulary[form] for form in forms if form in vocabulary), UNKNOWN)


def pooled(states: NDArray[Any], marks: Ints) -> NDArray[Any]:
    """For each row of marks, the highest states between each mark and the next, and the state of the middle one."""
    # Level k holds the highest of each 2**k states in a row. Any stretch is two such runs, which may overlap.
    levels = np.empty((MAX_LENGTH.bit_length() - 1, *states.shape), states.dtype)
    levels[0] = states
    for level in range(1, len(levels)):
        step = 1 << level - 1
        np.maximum(levels[level - 1, :-step], levels[level - 1, step:], out=levels[level, :-step])
    firsts, lasts = marks[:, [0, 1, 2, 3, 2]], marks[:, [1, 2, 3, 4, 2]]
    level_of = np.log2(np.maximum(np.arange(MAX_LENGTH), 1)).astype(np.intp).take(lasts - firsts)
    rows, offsets = levels.reshape(-1, states.shape[1]), level_of * len(states)
    highest = rows.take(offsets + firsts, axis=0)
    return np.asarray(np.maximum(highest, rows.take(offsets + lasts + 1 - (1 << level_of), axis=0), out=highest))


def chances(outputs: Floats) -> Floats:
    """The probabilities of the four opinions, from the network's outputs."""
    odds = np.exp(outputs[:, :-1], dtype=float)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


class Network:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        # The vocabulary holds the line break, so spaces part it.
        words = (folder / WORDS_FILE).read_text(encoding="utf-8").split(" ")
        vocabulary = dict(zip(words, range(len(words)), strict=True))
        self._numbers = Memo(lambda word: word_number(vocabulary, word))
        self._context, self._verdict = open_session(folder / CONTEXT_FILE), open_session(folder / VERDICT_FILE)

    def words(self, tokens: Tokens) -> Ints:
        return tokens.lookup(self._numbers.__getitem__, np.int32)

    def run(self, passage: Passage) -> Floats:
        """For each row of marks, the logits of the four opinions, and then of the writer's being content."""
        cuts = np.flatnonzero(np.diff(passage.marks[:, 2] // _TOKENS_AT_ONCE, prepend=-1, append=-1))
        outputs = [self._run(passage.part(start, end)) for start, end in pairwise(cuts.tolist())]
        return np.concatenate([np.zeros((0, 5), np.float32), *outputs])

    def _run(self, passage: Passage) -> Floats:
        states = self._context.run(None, {"words": passage.words[None]})[0][0]
        features = pooled(states, passage.marks).reshape(1, len(passage.marks), -1)
        inputs = {"features": features, "leans": passage.leans.astype(np.int32)[None]}
        return np.asarray(self._verdict.run(None, inputs)[0][0])


@cache
def network() -> Network:
    return Network(WEIGHTS)
