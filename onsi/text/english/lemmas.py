"""Dictionary forms of English words."""

import os
from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from onsi.core.errors import OnsiError
from onsi.core.files import atomic_write
from onsi.core.memo import Memo
from onsi.text.english.stopwords import STOP_WORDS

# "Better" and "best" say something else than "good" does, and "goods" is another word altogether.
_UNCHANGED = frozenset(["better", "best", "worse", "worst", "more", "most", "less", "least", "later", "goods", "cola"])
OWN_FORM_ENDINGS = ("ing", "ed")


@cache
def _entries() -> list[str]:
    """simplemma's English dictionary as sorted lines: a form, a tab, and the lemma if that differs.

    Unpacking it takes half as long as all the rest of `onsi explain`, so a plain copy is kept in the user's cache.
    """
    folder = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "onsi")  # noqa: PTH111
    copy = folder / f"simplemma-{version('simplemma')}.tsv"
    with suppress(OSError):
        return copy.read_text(encoding="utf-8").split("\n")
    from simplemma.strategies import DefaultDictionaryFactory

    listed = DefaultDictionaryFactory().get_dictionary("en").items()
    entries = sorted(f"{form}\t{'' if found == form else found}" for form, found in listed)
    with suppress(OSError, OnsiError):
        folder.mkdir(parents=True, exist_ok=True)
        with atomic_write(copy) as scratch:
            scratch.write_text("\n".join(entries), encoding="utf-8")
    return entries


def _look_up(word: str) -> str | None:
    entries = _entries()
    form, _, found = entries[bisect_left(entries, word) % len(entries)].partition("\t")
    return found or word if form == word else None


_LOOKED_UP = Memo(_look_up)


def is_english(word: str) -> bool:
    return _LOOKED_UP[word.removesuffix("'s")] is not None


def _lemma(word: str) -> str:
    word = word.removesuffix("'s") or word
    # The dictionary reads "ai" as a piece of "ain't", and "ta" as "to".
    if word in _UNCHANGED or (len(word) == 2 and word not in STOP_WORDS):
        return word
    found: str | None = _LOOKED_UP[word]
    if found is None:
        # New words ("netbooks") still form a regular plural.
        regular_plural = len(word) > 3 and word.endswith("s") and word[-2] not in "aisu" and word.isalpha()
        return word[:-1] if regular_plural else word
    return found.lower() if found.isalpha() else word


lemma: Callable[[str], str] = Memo(_lemma).__getitem__
"""The dictionary form of a lower-case word: "nurses" is "nurse", "waited" is "wait"."""


def term_form(word: str) -> str:
    """The lemma, except that "parking" and "dated" stay apart from "park" and "date"."""
    return word if word.endswith(OWN_FORM_ENDINGS) else lemma(word)
