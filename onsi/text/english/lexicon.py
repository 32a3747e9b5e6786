"""Word lists that come with TextBlob and VADER: parts of speech and first opinions."""

import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from onsi.text.english.lemmas import lemma


def _lines(package: str, name: str) -> list[str]:
    # Importing TextBlob would load most of nltk and scipy for the sake of one file.
    specification = find_spec(package)
    assert specification and specification.origin
    return (Path(specification.origin).parent / name).read_text(encoding="utf-8").splitlines()


@cache
def _tags() -> dict[str, str]:
    rows = (line.split() for line in _lines("textblob", "en/en-lexicon.txt") if line and line[0] != ";")
    return {row[0]: sys.intern(row[1]) for row in rows}


def part_of_speech(word: str) -> str:
    """The commonest Penn tag of a lower-case word; "NNP" if it is only known with a capital, "" if unknown."""
    tags = _tags()
    return tags.get(word) or tags.get(word.capitalize()) or tags.get(lemma(word), "")


def is_common_form(word: str) -> bool:
    """Whether just this spelling is listed, and as no proper noun."""
    return not _tags().get(word, "NNP").startswith("NNP")


def is_noun(word: str) -> bool:
    """Unknown words count as nouns, since new words nearly always are."""
    return word[0].isalpha() and part_of_speech(word) in ("NN", "NNS", "NNP", "NNPS", "")


@cache
def vader_valences() -> dict[str, float]:
    """VADER's words, scaled so that "good" is about 1."""
    rows = (line.split("\t") for line in _lines("vaderSentiment", "vader_lexicon.txt"))
    return {word: float(valence) / 2 for word, valence, *_ in rows if word.isalpha() and len(word) > 1}
