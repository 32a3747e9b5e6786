"""An existing ontology against a user's own labels."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from onsi.cfslda.vocabulary import is_content
from onsi.compare.scoring import Labelled, as_flags, by_feature, mentions_of
from onsi.core.arrays import Flags, Ints
from onsi.core.errors import OnsiError
from onsi.core.wording import listed, quoted
from onsi.ontology.model import Ontology
from onsi.ontology.normal import name_key
from onsi.text.english.lemmas import term_form
from onsi.text.tokens import tokenize

MISTAKES_EACH = 3

log = logging.getLogger(__name__)


@dataclass
class Audit:
    """`scores` has a line per feature. `mistakes` has the commonest causes of wrong and missed tags."""

    scores: pd.DataFrame
    mistakes: pd.DataFrame


def audit(ontology: Ontology, labelled: Labelled) -> Audit:
    _check_names([feature.label for feature in ontology.features], labelled.features)
    mentions = mentions_of(ontology, labelled.texts, quotes=True)
    found = as_flags(mentions, len(labelled.texts), labelled.features)
    mentions = mentions.assign(place=mentions["row"] - 1, key=mentions["feature"].map(name_key))
    words = _words_by_text(labelled.texts)
    mistakes = []
    for column, feature in enumerate(labelled.features):
        truth = labelled.truth[:, column]
        own = mentions[mentions["key"] == name_key(feature)]
        mistakes += [(feature, "wrongly tagged", *each) for each in _wrong(own[~truth[own["place"]]], labelled.rows)]
        mistakes += [(feature, "missed", *each) for each in _missed(truth, found[:, column], words, labelled)]
    columns = ["feature", "mistake", "term", "rows", "example_row", "example"]
    return Audit(by_feature(labelled, found), pd.DataFrame(mistakes, columns=columns))


def _check_names(features: Sequence[str], labels: Sequence[str]) -> None:
    known = set(map(name_key, features))
    unknown = [quoted(label) for label in labels if name_key(label) not in known]
    if len(unknown) == len(labels):
        raise OnsiError(
            f"No label ({listed(unknown)}) is a feature of the ontology ({listed([quoted(f) for f in features])}); "
            "rename the labels, or the features with `onsi edit`."
        )
    if unknown:
        log.warning("The ontology has no feature named %s, which therefore scores 0.", listed(unknown))


def _wrong(mentions: pd.DataFrame, rows: Ints) -> Iterator[tuple[str, int, int, str]]:
    """The terms behind most wrong tags, each with its count of rows and the first of them."""
    causes = mentions.assign(term=mentions["terms"].str.split("|")).explode("term").drop_duplicates(["term", "place"])
    for _ in range(MISTAKES_EACH):
        if causes.empty:
            return
        caused = causes[causes["term"] == causes["term"].mode()[0]]
        yield caused["term"].iloc[0], len(caused), rows[caused["place"].iloc[0]], caused["quote"].iloc[0]
        causes = causes[~causes["place"].isin(caused["place"])]


def _missed(
    truth: Flags, found: Flags, words: list[set[str]], labelled: Labelled
) -> Iterator[tuple[str, int, int, str]]:
    """The words that would win back most missed rows at the least cost, each with its shortest example."""
    missed = np.flatnonzero(truth & ~found).tolist()
    elsewhere = Counter(word for place in np.flatnonzero(~truth) for word in words[place])
    for _ in range(MISTAKES_EACH):
        counts = Counter(word for place in missed for word in words[place])
        if not counts:
            return
        best = max(sorted(counts), key=lambda word: counts[word] ** 2 / (counts[word] + elsewhere[word] + 1))
        example = min((place for place in missed if best in words[place]), key=lambda at: len(labelled.texts[at]))
        yield best, counts[best], labelled.rows[example], labelled.texts[example]
        missed = [place for place in missed if best not in words[place]]


def _words_by_text(texts: Sequence[str]) -> list[set[str]]:
    tokens = tokenize(texts)
    forms = tokens.lookup(lambda word: term_form(word) if word[0].isalpha() and is_content(word) else "", object)
    return [set(forms[start:end]) - {""} for start, end in pairwise(tokens.text_bounds)]
