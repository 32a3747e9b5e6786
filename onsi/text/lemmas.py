"""Dictionary forms of English words."""

from collections.abc import Callable, Mapping
from functools import cache

from onsi.text.tokens import Memo

# "Better" and "best" say something else than "good" does, and "goods" is another word altogether.
_UNCHANGED = frozenset(["better", "best", "worse", "worst", "more", "most", "less", "least", "later", "goods"])
OWN_FORM_ENDINGS = ("ing", "ed")


@cache
def _dictionary() -> Mapping[str, str]:
    from simplemma.strategies import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary("en")


def is_english(word: str) -> bool:
    return _dictionary().get(word.removesuffix("'s")) is not None


def _lemma(word: str) -> str:
    word = word.removesuffix("'s") or word
    if word in _UNCHANGED:
        return word
    found = _dictionary().get(word)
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
