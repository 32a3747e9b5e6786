"""Find features with no hints, by grouping the terms that keep to one subject."""

from dataclasses import dataclass

import numpy as np

from onsi.cfslda.space import Space
from onsi.core.arrays import Flags, Floats, Ints
from onsi.text.encoder import unit
from onsi.text.english.opinion_words import first_polarity
from onsi.text.english.probes import ASIDES, COMPLAINTS, PRAISE, SETTING

MAX_DISCOVERED = 20
# How many terms are grouped, and how much a word's own vector counts in that beside its clauses.
CANDIDATES, OWN_SHARE = 250, 0.2
# Groups join while their terms are this alike on average.
ALIKE = 0.34
# Then whole groups join if they are this alike, judged partly by their words alone: "cost" and "charge".
TWINS, WORDING = 0.45, 0.3
# A term this near to general praise or to an aside seeds nothing.
GENERAL = 0.45
# A group must weigh this share of all the candidates.
SMALLEST = 0.008
# A noun of this polarity is a verdict ("nightmare"), not a subject.
STRONG = 1.2


@dataclass
class Group:
    """Terms about one subject, the weightiest first."""

    terms: Ints
    weights: Floats
    direction: Floats


def discover(space: Space, count: int | None = None) -> list[Group]:
    """The groups that stand out, weightiest first. With a `count`, they are as broad as that many should be."""
    mood = unit(space.place(PRAISE).mean(axis=0) - space.place(COMPLAINTS).mean(axis=0))
    vectors = _without(space.vectors, mood)
    weights = space.uses**0.7 * (vectors**2).sum(axis=1) * _may_seed(space)
    weights[(unit(vectors) @ unit(_without(space.place(ASIDES), mood)).T).max(axis=1) > GENERAL] = 0
    top = np.argsort(-weights, kind="stable")[: min(max(CANDIDATES, 5 * (count or 0)), np.count_nonzero(weights))]
    if not len(top):
        return []
    members = [top[group] for group in _group(vectors[top], space.words[top], weights[top], count)]
    # Adjectives alone give a feature nothing to be called by.
    members = [terms for terms in members if space.nouns[terms].any()] or members
    members.sort(key=lambda terms: -weights[terms].sum())
    if count is None:
        members = [terms for terms in members if weights[terms].sum() >= SMALLEST * weights[top].sum()]
    return [Group(terms, weights[terms], unit(weights[terms] @ vectors[terms])) for terms in members]


def usual_count(space: Space) -> int:
    """A few reviews cannot carry many features."""
    return int(min(MAX_DISCOVERED, 2 + round(len(space.sampled) ** 0.5 / 2)))


def _may_seed(space: Space) -> Flags:
    """Nouns and adjectives that recur and are about something in particular."""
    plain = np.array([term[0].isalpha() and len(term) > 2 and term not in SETTING for term in space.terms])
    plain &= ~space.nouns | np.array([abs(first_polarity(term)) < STRONG for term in space.terms])
    recurs = space.frequency >= np.clip(len(space.sampled) // 300, 2, 5)
    return np.asarray(plain & recurs & (space.nouns | space.describes) & space.telling)


def _without(vectors: Floats, direction: Floats) -> Floats:
    return np.asarray(vectors - np.outer(vectors @ direction, direction))


def _group(vectors: Floats, words: Floats, weights: Floats, count: int | None) -> list[Ints]:
    """Asked for only a few groups, it joins more freely, so that those few are broad."""
    points = unit(unit(vectors) + OWN_SHARE * words)
    alike = ALIKE * min(1, (count or MAX_DISCOVERED) / MAX_DISCOVERED) ** 0.4
    groups = _link(points @ points.T, weights, alike, count or 1)
    shares = np.array([weights * np.isin(np.arange(len(weights)), group) for group in groups])
    meanings, wordings = unit(shares @ vectors), unit(shares @ words)
    likeness = (1 - WORDING) * meanings @ meanings.T + WORDING * wordings @ wordings.T
    twins = _link(likeness, shares.sum(axis=1), TWINS, count or 1)
    return [np.flatnonzero(shares[twin].any(axis=0)) for twin in twins]


def _link(likeness: Floats, weights: Floats, least: float, fewest: int) -> list[list[int]]:
    """Average linkage in which each point counts by its weight, which scipy's and scikit-learn's cannot do."""
    groups = [[index] for index in range(len(weights))]
    likeness, weights = likeness.copy(), weights.copy()
    np.fill_diagonal(likeness, -np.inf)
    for _ in range(len(weights) - fewest):
        kept, joined = np.unravel_index(likeness.argmax(), likeness.shape)
        if likeness[kept, joined] < least:
            break
        pair = [kept, joined]
        likeness[kept] = likeness[:, kept] = np.average(likeness[pair], axis=0, weights=weights[pair])
        likeness[joined] = likeness[:, joined] = -np.inf
        weights[kept] += weights[joined]
        groups[kept], groups[joined] = groups[kept] + groups[joined], []
    return [group for group in groups if group]
