"""Reviews as a page shows them: the text in pieces with its terms marked, and its tags."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from onsi.core.arrays import Ints
from onsi.ontology.model import LOOKUP, Feature, Ontology, Point
from onsi.tagging.answers import review_key
from onsi.text.english.lemmas import lemma
from onsi.web.work.reading import Reading
from onsi.web.work.tags import Tags

# A longer review is shown around its first mark. Hardly any that people write is as long.
MOST_CHARACTERS = 6_000
Span = tuple[int, int]


class Term(NamedTuple):
    """`is_wanted` says that it speaks for what the page is about."""

    start: int
    end: int
    label: str
    concept: Feature
    is_wanted: bool


class Piece(NamedTuple):
    """`is_lit` says that it lies in a clause that the page is about, and `is_sought` that it was searched for."""

    text: str
    term: Term | None = None
    is_lit: bool = False
    is_sought: bool = False


class Tag(NamedTuple):
    """`opinion` is that of the mention in the clause with the number `clause`."""

    concept: Feature
    opinion: str
    clause: int
    source: str


@dataclass
class Card:
    """`clauses` are the ones that are shown, by their numbers. `denied` is what an answer says it is not about."""

    place: int
    facts: dict[str, Any]
    pieces: list[Piece] = field(default_factory=list)
    tags: list[Tag] = field(default_factory=list)
    clauses: dict[int, str] = field(default_factory=dict)
    denied: list[Feature] = field(default_factory=list)


@dataclass
class Focus:
    """What a page is about. With `nearly`, the concept's terms are marked also where they fall short of a tag."""

    concept: Feature | None = None
    opinions: Sequence[str] = ()
    words: Sequence[str] = ()
    uncovered: bool = False
    nearly: bool = False


def cards(tags: Tags, places: Ints, focus: Focus) -> list[Card]:
    return [card for batch, own in tags.reviews.batches(places) for card in _cards(tags, batch, own, focus)]


def _cards(tags: Tags, batch: pa.Table, places: Ints, focus: Focus) -> Iterator[Card]:
    reading, named = tags.read(batch, places), {concept.label: concept for concept in tags.ontology.concepts}
    lines, terms, sought = defaultdict(list), _terms(reading, tags.ontology, focus), _sought(reading, focus.words)
    for owner, line in zip(reading.tagged.owner.tolist(), reading.tagged.found.to_pylist(), strict=True):
        lines[owner].append(line)
    uncovered = tags.uncovered if focus.uncovered else tags.complaints[:0]
    for at, (place, facts) in enumerate(zip(places.tolist(), batch.to_pylist(), strict=True)):
        text, clauses = facts["text"], reading.clauses[reading.clauses[:, 0] == at, 1:].tolist()
        every = list(_tags(lines[at], named, [start for start, _ in clauses]))
        own = [tag for tag in every if tag.concept is focus.concept and tag.opinion in (focus.opinions or tag.opinion)]
        lit = [clauses[tag.clause] for tag in own] + uncovered[uncovered[:, 0] == place, 1:].tolist()
        tagged = {(tag.concept.iri, tag.clause) for tag in every}
        numbers = np.searchsorted([start for start, _ in clauses], [term.start for term in terms[at]], "right") - 1
        marked = [t for t, n in zip(terms[at], numbers, strict=True) if focus.nearly or (t.concept.iri, n) in tagged]
        low = _first_shown(text, [start for start, _ in lit + sought[at]] or [term.start for term in marked])
        high, key = low + MOST_CHARACTERS, review_key(text)
        yield Card(
            place,
            facts,
            list(_pieces(text, (low, high), marked, lit, sought[at])),
            _without_repeats(own + every, tags, focus.concept),
            {number: text[start:end] for number, (start, end) in enumerate(clauses) if end > low and start < high},
            [concept for concept in named.values() if key in concept.answers and not concept.answers[key].yes],
        )


