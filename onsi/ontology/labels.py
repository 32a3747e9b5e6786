"""Names and terms as people type them."""

import re
from collections.abc import Sequence

from onsi.ontology.model import term_key
from onsi.text.english.stopwords import STOP_WORDS

AROUND = " \t\r\"'“”‘’?!.()"
_ALTERNATIVES = re.compile(r" and | or | & |[/,]")


def subjects_of(name: str) -> list[str]:
    """What a feature's name lists: "Food and drink" is "food" and "drink"."""
    parts = (term_key(part).strip(AROUND) for part in _ALTERNATIVES.split(name.lower()))
    return [part for part in parts if part and part not in STOP_WORDS]


def listed_terms(text: str) -> list[str]:
    """Commas part terms, as in "porter, cleaner", but not the digits of "1,000"."""
    return [part.strip() for part in re.split(r"(?<!\d),|,(?!\d)", text) if part.strip()] or [text]


def unmatchable(labels: Sequence[str]) -> list[str]:
    """The terms that are not even found in their own label."""
    from onsi.text.clauses import split_clauses
    from onsi.text.phrasebook import Phrasebook
    from onsi.text.tokens import tokenize

    phrasebook, tokens = Phrasebook(labels), tokenize(labels)
    found = phrasebook.find(split_clauses(tokens))
    texts = tokens.text_of[found.positions]
    matched = set(texts[found.entries == phrasebook.entry_of_label[texts]].tolist())
    return [label for place, label in enumerate(labels) if place not in matched]
