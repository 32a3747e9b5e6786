"""What an ontology says of every review of a collection, kept up to date by tagging few of them again."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from onsi.analysis.sums.cells import Cells, Concepts
from onsi.core.arrays import Flags, Ints, numbers
from onsi.ontology.model import OPINIONS, Feature, Ontology, Point
from onsi.tagging.bands import TAGGED, bands_of
from onsi.tagging.batches import in_parallel
from onsi.tagging.matcher import Matcher
from onsi.web.work.affected import affected, changed_opinions, standing
from onsi.web.work.collection import Collection
from onsi.web.work.reading import Memory, Reading

# A review's marks for a concept: a bit for each opinion that it is mentioned with, and one for a complaint about it
# that makes no point.
MARKS = {opinion: 1 << place for place, opinion in enumerate(OPINIONS)}
MENTIONED, POINTLESS = sum(MARKS.values()), 1 << len(OPINIONS)


@dataclass
class _Part:
    """What was found in the reviews at `places`. `clauses` are the keys of those with a mention."""

    places: Ints
    marks: Ints
    bands: Ints
    clauses: Ints
    complaints: Ints
    memory: Memory


class Tags:
    """`marks` and the bands have a row for each of the ontology's concepts and a column for each review.

    `complaints` has a row for each complaining clause, with its review's place, its start and its end.
    """

    def __init__(self, ontology: Ontology, reviews: Collection, earlier: "Tags | None" = None) -> None:
        self.ontology, self.reviews, self._matcher = ontology, reviews, Matcher(ontology)
        self.rows = {concept.iri: row for row, concept in enumerate(ontology.concepts)}
        self.marks, self._bands = np.zeros((2, len(self.rows), len(reviews)), np.int8)
        self._lacks_bands: set[str | None] = set()
        self._memory: Memory = Memory()
        if earlier and not changed_opinions(earlier.ontology, ontology):
            self._memory = earlier._memory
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
        self._memory = self._memory.joined([part.memory for part in parts])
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

    def read(self, batch: pa.Table, places: Ints) -> Reading:
        return Reading(self._matcher, batch, self.reviews.prompts, places, self._memory)

    def _parts(self, places: Ints, with_complaints: bool = False) -> Iterator[_Part]:
        return in_parallel(lambda pair: self._part(*pair, with_complaints), self.reviews.batches(places))

    def _part(self, batch: pa.Table, places: Ints, with_complaints: bool) -> _Part:
        reading, concepts = self.read(batch, places), Concepts(self.ontology)
        found, owner, cells = reading.tagged.found, reading.tagged.owner, Cells(concepts, reading.tagged)
        rows = np.array([self.rows[concept.iri] for concept in concepts.all], int)[cells.concept]
        marks = np.zeros((len(self.rows), len(places)), np.int8)
        np.bitwise_or.at(
            marks, (rows, owner[cells.mention]), 1 << cells.opinion | np.int8(POINTLESS) * cells.lacks_point()
        )
        bands = np.array(list(bands_of(reading.matches, self.ontology.concepts)), np.int8).reshape(-1, len(places))
        complaints = reading.complaints() if with_complaints else np.zeros((0, 3), np.int64)
        complaints[:, 0] = places[complaints[:, 0]]
        clauses = _clause_keys(places[owner], numbers(found["start"]))
        return _Part(places, marks, bands, clauses, complaints, reading.reader.new)


def _clause_keys(places: Ints, starts: Ints) -> Ints:
    return places.astype(np.int64) << 32 | starts
