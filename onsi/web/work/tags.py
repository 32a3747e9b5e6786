"""What an ontology says of every review of a collection, kept up to date by tagging few of them again."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from onsi.core.arrays import Flags, Ints, distinct, mapped, numbers
from onsi.ontology.model import COMPLAINT, OPINIONS, REQUEST, Feature, Ontology, Point
from onsi.tagging.bands import TAGGED, bands_of
from onsi.tagging.batches import TaggedBatch, in_parallel, tag_batch
from onsi.tagging.matcher import Matcher
from onsi.tagging.matches import Matches
from onsi.tagging.reader.questions import Asked
from onsi.tagging.reader.reading import clause_opinions
from onsi.text.tokens import Tokens
from onsi.web.work.affected import affected, standing
from onsi.web.work.collection import Collection

# A review's marks for a concept: a bit for each opinion that it is mentioned with, and one for a complaint about it
# that makes no point.
MARKS = {opinion: 1 << place for place, opinion in enumerate(OPINIONS)}
MENTIONED, POINTLESS = sum(MARKS.values()), 1 << len(OPINIONS)
AGAINST = MARKS[COMPLAINT] | MARKS[REQUEST]
# With no term to go by, only a clause that clearly complains is worth a reader's time.
CLEAR_COMPLAINT = 0.8


class Reading(Matcher):
    """Some reviews as `tag` has them, with the matches behind that."""

    def __init__(self, matcher: Matcher, batch: pa.Table, prompts: list[str], quotes: bool = False) -> None:
        vars(self).update(vars(matcher))
        self.tagged: TaggedBatch = tag_batch(self, batch, prompts, quotes)

    def match(self, tokens: Tokens, asked: Asked | None = None) -> Matches:
        self.asked, self.matches = asked, super().match(tokens, asked)
        return self.matches

    @cached_property
    def clauses(self) -> Ints:
        """A row for each clause: its text, and its first and last character as a mention gives them."""
        clauses, tokens = self.matches.clauses, self.matches.clauses.tokens
        first, last = clauses.quoted(np.arange(len(clauses)))
        edges = (tokens.characters(clauses.texts, at) for at in (tokens.starts[first], tokens.ends[last]))
        return np.column_stack([clauses.texts, *edges]).astype(np.int64)

    def complaints(self) -> Ints:
        """The rows of `clauses` that complain or ask for something."""
        sides = [OPINIONS.index(COMPLAINT), OPINIONS.index(REQUEST)]
        clauses = self.matches.clauses
        is_clear = clause_opinions(clauses, self.asked)[:, sides].sum(axis=1) >= CLEAR_COMPLAINT
        has_word = np.bincount(clauses.clause_of[clauses.tokens.is_word], minlength=len(clauses)) > 0
        return np.asarray(self.clauses[is_clear & has_word])


@dataclass
class _Part:
    """What was found in the reviews at `places`. `clauses` are the keys of those with a mention."""

    places: Ints
    marks: Ints
    bands: Ints
    clauses: Ints
    complaints: Ints


class Tags:
    """`marks` and the bands have a row for each of the ontology's concepts and a column for each review.

    `complaints` has a row for each complaining clause, with its review's place, its start and its end.
    """

    def __init__(self, ontology: Ontology, reviews: Collection, earlier: "Tags | None" = None) -> None:
        self.ontology, self.reviews, self._matcher = ontology, reviews, Matcher(ontology)
        self.rows = {concept.iri: row for row, concept in enumerate(ontology.concepts)}
        self.marks, self._bands = np.zeros((2, len(self.rows), len(reviews)), np.int8)
        self._lacks_bands: set[str | None] = set()
        redone = reviews.readable & (affected(earlier.ontology, ontology, reviews) if earlier else True)
        self.redone = np.flatnonzero(redone)
        parts = list(self._parts(self.redone, with_complaints=earlier is None))
        if earlier:
            self._inherit(earlier)
        else:
            self.complaints = np.concatenate([np.zeros((0, 3), np.int64), *(part.complaints for part in parts)])
            self._is_covered: Flags = np.zeros(len(self.complaints), bool)
        for part in parts:
            self.marks[:, part.places], self._bands[:, part.places] = part.marks, part.bands
        again = redone[self.complaints[:, 0]]
        mentioning = np.concatenate([np.zeros(0, np.int64), *(part.clauses for part in parts)])
        self._is_covered[again] = np.isin(_clause_keys(*self.complaints[again, :2].T), mentioning)

    def _inherit(self, earlier: "Tags") -> None:
        self.complaints, self._is_covered = earlier.complaints, earlier._is_covered.copy()
        old = earlier.ontology.concepts
        for row, concept in enumerate(self.ontology.concepts):
            was = earlier.rows.get(concept.iri)
            if was is not None:
                self.marks[row], self._bands[row] = earlier.marks[was], earlier._bands[was]
            # A point's lower bands also go by its feature and opinion, in reviews that have none of its terms.
            if isinstance(concept, Point) and (
                was is None
                or concept.iri in earlier._lacks_bands
                or standing(earlier.ontology, old[was]) != standing(self.ontology, concept)
            ):
                self._lacks_bands.add(concept.iri)

    def concept(self, iri: str | None) -> Feature | None:
        return self.ontology.concepts[self.rows[iri]] if iri in self.rows else None

    def marks_of(self, concept: Feature) -> Ints:
        """All zero for one that this ontology lacks."""
        row = self.rows.get(concept.iri)
        return np.zeros(len(self.reviews), np.int8) if row is None else np.asarray(self.marks[row])

    def looked_up(self, concept: Feature) -> Flags:
        """The reviews that its terms tag, whatever anybody answered."""
        return np.asarray(self._bands[self.rows[concept.iri]] >= TAGGED)

    def bands(self, concept: Feature) -> Ints:
        if concept.iri in self._lacks_bands:
            for part in self._parts(np.flatnonzero(self.reviews.readable)):
                self._bands[:, part.places] = part.bands
            self._lacks_bands.clear()
        return np.asarray(self._bands[self.rows[concept.iri]])

    @property
    def uncovered(self) -> Ints:
        """The rows of `complaints` that mention no feature."""
        return np.asarray(self.complaints[~self._is_covered])

    def read(self, batch: pa.Table) -> Reading:
        return Reading(self._matcher, batch, self.reviews.prompts)

    def _parts(self, places: Ints, with_complaints: bool = False) -> Iterator[_Part]:
        return in_parallel(lambda pair: self._part(*pair, with_complaints), self.reviews.batches(places))

    def _part(self, batch: pa.Table, places: Ints, with_complaints: bool) -> _Part:
        reading = self.read(batch)
        found, owner = reading.tagged.found, reading.tagged.owner
        clauses = _clause_keys(places[owner], numbers(found["start"]))
        bands = np.array(list(bands_of(reading.matches, self.ontology.concepts)), np.int8).reshape(-1, len(places))
        complaints = reading.complaints() if with_complaints else np.zeros((0, 3), np.int64)
        complaints[:, 0] = places[complaints[:, 0]]
        return _Part(places, self._marks(reading.tagged, clauses), bands, clauses, complaints)

    def _marks(self, tagged: TaggedBatch, clauses: Ints) -> Ints:
        rows = {concept.label: row for row, concept in enumerate(self.ontology.concepts)}
        found, marks = tagged.found, np.zeros((len(rows), tagged.batch.num_rows), np.int8)
        opinions = mapped(found["opinion"], MARKS.__getitem__, np.int8)
        points, point_of = distinct(found["point"])
        for number, joined in enumerate(points):
            for label in filter(None, joined.split("|")):
                lines = point_of == number
                np.bitwise_or.at(marks[rows[label]], tagged.owner[lines], opinions[lines])
        makes_point = np.isin(clauses, clauses[np.array(list(map(bool, points)), bool)[point_of]])
        opinions[(opinions & AGAINST != 0) & ~makes_point] |= POINTLESS
        np.bitwise_or.at(marks, (mapped(found["feature"], rows.__getitem__, np.int32), tagged.owner), opinions)
        return marks


def _clause_keys(places: Ints, starts: Ints) -> Ints:
    return places.astype(np.int64) << 32 | starts
