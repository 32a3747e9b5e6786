"""Each mention's opinion and sentiment: the reader's, unless a user's own opinion term stands in it."""

from dataclasses import dataclass

import numpy as np

from onsi.core.arrays import Flags, Floats, Ints, owners, stretches
from onsi.ontology.baseline import corrected_opinions
from onsi.ontology.model import OPINIONS, Ontology, term_key
from onsi.tagging.reader.network import UNKNOWN, network
from onsi.tagging.reader.questions import Asked
from onsi.tagging.reader.reading import read
from onsi.text.clauses import Clauses
from onsi.text.phrasebook import Found, Phrasebook

_PRAISE, _COMPLAINT, _REQUEST, _NEUTRAL = range(len(OPINIONS))
# The size of a sure opinion's sentiment when the writer's tone adds nothing to it.
MILDEST = 0.3
# A request is less bad than a complaint.
REQUEST_SHARE = 0.7
# For a user's terms: "not bad" is less than "good", and a plain "good" stays well short of the end of the scale.
NEGATED, GAIN = -0.6, 0.8


@dataclass
class Verdicts:
    """For each mention, its place in `OPINIONS`, its sentiment, and the probability of that opinion."""

    opinions: Ints
    sentiments: Floats
    confidences: Floats

    def __getitem__(self, which: Flags | Ints) -> "Verdicts":
        return Verdicts(*(values[which] for values in vars(self).values()))

    @classmethod
    def of(cls, readings: Floats) -> "Verdicts":
        """Complaints and requests are one side, so that doubt between the two does not make a mention neutral."""
        praise, complaint, request, neutral, content = readings.T
        against = complaint + request
        opinions = np.where(praise > against, _PRAISE, np.where(request > complaint, _REQUEST, _COMPLAINT))
        opinions[neutral > np.maximum(praise, against)] = _NEUTRAL
        tone = np.where(praise > against, content, 1 - content)
        size = (MILDEST + (1 - MILDEST) * tone) * (1 - (1 - REQUEST_SHARE) * request)
        sentiments = ((praise - against) * size).round(3) + 0.0
        return cls(opinions, sentiments, readings[np.arange(len(opinions)), opinions])


@dataclass
class Subjects:
    """Mention `m` has terms at `positions[bounds[m]:bounds[m + 1]]`, with these positive weights."""

    positions: Ints
    weights: Floats
    bounds: Ints

    def means(self, values: Floats) -> Floats:
        """For each mention, the weighted mean of its terms' rows."""
        totals = np.add.reduceat(self.weights, self.bounds[:-1])[:, None]
        return np.asarray(np.add.reduceat(values * self.weights[:, None], self.bounds[:-1]) / totals)


class OpinionReader:
    """The reader, with an ontology's corrected opinion terms."""

    def __init__(self, ontology: Ontology) -> None:
        corrected = corrected_opinions(ontology)
        own = [opinion for opinion in ontology.opinions if term_key(opinion.label) in corrected]
        self._own = Phrasebook([opinion.label for opinion in own])
        self._polarities = np.zeros(self._own.size)
        self._polarities[self._own.entry_of_label] = [opinion.polarity for opinion in own]
        gone = corrected - {term_key(opinion.label) for opinion in own}
        self._dropped = Phrasebook([key for key in gone if ontology.baseline.opinions[key] is not None])
        self._network = network()

    def words(self, clauses: Clauses) -> Ints:
        """The tokens as the reader gets them. It is not shown an opinion term that a user has dropped."""
        words = self._network.words(clauses.tokens)
        if self._dropped.size:
            words[self._dropped.find(clauses).covered()] = UNKNOWN
        return words

    def verdicts(self, clauses: Clauses, subjects: Subjects, asked: Asked) -> Verdicts:
        verdicts = Verdicts.of(subjects.means(read(clauses, subjects.positions, asked, self.words(clauses))))
        if self._own.size and len(subjects.positions):
            mentions, _, polarities = self.rulings(clauses, subjects)
            sums = np.bincount(mentions, polarities, len(verdicts.opinions))
            decided = np.unique(mentions)
            # What is only wished for is neither praise nor complaint.
            decided = decided[verdicts.opinions[decided] != _REQUEST]
            verdicts.sentiments[decided] = np.tanh(GAIN * sums[decided]).round(3) + 0.0
            signs = np.sign(verdicts.sentiments[decided]).astype(int)
            verdicts.opinions[decided], verdicts.confidences[decided] = (
                np.take([_NEUTRAL, _PRAISE, _COMPLAINT], signs),
                1,
            )
        return verdicts

    def rulings(self, clauses: Clauses, subjects: Subjects) -> tuple[Ints, Found, Floats]:
        """Each pair of a mention and a user's term in it: the mention, the term, and its polarity there.

        A term is about the mentions in its part of the clause, or else in the nearest part before it, or else after it.
        """
        found = self._own.find(clauses)
        parts, mentions = np.unique([clauses.part_of[subjects.positions], owners(subjects.bounds)], axis=1)
        later = np.searchsorted(parts, clauses.part_of[found.positions], side="right")
        in_clause = np.append(clauses.clause_of[clauses.part_bounds[parts]], -1)
        clause = clauses.clause_of[found.positions]
        nearest = np.where(in_clause[later - 1] == clause, later - 1, later)
        found, part = found[in_clause[nearest] == clause], parts[nearest[in_clause[nearest] == clause]]
        first, end = np.searchsorted(parts, part), np.searchsorted(parts, part, side="right")
        found = found[np.repeat(np.arange(len(part)), end - first)]
        turns = np.where(clauses.is_negated(found.positions), NEGATED, 1)
        return mentions[stretches(first, end - first)], found, turns * self._polarities[found.entries]