def _first_shown(text: str, starts: list[int]) -> int:
    return max(0, min(min(starts, default=0) - MOST_CHARACTERS // 2, len(text) - MOST_CHARACTERS))


def _tags(lines: list[dict[str, Any]], named: dict[str, Feature], starts: list[int]) -> Iterator[Tag]:
    numbers = {start: number for number, start in enumerate(starts)}
    for line in lines:
        for label in filter(None, [line["feature"], *line["point"].split("|")]):
            yield Tag(named[label], line["opinion"], numbers[line["start"]], line.get("source", LOOKUP))


def _without_repeats(every: list[Tag], tags: Tags, wanted: Feature | None) -> list[Tag]:
    """One tag for a concept and an opinion, and none that a sub-feature's already implies."""
    features = [tag for tag in every if not isinstance(tag.concept, Point)]
    implied = {(label, tag.clause) for tag in features for label in tags.ontology.ancestors(tag.concept)}
    first: dict[tuple[str, str], Tag] = {}
    for tag in every:
        if tag.concept is wanted or (tag.concept.label, tag.clause) not in implied:
            first.setdefault((tag.concept.label, tag.opinion), tag)
    return list(first.values())


def _terms(reading: Reading, ontology: Ontology, focus: Focus) -> dict[int, list[Term]]:
    """For each text, its terms. Where two overlap, the later one is shown."""
    matches, named = reading.matches, {concept.label: concept for concept in ontology.concepts}
    spans = replace(matches, mentions=matches.point_credits, labels=matches.statements).term_spans().to_pylist()
    spans += replace(matches, mentions=matches.credits).term_spans().to_pylist()
    if focus.concept:
        below = ontology.features if focus.nearly else ontology.concepts
        wanted = {focus.concept.label, *(c.label for c in below if focus.concept.label in ontology.ancestors(c))}
    else:
        wanted = set() if focus.uncovered else set(matches.labels)
    terms = defaultdict(list)
    for span in sorted(spans, key=lambda span: span["feature"] in wanted):
        concept, is_wanted = named[span["feature"]], span["feature"] in wanted
        if is_wanted or not (focus.nearly or isinstance(concept, Point)):
            terms[span["text_index"]].append(Term(span["start"], span["end"], span["term"], concept, is_wanted))
    return terms


def _sought(reading: Reading, words: Sequence[str]) -> dict[int, list[Span]]:
    tokens, lemmas = reading.matches.clauses.tokens, set(map(lemma, words))
    at = np.flatnonzero(tokens.lookup(lambda word: lemma(word) in lemmas, bool))
    texts, spans = tokens.text_of[at], defaultdict(list)
    starts, ends = (tokens.characters(texts, edges[at]).tolist() for edges in (tokens.starts, tokens.ends))
    for text, start, end in zip(texts.tolist(), starts, ends, strict=True):
        spans[text].append((start, end))
    return spans


def _pieces(text: str, shown: Span, terms: list[Term], lit: list[Span], sought: list[Span]) -> Iterator[Piece]:
    low, high = shown[0], min(shown[1], len(text))
    term_at, is_lit, is_sought = styles = np.zeros((3, high - low), np.int32)
    for row, spans in ((term_at, [term[:2] for term in terms]), (is_lit, lit), (is_sought, sought)):
        for number, (start, end) in enumerate(spans, 1):
            row[max(start - low, 0) : max(end - low, 0)] = number
    if low:
        yield Piece("… ")
    for start, end in pairwise([*np.flatnonzero(np.diff(styles, prepend=-1).any(axis=0)).tolist(), high - low]):
        term = terms[term_at[start] - 1] if term_at[start] else None
        # Questions that were left unanswered would show as empty lines.
        written = re.sub(r"\n\s+", "\n", text[low + start : low + end])
        yield Piece(written if start else written.lstrip(), term, bool(is_lit[start]), bool(is_sought[start]))
    if high < len(text):
        yield Piece(" …")
