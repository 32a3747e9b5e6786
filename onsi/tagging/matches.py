"""What the matcher found in some texts, and that as tables."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onsi.core.arrays import Flags, Floats, Ints, arrow, string, strings
from onsi.core.memo import Memo
from onsi.ontology.model import OPINIONS
from onsi.tagging.reader.sentiment import Subjects, Verdicts
from onsi.text.clauses import Clauses
from onsi.text.english import grammar
from onsi.text.english.lemmas import lemma, term_form
from onsi.text.english.stopwords import EVERYDAY_WORDS, STOP_WORDS
from onsi.text.phrasebook import Found


@dataclass
class Credits:
    """Term `matches[i]` adds `weights[i]` to a feature in a clause. Each (clause, feature) pair is one group."""

    clauses: Ints
    features: Ints
    matches: Ints
    weights: Floats
    bounds: Ints

    @classmethod
    def grouped(cls, clauses: Ints, features: Ints, matches: Ints, weights: Floats) -> "Credits":
        keys = _keys(clauses, features)
        order = np.argsort(keys, kind="stable")
        bounds = np.append(np.flatnonzero(np.diff(keys[order], prepend=-1)), len(keys))
        return cls(clauses[order], features[order], matches[order], weights[order], bounds)

    @property
    def starts(self) -> Ints:
        return self.bounds[:-1]

    @cached_property
    def scores(self) -> Floats:
        # Rounding lets 0.7 + 0.2 + 0.1 reach 1.
        return np.add.reduceat(self.weights, self.starts).round(9)

    def keys(self, renumbered: Ints | None = None) -> Ints:
        """Each group's clause and feature as one number. They rise, unless the features are `renumbered`."""
        features = self.features[self.starts]
        return _keys(self.clauses[self.starts], features if renumbered is None else renumbered[features])

    def find(self, keys: Ints) -> Ints:
        """The group with each key, or -1."""
        own = np.append(self.keys(), -1)
        at = np.searchsorted(own[:-1], keys)
        return np.where(own[at] == keys, at, -1)

    def groups(self, wanted: Flags) -> "Credits":
        sizes = np.diff(self.bounds)
        rows = np.flatnonzero(np.repeat(wanted, sizes))
        bounds = np.append(0, np.cumsum(sizes[wanted]))
        return Credits(self.clauses[rows], self.features[rows], self.matches[rows], self.weights[rows], bounds)

    def subjects(self, found: Found) -> Subjects:
        """Where the terms that speak for each group stand."""
        supports = self.weights > 0
        bounds = np.append(0, np.cumsum(supports))[self.bounds]
        return Subjects(found.positions[self.matches[supports]], self.weights[supports], bounds)


def _keys(clauses: Ints, features: Ints) -> Ints:
    return clauses.astype(np.int64) << 24 | features


@dataclass
class PointsMade:
    """The mention with the key `keys[i]`, in `clauses[i]`, makes `points[i]` with `scores[i]`."""

    keys: Ints
    clauses: Ints
    points: Ints
    scores: Floats


@dataclass
class Matches:
    """`credits` and `point_credits` hold every clause with a term of a feature or point, also where it falls short."""

    labels: list[str]
    statements: list[str]
    terms: list[str]
    clauses: Clauses
    found: Found
    credits: Credits
    point_credits: Credits
    mentions: Credits
    verdicts: Verdicts
    points: PointsMade
    opinion_words: frozenset[str]

    def table(self, quotes: bool = True) -> pa.Table:
        """One line per mention, in the order of the texts."""
        mentions, tokens = self.mentions, self.clauses.tokens
        clause = mentions.clauses[mentions.starts]
        is_new = np.diff(clause, prepend=-1) != 0
        which = np.cumsum(is_new) - 1
        first, last = self.clauses.quoted(clause[is_new])
        texts = self.clauses.texts[clause[is_new]]
        columns = {
            "text_index": arrow(texts[which]),
            "feature": _named(self.labels, mentions.features[mentions.starts]),
            "score": arrow(mentions.scores.round(6)),
            "sentiment": arrow(self.verdicts.sentiments),
            "start": arrow(tokens.characters(texts, tokens.starts[first])[which]),
            "end": arrow(tokens.characters(texts, tokens.ends[last])[which]),
        }
        if quotes:
            columns |= {"quote": tokens.spans(first, last).take(arrow(which)), "terms": self._joined_terms()}
        columns |= {"opinion": _named(OPINIONS, self.verdicts.opinions), "point": self._joined_points()}
        return pa.Table.from_arrays(list(columns.values()), list(columns))

    def _joined_points(self) -> pa.Array:
        mention = self.mentions.find(self.points.keys)
        order = np.argsort(mention, kind="stable")
        offsets = np.searchsorted(mention[order], np.arange(len(self.mentions.starts) + 1))
        return _joined(_named(self.statements, self.points.points[order]), offsets)

    def _joined_terms(self) -> pa.Array:
        supports = self.mentions.weights > 0
        names = _named(self.terms, self.found.entries[self.mentions.matches[supports]])
        return _joined(names, np.append(0, np.cumsum(supports))[self.mentions.bounds])

    def term_spans(self) -> pa.Table:
        """Where the terms that support each mention stand, in characters."""
        supports = self.mentions.weights > 0
        found, tokens = self.found[self.mentions.matches[supports]], self.clauses.tokens
        texts = tokens.text_of[found.positions]
        columns = {
            "text_index": arrow(texts),
            "start": arrow(tokens.characters(texts, tokens.starts[found.positions])),
            "end": arrow(tokens.characters(texts, tokens.ends[found.positions + found.lengths - 1])),
            "feature": _named(self.labels, self.mentions.features[supports]),
            "term": _named(self.terms, found.entries),
        }
        return pa.Table.from_arrays(list(columns.values()), list(columns))

    def unknown_words(self, wanted_texts: Flags) -> Counter[str]:
        """How often the chosen texts use each content word that the ontology lacks."""
        tokens = self.clauses.tokens
        unknown = np.repeat(wanted_texts, np.diff(tokens.text_bounds))
        unknown[self.found.covered()] = False
        counts = np.bincount(tokens.ids[unknown], minlength=len(tokens.words))
        forms: dict[str, int] = {}
        for word, count in zip(compress(tokens.words, counts.tolist()), counts[counts > 0].tolist(), strict=True):
            form = _CONTENT_FORMS[word]
            forms[form] = forms.get(form, 0) + count
        for known in ("", *self.opinion_words):
            forms.pop(known, None)
        return Counter(forms)


def _joined(names: pa.Array, offsets: Ints) -> pa.Array:
    lists = pa.LargeListArray.from_buffers(
        pa.large_list(names.type), len(offsets) - 1, [None, pa.py_buffer(offsets)], children=[names]
    )
    return pc.binary_join(lists, string("|"))


def _named(names: Sequence[str], numbers: Ints) -> pa.Array:
    return strings(names).take(arrow(numbers))


def _content_form(word: str) -> str:
    is_content = len(lemma(word)) > 2 and word[0].isalpha() and word not in STOP_WORDS and not grammar.roles_of(word)
    return term_form(word) if is_content and term_form(word) not in EVERYDAY_WORDS else ""


_CONTENT_FORMS = Memo(_content_form)
