"""Learn the requirements from a bounded sample of the reviews, and from examples if there are any."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from onsi.cfslda.corpus import Corpus, term_counts
from onsi.cfslda.seeds import named_words
from onsi.requirements.candidates import candidate_terms
from onsi.requirements.confidence import judge_reviews
from onsi.requirements.enrichment import bag_of_words, corrected, first_weights
from onsi.requirements.model import Model
from onsi.requirements.neighbours import Neighbours
from onsi.requirements.relatedness import Meaning
from onsi.requirements.request import Request
from onsi.text.encoder import Encoder
from onsi.text.tokens import Flags, Floats, Ints

CLAUSES_EACH, CLAUSES_IN_ALL = 4000, 8000
MOST_TERMS, MOST_TERMS_TAUGHT = 100, 400
# A review is a confident case if its chance is within this of 0 or 1.
SURE = 0.3
# With fewer examples than this for or against a requirement, the confident cases vote beside them.
ENOUGH_EXAMPLES = 30


@dataclass
class _Lesson:
    """One requirement's enriched vector, and the texts that its classifier learns from."""

    weights: Floats
    relatedness: Floats
    voters: Flags
    relevant: Flags

    @classmethod
    def unlabelled(
        cls, relatedness: Floats, threshold: float, bag: sparse.csr_array, judged: Ints, chances: Floats
    ) -> "_Lesson":
        weights = corrected(first_weights(relatedness, threshold), relatedness, bag[judged], chances, MOST_TERMS)
        voters, relevant = np.zeros((2, bag.shape[0]), bool)
        voters[judged], relevant[judged] = np.minimum(chances, 1 - chances) < SURE, chances > 0.5
        return cls(weights, relatedness, voters, relevant)

    def teach(self, bag: sparse.csr_array, truth: Flags) -> None:
        """The examples are the first rows of `bag`."""
        size = len(truth)
        self.weights = corrected(self.weights, self.relatedness, bag[:size], truth * 1.0, MOST_TERMS_TAUGHT)
        self.voters &= min(truth.sum(), (~truth).sum()) < ENOUGH_EXAMPLES
        self.voters[:size], self.relevant[:size] = True, truth


def learn(reviews: Sequence[str], request: Request, encoder: Encoder) -> Model:
    meanings = [Meaning([*seed.name_terms, *seed.words], encoder, request.embedding_share) for seed in request.seeds]
    corpus = Corpus(list(dict.fromkeys([*request.examples.texts, *reviews])), named_words=named_words(request.seeds))
    terms = candidate_terms(corpus, meanings, request, encoder)
    vectors = encoder.encode(terms)
    counts = term_counts(corpus.clauses, terms)
    bag = bag_of_words(corpus.clauses, counts)
    budget = min(CLAUSES_EACH, CLAUSES_IN_ALL // len(meanings))
    lessons = []
    for meaning, truth in zip(meanings, request.truth.T, strict=True):
        relatedness = meaning.relatedness(terms, vectors)
        cases = judge_reviews(corpus, counts, relatedness, meaning, encoder, request.threshold, budget)
        lessons.append(_Lesson.unlabelled(relatedness, request.threshold, bag, *cases))
        if truth.any():
            lessons[-1].teach(bag, truth)
    return _model(request.names, terms, bag, lessons)


def _model(names: list[str], terms: list[str], bag: sparse.csr_array, lessons: list[_Lesson]) -> Model:
    weights = np.column_stack([lesson.weights for lesson in lessons])
    scores, used = bag @ weights, np.flatnonzero(weights.any(axis=1))
    return Model(
        names,
        [terms[index] for index in used],
        weights[used],
        np.column_stack([lesson.relatedness[used] for lesson in lessons]),
        [Neighbours(at, scores[lesson.voters], lesson.relevant[lesson.voters]) for at, lesson in enumerate(lessons)],
    )
