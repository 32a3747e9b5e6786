"""Which texts are empty, say nothing, or are not English. Only positive evidence makes a text foreign."""

import re
from enum import IntEnum

import numpy as np

from onsi.text.foreign_words import FOREIGN_WORDS, PARTICLES
from onsi.text.lemmas import is_english
from onsi.text.stopwords import STOP_WORDS
from onsi.text.tokens import Flags, Ints, Memo, Tokens


class Status(IntEnum):
    OK = 0
    EMPTY = 1
    NON_ANSWER = 2
    NOT_ENGLISH = 3


# The kinds of token. DECLINING words refuse an answer, and PADDING only accompanies them.
_KINDS = 11
_BREAK, _SYMBOL, _DECLINING, _PADDING, _COMMON, _ENGLISH = range(6)
_UNKNOWN, _ACCENTED, _PARTICLE, _FOREIGN, _OTHER_SCRIPT = range(6, _KINDS)
_DECLINING_WORDS = frozenset(
    """
    n na nan nil no none nope not nothing null idk dunno don't dont can't cant cannot unsure blank skip skipped
    unknown above ditto x xx xxx yes nothin
    """.split()  # noqa: SIM905
)
_PADDING_WORDS = frozenset(
    """
    a add all answer answered any anything applicable as at available comes comment comments did didn't do else
    feedback for further given have i idea know left mind moment more now of other particular provided really response
    right same say see sure thank thanks that the there's think this time to you
    """.split()  # noqa: SIM905
)
# English uses these too, but other languages more.
_SHARED = frozenset(
    """
    a am an as die do he her i in is me no of on so to was will also man per come
    """.split()  # noqa: SIM905
)
_LATIN_END = 0x250
_MANY_WORDS = 8
# What is left of an apostrophe or an emoji that was once decoded wrongly.
_GARBLED = re.compile("[ãâð].?")


def statuses(tokens: Tokens) -> Ints:
    """A `Status` for each text."""
    kinds = tokens.lookup(_KIND.__getitem__, np.int32)
    counts = np.bincount(tokens.text_of * _KINDS + kinds, minlength=tokens.text_count * _KINDS).reshape(-1, _KINDS).T
    words = counts[_DECLINING:].sum(axis=0)
    status = np.full(tokens.text_count, Status.OK, np.int8)
    status[_is_foreign(counts, words)] = Status.NOT_ENGLISH
    declines = (counts[_DECLINING] > 0) & (counts[_DECLINING] + counts[_PADDING] == words)
    status[declines | (words == 0)] = Status.NON_ANSWER
    status[words + counts[_SYMBOL] == 0] = Status.EMPTY
    return status


def _is_foreign(counts: Ints, words: Ints) -> Flags:
    """Misspellings and names are unknown words too, so those count only beside a word that is surely foreign."""
    surely, hints = counts[_FOREIGN] + counts[_OTHER_SCRIPT], counts[_PARTICLE] + counts[_ACCENTED]
    grammar = counts[_DECLINING] + counts[_PADDING] + counts[_COMMON]
    strangers = counts[_UNKNOWN] + hints
    outweighed = surely + np.minimum(strangers, 3 * surely) / 2 > grammar + counts[_ENGLISH] / 2
    only_hints = (hints >= 3) & (hints > counts[_ENGLISH]) & (grammar == 0)
    hardly_english = (words >= _MANY_WORDS) & (grammar == 0) & (strangers >= 0.85 * words)
    return np.asarray(outweighed | only_hints | hardly_english)


def _kind(word: str) -> int:
    if not word[0].isalpha() or _GARBLED.fullmatch(word):
        return _BREAK if word == "\n" else _SYMBOL
    if word in FOREIGN_WORDS or word in PARTICLES:
        return _PARTICLE if word in PARTICLES else _FOREIGN
    if word in _DECLINING_WORDS or word in _PADDING_WORDS:
        return _DECLINING if word in _DECLINING_WORDS else _PADDING
    if word in STOP_WORDS and word not in _SHARED:
        return _COMMON
    if is_english(word):
        return _ENGLISH
    return _UNKNOWN if word.isascii() else _ACCENTED if ord(word[0]) < _LATIN_END else _OTHER_SCRIPT


_KIND = Memo(_kind)
