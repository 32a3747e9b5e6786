"""Tell the reviews that a team can act on from empty praise, gibberish and spam."""

from enum import IntEnum

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge

from onsi.cfslda.corpus import Corpus
from onsi.cfslda.vocabulary import incidence
from onsi.requirements.spam import is_gibberish
from onsi.text.clauses import Clauses
from onsi.text.encoder import Encoder
from onsi.text.english import review_kinds
from onsi.text.english.lemmas import lemma
from onsi.text.language import Status, statuses
from onsi.text.tokens import Flags, Floats, Ints

SAMPLE_CLAUSES, SAMPLE_REVIEWS = 4000, 10_000


class Kind(IntEnum):
    INFORMATIVE = 0
    EMPTY_PRAISE = 1
    VAGUE = 2
    PROMOTION = 3
    FLOOD = 4
    GIBBERISH = 5
    NOT_ENGLISH = 6
    EMPTY = 7


class KindReader:
    """The encoder classifies a sample of clauses, and its verdicts become weights of words."""

    def __init__(self, reviews: Corpus, encoder: Encoder) -> None:
        patterns, kinds = _patterns()
        corpus = Corpus([*patterns, *reviews.texts[:SAMPLE_REVIEWS]])
        clauses = corpus.clauses
        chosen = corpus.distinct_clauses(np.arange(len(clauses)), SAMPLE_CLAUSES)
        vectors = encoder.encode([corpus.quotes[clause] for clause in chosen])
        directions, offsets = _judges(encoder.encode(patterns), kinds, vectors, _wordiness(clauses)[chosen])
        used = np.unique(clauses.tokens.ids[np.isin(clauses.clause_of, chosen)])
        words = sorted({lemma(clauses.tokens.words[word]) for word in used.tolist()})
        self._columns = {word: column for column, word in enumerate(words)}
        # A word that the sample has only once or twice keeps most of what its own vector says.
        word_vectors = encoder.encode(words)
        prior = (word_vectors - word_vectors.mean(axis=0)) @ directions / 2
        bag = self._bag(clauses)[chosen]
        ridge = Ridge(alpha=0.3).fit(bag, vectors @ directions + offsets - bag @ prior)
        self._weights, self._offsets = prior + ridge.coef_.T, ridge.intercept_

    def _bag(self, clauses: Clauses) -> sparse.csr_array:
        """Clauses by words, each row at length 1."""
        columns = clauses.tokens.lookup(lambda word: self._columns.get(lemma(word), -1), np.int32)
        bag = incidence(clauses.clause_of[columns >= 0], columns[columns >= 0], (len(clauses), len(self._columns)))
        sizes = np.diff(bag.indptr)
        bag.data = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes)
        return bag

    def kinds(self, clauses: Clauses) -> Ints:
        """A `Kind` for each text, floods apart. One clause to act on is enough."""
        tokens, size = clauses.tokens, clauses.tokens.text_count
        actionable, promoting, praising = (self._bag(clauses) @ self._weights + self._offsets).T
        words = np.bincount(clauses.clause_of, tokens.is_word, len(clauses))
        informs = (actionable + _wordiness(clauses) > 0) & (words > 0)
        status = statuses(tokens)
        reasons = {
            Kind.EMPTY: np.bincount(clauses.texts, words, size) == 0,
            Kind.NOT_ENGLISH: status == Status.NOT_ENGLISH,
            Kind.GIBBERISH: is_gibberish(tokens),
            Kind.VAGUE: status == Status.NON_ANSWER,
            Kind.PROMOTION: np.bincount(clauses.texts, promoting * words, size) > 0,
            Kind.INFORMATIVE: np.bincount(clauses.texts, informs, size) > 0,
            Kind.EMPTY_PRAISE: np.bincount(clauses.texts, praising * words, size) > 0,
        }
        return np.select(list(reasons.values()), list(reasons), Kind.VAGUE).astype(np.int8)


def _patterns() -> tuple[list[str], Ints]:
    kinds = {text: kind for kind in list(Kind)[:4] for text in getattr(review_kinds, kind.name)}
    return list(kinds), np.array(list(kinds.values()))


def _judges(patterns: Floats, kinds: Ints, sample: Floats, wordiness: Floats) -> tuple[Floats, Floats]:
    """Directions and offsets that give the log odds of three things: informative, promotion, and praise."""

    def judge(vectors: Floats, truth: Flags) -> LogisticRegression:
        return LogisticRegression(C=10, class_weight="balanced").fit(vectors, truth)

    informative = kinds == Kind.INFORMATIVE
    verdicts = judge(patterns, informative).decision_function(sample) + wordiness > 0
    rest = np.isin(kinds, [Kind.EMPTY_PRAISE, Kind.VAGUE])
    judges = [
        # Learning again from its own verdicts fits the judge to the way that these reviewers write.
        LogisticRegression(C=3).fit(np.vstack([patterns, sample]), np.append(informative, verdicts)),
        judge(patterns, kinds == Kind.PROMOTION),
        judge(patterns[rest], kinds[rest] == Kind.EMPTY_PRAISE),
    ]
    return np.vstack([each.coef_ for each in judges]).T, np.concatenate([each.intercept_ for each in judges])


def _wordiness(clauses: Clauses) -> Floats:
    """What its length adds to the log odds that a clause is informative."""
    words = np.bincount(clauses.clause_of, clauses.tokens.is_word, len(clauses))
    return np.asarray(0.4 * np.log(np.clip(words, 1, 15) / 6))
