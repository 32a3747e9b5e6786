"""Learn the requirements from a bounded sample of the reviews, and from examples if there are any."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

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
from onsi.text.tokens import Flags, Floats

CLAUSES_EACH, CLAUSES_IN_ALL = 4000, 8000
MOST_TERMS, MOST_TERMS_TAUGHT = 100, 400
SURE = 0.3
# With fewer examples than this for or against a requirement, the confident reviews vote beside them.
ENOUGH_EXAMPLES = 30


@dataclass
class _Lesson:
    """One requirement's enriched vector, and the texts that its classifier learns from."""

    weights: Floats
    relatedness: Floats
    voters: Flags
    relevant: Flags


def learn(reviews: Sequence[str], request: Request, encoder: Encoder) -> Model:
    names, examples, threshold = [seed.name for seed in request.seeds], request.examples, request.threshold
    meanings = [Meaning([*seed.subjects, *seed.words], encoder, request.embedding_share) for seed in request.seeds]
    texts = [*(text for text, _ in examples), *reviews]
    corpus = Corpus(texts, named_words=named_words(request.seeds))
    terms = candidate_terms(corpus, meanings, examples, encoder, threshold)
    vectors = encoder.encode(terms)
    counts, bag = term_counts(corpus.clauses, terms), bag_of_words(corpus.clauses, terms)
    budget = min(CLAUSES_EACH, CLAUSES_IN_ALL // len(meanings))
    lessons = []
    for name, meaning in zip(names, meanings, strict=True):
        relatedness = meaning.relatedness(terms, vectors)
        judged, chances = judge_reviews(corpus, counts, relatedness, meaning, encoder, threshold, budget)
        weights = corrected(first_weights(relatedness, threshold), relatedness, bag[judged], chances, MOST_TERMS)
        voters, relevant = np.zeros((2, len(texts)), bool)
        voters[judged], relevant[judged] = np.minimum(chances, 1 - chances) < SURE, chances > 0.5
        truth = np.array([name in labels for _, labels in examples], bool)
        if truth.any():
            weights = corrected(weights, relatedness, bag[: len(truth)], truth * 1.0, MOST_TERMS_TAUGHT)
            voters &= min(truth.sum(), (~truth).sum()) < ENOUGH_EXAMPLES
            voters[: len(truth)], relevant[: len(truth)] = True, truth
        lessons.append(_Lesson(weights, relatedness, voters, relevant))
    weights = np.column_stack([lesson.weights for lesson in lessons])
    scores, used = bag @ weights, np.flatnonzero(weights.any(axis=1))
    return Model(
        names,
        [terms[index] for index in used],
        weights[used],
        np.column_stack([lesson.relatedness[used] for lesson in lessons]),
        [Neighbours(at, scores[lesson.voters], lesson.relevant[lesson.voters]) for at, lesson in enumerate(lessons)],
    )
