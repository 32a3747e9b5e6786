"""Find features with no hints, by grouping the terms that keep to one subject."""

from dataclasses import dataclass

import numpy as np

from onsi.cfslda.probes import ASIDES, COMPLAINTS, PRAISE
from onsi.cfslda.space import Space
from onsi.errors import OnsiError
from onsi.text.encoder import unit
from onsi.text.lemmas import is_english, term_form
from onsi.text.lexicon import vader_valences
from onsi.text.tokens import Flags, Floats, Ints

MAX_DISCOVERED = 20
CANDIDATES = 200
OWN_SHARE = 0.3
# Groups join while their terms are this alike on average.
ALIKE = 0.3
# A term this near to general praise or to an aside seeds nothing.
GENERAL = 0.45
# A group must weigh this share of all the candidates.
SMALLEST = 0.01
ADJECTIVES = 0.0


@dataclass
class Group:
    """Terms about one subject, the weightiest first."""

    terms: Ints
    weights: Floats
    direction: Floats


def discover(space: Space, count: int | None = None) -> list[Group]:
    """The `count` weightiest groups, or as many as stand out."""
    mood = unit(space.place(PRAISE).mean(axis=0) - space.place(COMPLAINTS).mean(axis=0))
    vectors = _without(space.vectors, mood)
    weights = np.sqrt(space.frequency) * np.linalg.norm(vectors, axis=1) * may_seed(space)
    weights[(unit(vectors) @ unit(_without(space.place(ASIDES), mood)).T).max(axis=1) > GENERAL] = 0
    weights[~space.nouns] *= ADJECTIVES
    top = np.argsort(-weights, kind="stable")[: min(max(CANDIDATES, 5 * (count or 0)), np.count_nonzero(weights))]
    if not len(top):
        raise OnsiError("No subject recurs in these reviews; give more of them, or name some with --features.")
    points = unit(unit(vectors[top]) + OWN_SHARE * space.words[top])
    members = [top[np.sort(group)] for group in _link(points, weights[top], count)]
    members.sort(key=lambda terms: -weights[terms].sum())
    if count is None:
        members = [terms for terms in members if weights[terms].sum() >= SMALLEST * weights[top].sum()]
    chosen = members[: count or MAX_DISCOVERED]
    return [Group(terms, weights[terms], unit(weights[terms] @ vectors[terms])) for terms in chosen]


def may_seed(space: Space) -> Flags:
    """Single words that recur, pass no judgement, and are not what the reviews as a whole are about."""
    valences = vader_valences()
    neutral = np.array([abs(valences.get(term, 0)) < 0.7 and term[0].isalpha() for term in space.terms])
    recurs = space.frequency >= np.clip(len(space.sampled) // 300, 2, 5)
    return np.asarray(neutral & recurs & ~space.is_phrase & (space.nouns | space.describes) & ~reviewed_things(space))


def reviewed_things(space: Space) -> Flags:
    """The common nouns that people say "this" of: "this hotel", "this app"."""
    tokens = space.corpus.clauses.tokens
    numbers = tokens.lookup(lambda word: space.index.get(term_form(word), -1), np.int32)
    pointed_at = numbers[1:][tokens.lookup("this".__eq__, bool)[:-1]]
    pointed = np.bincount(pointed_at[pointed_at >= 0], minlength=len(space.terms))
    used = space.counts.sum(axis=0)
    return np.asarray((pointed >= max(4, 0.15 * pointed.max())) & (pointed > 0.08 * used) & space.nouns)


def _without(vectors: Floats, direction: Floats) -> Floats:
    return np.asarray(vectors - np.outer(vectors @ direction, direction))


def _link(points: Floats, weights: Floats, count: int | None) -> list[list[int]]:
    """Average linkage in which each point counts by its weight, which scipy's and scikit-learn's cannot do.

    Asked for a few groups, it joins more freely, so that those few are broad.
    """
    groups = [[index] for index in range(len(points))]
    likeness, weights = points @ points.T, weights.copy()
    np.fill_diagonal(likeness, -np.inf)
    least = ALIKE * min(1, (count or MAX_DISCOVERED) / MAX_DISCOVERED) ** 0.4
    for _ in range(len(points) - (count or 1)):
        kept, joined = np.unravel_index(likeness.argmax(), likeness.shape)
        if likeness[kept, joined] < least:
            break
        pair = [kept, joined]
        likeness[kept] = likeness[:, kept] = np.average(likeness[pair], axis=0, weights=weights[pair])
        likeness[joined] = likeness[:, joined] = -np.inf
        weights[kept] += weights[joined]
        groups[kept], groups[joined] = groups[kept] + groups[joined], []
    return [group for group in groups if group]
