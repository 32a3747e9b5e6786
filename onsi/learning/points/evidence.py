"""What the catalogue, the encoder and the reviews say of each term as a sign of each point."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from onsi.cfslda.correlation import best_other
from onsi.cfslda.space import Space
from onsi.core.arrays import Flags, Floats
from onsi.learning.points.cues import CueTerms
from onsi.learning.points.drafts import Draft
from onsi.learning.points.lending import LENT, Lending
from onsi.learning.points.trained import meanings
from onsi.ontology.model import MAKES_POINT, OPINIONS, PRAISE, REQUEST
from onsi.text.encoder import unit

# The weigher was trained with these constants and measures, so train it again after changing one.
# A clause counts as having an opinion from this probability on. The matcher decides later, mention by mention.
LIKELY = 0.3
# With this many clauses that hold a cue, those count half as much in a point's direction as its statement does.
HALF_TRUST = 3
# A term that is no cue is weighed only if its uses, or the word itself, have this cosine with the point.
NEAR_IN_USE, NEAR_AS_A_WORD = 0.2, 0.3
# How much of a cue a term is in each of the `Roles`.
CUE_STRENGTHS = (1.0, 0.3, 0.6)

# Each has a value for every pair that is weighed.
Measures = Iterator[NDArray[Any]]


def may_make(chances: Floats, opinion: str, least: float = LIKELY) -> Flags:
    """The clauses that are likely enough to have an opinion which makes such a point."""
    return np.asarray(chances[:, [OPINIONS.index(each) for each in MAKES_POINT[opinion]]].sum(axis=1) >= least)


class Evidence:
    """Row `i` of `table` has the measures of the term `rows[i]` for the draft `columns[i]`.

    `chances` are the probabilities of the opinions in each clause of the corpus, and `present` has its terms.
    """

    def __init__(self, space: Space, chances: Floats, drafts: Sequence[Draft], usual: Sequence[Draft]) -> None:
        self.terms = CueTerms(space, [*drafts, *usual])
        self.present, self.known = (
            self.terms.present(space.corpus.clauses),
            Lending(self.terms, drafts, usual, space.encoder),
        )
        self._space, self._opinions = space, np.array([draft.opinion for draft in drafts])
        self._kinds = np.array([list(MAKES_POINT).index(draft.opinion) for draft in drafts])
        self._eligible = np.column_stack([may_make(chances, opinion) for opinion in MAKES_POINT]).astype(np.float32)
        cued = self.known.cues.held_by(self.present).tocoo()
        cued.data *= self._eligible[cued.row, self._kinds[cued.col]]
        self._cued, self._directions = cued.tocsr(), unit(self.known.vectors - meanings().centre)
        as_a_word, to_cued = self._cosines(space.words, self._directions), self._cosines(space.vectors, self._as_cued())
        self.rows, self.columns = self._worth_weighing((to_cued > NEAR_IN_USE) | (as_a_word > NEAR_AS_A_WORD))
        groups = self._of_the_term(), self._of_the_point(), self._by_cues(), self._by_meaning(as_a_word, to_cued)
        self.table = np.column_stack([values.astype(np.float32) for values in chain(*groups, self._by_the_reviews())])

    def _as_cued(self) -> Floats:
        """Each point's direction among these reviews, turned towards the clauses that hold its cues."""
        space, cued, eligible = self._space, self._cued[self._space.sampled], self._eligible[self._space.sampled]
        # What all complaints have in common says nothing of which complaint a clause makes.
        moods = (eligible.T @ space.clauses / (eligible.sum(axis=0)[:, None] + 10))[self._kinds]
        here, count = unit(unit(self.known.vectors - space.centre) - moods), cued.sum(axis=0)[:, None]
        return unit(here + count / (count + HALF_TRUST) * unit(cued.T @ space.clauses - count * moods))

    def _worth_weighing(self, is_near: Flags) -> tuple[NDArray[np.intp], ...]:
        space, known = self._space, self.known
        may_join = self._padded(space.telling | (space.is_phrase & ~space.general & ~space.brands))[:, None]
        is_cue = (known.cues.total + known.lent.total > LENT / 4).toarray()
        return np.nonzero(is_cue | may_join & (is_near | (known.said + known.subject >= LENT).toarray()))

    def _of_the_term(self) -> Measures:
        space = self._space
        focus = np.linalg.norm(space.vectors, axis=1)
        for values in (focus, space.telling, space.nouns, space.describes, space.reviewed_things, space.general):
            yield self._padded(values)[self.rows]
        yield np.array([len(key) > 1 for key in self.terms.keys])[self.rows]

    def _of_the_point(self) -> Measures:
        known, praises = self.known, self._opinions == PRAISE
        own_words = (known.own.total * known.said > 0).astype(np.float32)
        is_beyond_lenders = (own_words > own_words * (known.lent.total + known.subject >= LENT)).sum(axis=0) > 0
        has_siblings = 1 - np.where(praises, praises.sum(), (~praises).sum()) ** -0.5
        like_all_reviews = self._directions @ (self._space.centre - meanings().centre)
        for values in (
            *(praises, self._opinions == REQUEST, has_siblings, like_all_reviews),
            *(known.is_usual, known.nearest, known.whole.sum(axis=0) > 0),
            *(np.log1p(own_words.sum(axis=0)), is_beyond_lenders),
        ):
            yield values[self.columns]

    def _by_cues(self) -> Measures:
        known = self.known
        alone, topic, predicate = (role * strength for role, strength in zip(known.cues, CUE_STRENGTHS, strict=True))
        strengths = alone.maximum(topic).maximum(predicate)
        of_its_words = self.terms.words_of_phrases @ strengths
        yield from map(self._paired, (*known.lent, *known.own, known.said, known.whole, known.subject, of_its_words))
        yield self._of_siblings(strengths.toarray())

    def _by_meaning(self, as_a_word: Floats, to_cued: Floats) -> Measures:
        for cosines in (as_a_word, to_cued, self._cosines(self._space.vectors, self._directions)):
            yield cosines[self.rows, self.columns]
            yield self._of_siblings(cosines)
        to_usual = self._cosines(self._space.vectors, unit(self.known.usual_vectors - meanings().centre))
        nearest_rival = np.zeros(len(self.rows))
        for column, rivals in enumerate(self.known.rivals):
            pairs = np.flatnonzero(self.columns == column)
            nearest_rival[pairs] = (to_usual[self.rows[pairs]] * rivals).max(axis=1, initial=0)
        yield nearest_rival

    def _by_the_reviews(self) -> Measures:
        """Among the clauses that have the point's opinion."""
        kinds = self._kinds[self.columns]
        uses, clauses = (self.present.T @ self._eligible)[self.rows, kinds], self._eligible.sum(axis=0)[kinds]
        cued, with_a_cue = self._cued.sum(axis=0)[self.columns], self._paired(self.present.T @ self._cued)
        yield from (np.log1p(uses), np.log((uses + 1) / (clauses + 1)), np.log((cued + 1) / (clauses + 1)))
        yield from (np.sqrt(with_a_cue / (uses + 1)), np.sqrt(with_a_cue / (cued + 1)))
        yield (uses + 0.5) / (self.present.sum(axis=0)[self.rows] + 1)

    def _of_siblings(self, values: Floats) -> Floats:
        """The term's highest value for any other draft on the same side."""
        others = np.zeros_like(values)
        for side in (self._opinions == PRAISE, self._opinions != PRAISE):
            others[:, side] = best_other(values[:, side])
        return np.asarray(others[self.rows, self.columns])

    def _paired(self, table: sparse.csr_array) -> Floats:
        return np.asarray(table.toarray()[self.rows, self.columns])

    def _cosines(self, terms: Floats, directions: Floats) -> Floats:
        return self._padded(terms @ directions.T.astype(np.float32))

    def _padded(self, values: NDArray[Any]) -> NDArray[Any]:
        """With zeros for the terms that the space lacks."""
        return np.pad(values, [(0, len(self.terms.labels) - len(values)), *[(0, 0)] * (values.ndim - 1)])
