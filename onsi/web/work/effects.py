"""What a change did to the tags."""

from dataclasses import dataclass

import numpy as np

from onsi.core.arrays import Ints
from onsi.ontology.model import Feature
from onsi.web.work.cards import Focus, Piece, cards
from onsi.web.work.tags import MENTIONED, Tags

EXAMPLES = 3


@dataclass
class Shift:
    """The places of the reviews that a concept gained and lost, and of those whose opinion of it changed."""

    concept: Feature
    gained: Ints
    lost: Ints
    turned: Ints

    @property
    def size(self) -> int:
        return len(self.gained) + len(self.lost) + len(self.turned)


@dataclass
class Effect:
    """The examples are clauses from the first of the `shifts`."""

    shifts: list[Shift]
    gained: list[list[Piece]]
    lost: list[list[Piece]]


def effect(before: Tags, after: Tags, about: str | None) -> Effect:
    """The concept with the IRI `about` comes first, and then those that changed most."""
    concepts = {concept.iri: concept for concept in before.ontology.concepts + after.ontology.concepts}
    shifts = [shift for concept in concepts.values() if (shift := _shift(concept, before, after)).size]
    shifts.sort(key=lambda shift: (shift.concept.iri != about, -shift.size))
    if not shifts:
        return Effect([], [], [])
    first = shifts[0]
    return Effect(shifts, _examples(after, first.concept, first.gained), _examples(before, first.concept, first.lost))


def _shift(concept: Feature, before: Tags, after: Tags) -> Shift:
    was, now = (tags.marks_of(concept) & MENTIONED for tags in (before, after))
    places = np.flatnonzero(was != now)
    had, has = was[places] != 0, now[places] != 0
    return Shift(concept, places[~had], places[~has], places[had & has])


def _examples(tags: Tags, concept: Feature, places: Ints) -> list[list[Piece]]:
    """Spread over the file, since neighbours are often alike."""
    spread = places[np.linspace(0, len(places) - 1, min(len(places), EXAMPLES)).astype(int)]
    examples = []
    for card in cards(tags, spread, Focus(tags.concept(concept.iri))):
        first = next((at for at, piece in enumerate(card.pieces) if piece.is_lit), 0)
        end = next((at for at, piece in enumerate(card.pieces) if at > first and not piece.is_lit), None)
        examples.append(card.pieces[first:end])
    return examples
