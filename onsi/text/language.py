"""Which texts are empty, say nothing, or are not English. Only positive evidence makes a text foreign."""

import re
import unicodedata
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np

from onsi.core.arrays import Flags, Ints
from onsi.core.memo import Memo
from onsi.text.english.answer_words import DECLINING_WORDS, GRAMMAR_WORDS, PADDING_WORDS
from onsi.text.english.foreign_words import FOREIGN_WORDS, LANGUAGES
from onsi.text.english.lemmas import is_english
from onsi.text.english.people import TITLES
from onsi.text.tokens import Tokens


class Status(IntEnum):
    OK = 0
    EMPTY = 1
    NON_ANSWER = 2
    NOT_ENGLISH = 3
    # Only the reader of files can tell.
    REPEATED = 4


# What a token says about the language, and about whether anything was answered.
_KINDS, _REPLIES = 8, 3
_BREAK, _SYMBOL, _GRAMMAR, _ENGLISH, _UNKNOWN, _ACCENTED, _FOREIGN, _OTHER_SCRIPT = range(_KINDS)
_PADDING, _DECLINING, _CONTENT = range(_REPLIES)
_LATIN_END = 0x250
# The model is asked only where this many words, and this share, are not in the dictionary, and English has left
# hardly any of its grammar. It sees only the first words, and must find another language this much likelier, in nats,
# and by one more for each English word.
_LEAST_STRANGERS, _STRANGERS_SHARE, _GRAMMAR_SHARE = 2, 1 / 4, 1 / 8
_TOKENS_SHOWN = 40
_LEAST_LEAD = 8
# A foreign word vouches for this many unknown ones, which could otherwise be names or misspellings.
_VOUCHED = 3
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
    status[_is_foreign(tokens, kinds, words)] = Status.NOT_ENGLISH
    status[(replies[_CONTENT] == 0) & ((replies[_DECLINING] > 0) | (words == 0))] = Status.NON_ANSWER
    status[words + kinds[_SYMBOL] == 0] = Status.EMPTY
    return status


def _is_foreign(tokens: Tokens, kinds: Ints, words: Ints) -> Flags:
    """The dictionary settles nearly every text, and a model of languages the few that it doubts."""
    # One listed word beside English is a name or a dish.
    surely = kinds[_OTHER_SCRIPT] + kinds[_FOREIGN] * ((kinds[_FOREIGN] > 1) | (kinds[_GRAMMAR] + kinds[_ENGLISH] == 0))
    unknown = kinds[_UNKNOWN] + kinds[_ACCENTED]
    is_foreign: Flags = 2 * surely + np.minimum(unknown, _VOUCHED * surely) > 2 * kinds[_GRAMMAR] + kinds[_ENGLISH]
    is_doubted = ~is_foreign & (kinds[_GRAMMAR] <= _GRAMMAR_SHARE * words)
    is_doubted &= unknown + kinds[_FOREIGN] >= np.maximum(_LEAST_STRANGERS, _STRANGERS_SHARE * words)
    for text in np.flatnonzero(is_doubted):
        shown = _without_names(tokens, text)
        if sum(_CODES[word] // _REPLIES >= _UNKNOWN for word in shown) >= _LEAST_STRANGERS:
            is_foreign[text] = _lead(shown) >= _LEAST_LEAD + kinds[_ENGLISH][text]
    return is_foreign


def _without_names(tokens: Tokens, text: np.intp) -> list[str]:
    """The first words, but for those after the very first that start with a capital."""
    first = tokens.text_bounds[text]
    span = slice(first, min(first + _TOKENS_SHOWN, tokens.text_bounds[text + 1]))
    initials = tokens.data[tokens.starts[span]].tobytes().decode("latin-1")
    words = [tokens.words[at] for at in tokens.ids[span].tolist()]
    return [word for at, word in enumerate(words) if word[0].isalpha() and not (at and "A" <= initials[at] <= "Z")]


def _lead(words: list[str]) -> float:
    scores = dict(_model().rank(f" {' '.join(words)} "))
    return float(max(scores.values()) - scores["en"])


@cache
def _model() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    model = LanguageIdentifier.from_pickled_model(MODEL_FILE)
    model.set_languages(["en", *LANGUAGES])
    return model


def _kind(word: str) -> int:
    if _GARBLED.fullmatch(word):
        return _SYMBOL
    if word in FOREIGN_WORDS:
        return _FOREIGN
    if word in GRAMMAR_WORDS:
        return _GRAMMAR
    if word in TITLES or is_english(word):
        return _ENGLISH
    return _UNKNOWN if word.isascii() else _ACCENTED if ord(word[0]) < _LATIN_END else _OTHER_SCRIPT


def _code(token: str) -> int:
    # Bold or wide letters from a phone's keyboard are still Latin.
    word = token if token.isascii() else unicodedata.normalize("NFKC", token).lower()
    kind = _kind(word) if token[0].isalpha() else _BREAK if token == "\n" else _SYMBOL
    is_padding = kind < _GRAMMAR or word in PADDING_WORDS
    return kind * _REPLIES + (_DECLINING if word in DECLINING_WORDS else _PADDING if is_padding else _CONTENT)


_CODES = Memo(_code)
