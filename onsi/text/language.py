"""Which texts are empty, say nothing, or are not English. Only positive evidence makes a text foreign."""

import re
import unicodedata
from enum import IntEnum

import numpy as np

from onsi.core.memo import Memo
from onsi.text.english.foreign_words import FOREIGN_WORDS, PARTICLES
from onsi.text.english.lemmas import is_english
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.tokens import Flags, Ints, Tokens


class Status(IntEnum):
    OK = 0
    EMPTY = 1
    NON_ANSWER = 2
    NOT_ENGLISH = 3
    # Only the reader of files can tell.
    REPEATED = 4


# What a token says about the language, and about whether anything was answered.
_KINDS, _REPLIES = 9, 3
_BREAK, _SYMBOL, _GRAMMAR, _ENGLISH, _UNKNOWN, _ACCENTED, _PARTICLE, _FOREIGN, _OTHER_SCRIPT = range(_KINDS)
_PADDING, _DECLINING, _CONTENT = range(_REPLIES)
_DECLINING_WORDS = frozenset(
    """
    n na nan nil no none nope not nothing null idk dunno don't dont can't cant cannot unsure blank skip skipped
    unknown above ditto x xx xxx yes nothin
    """.split()
)
_PADDING_WORDS = frozenset(
    """
    a add all answer answered any anything applicable as at available comes comment comments did didn't do else
    feedback for further given have i idea know left mind moment more now of other particular provided really response
    right same say see sure thank thanks that the there's think this time to you
    """.split()
)
# Words such as "in" and "me" are just as common in other languages.
_SHARED = {"a", "am", "an", "as", "do", "he", "her", "i", "in", "is", "me", "of", "on", "so", "to", "was", "will"}
_GRAMMAR_WORDS = (STOP_WORDS | {"not", "nothing", "don't", "can't", "didn't", "thank", "thanks", "please"}) - _SHARED
_LATIN_END = 0x250
_MANY_WORDS = 8
# What is left of an apostrophe or an emoji that was once decoded wrongly.
_GARBLED = re.compile("[ãâð].?")


def statuses(tokens: Tokens) -> Ints:
    """A `Status` for each text."""
    shape = tokens.text_count, _KINDS, _REPLIES
    cells = tokens.text_of * (_KINDS * _REPLIES) + tokens.lookup(_CODES.__getitem__, np.int32)
    counts = np.bincount(cells, minlength=np.prod(shape)).reshape(shape)
    kinds, replies = counts.sum(axis=2).T, counts.sum(axis=1).T
    words = kinds[_GRAMMAR:].sum(axis=0)
    status = np.full(tokens.text_count, Status.OK, np.int8)
    status[_is_foreign(kinds, words)] = Status.NOT_ENGLISH
    status[(replies[_CONTENT] == 0) & ((replies[_DECLINING] > 0) | (words == 0))] = Status.NON_ANSWER
    status[words + kinds[_SYMBOL] == 0] = Status.EMPTY
    return status


def _is_foreign(kinds: Ints, words: Ints) -> Flags:
    """Misspellings and names are unknown words too, so those count only beside a word that is surely foreign."""
    surely, hints = kinds[_FOREIGN] + kinds[_OTHER_SCRIPT], kinds[_PARTICLE] + kinds[_ACCENTED]
    strangers = kinds[_UNKNOWN] + hints
    outweighed = surely + np.minimum(strangers, 3 * surely) / 2 > kinds[_GRAMMAR] + kinds[_ENGLISH] / 2
    many_hints = (hints >= 3) & (hints > kinds[_ENGLISH])
    hardly_english = (words >= _MANY_WORDS) & (strangers >= 0.85 * words)
    return np.asarray(outweighed | ((kinds[_GRAMMAR] == 0) & (many_hints | hardly_english)))


def _kind(word: str) -> int:
    if _GARBLED.fullmatch(word):
        return _SYMBOL
    if word in FOREIGN_WORDS or word in PARTICLES:
        return _PARTICLE if word in PARTICLES else _FOREIGN
    if word in _GRAMMAR_WORDS:
        return _GRAMMAR
    if is_english(word):
        return _ENGLISH
    return _UNKNOWN if word.isascii() else _ACCENTED if ord(word[0]) < _LATIN_END else _OTHER_SCRIPT


def _code(token: str) -> int:
    # Bold or wide letters from a phone's keyboard are still Latin.
    word = token if token.isascii() else unicodedata.normalize("NFKC", token).lower()
    kind = _kind(word) if token[0].isalpha() else _BREAK if token == "\n" else _SYMBOL
    is_padding = kind < _GRAMMAR or word in _PADDING_WORDS
    return kind * _REPLIES + (_DECLINING if word in _DECLINING_WORDS else _PADDING if is_padding else _CONTENT)


_CODES = Memo(_code)
