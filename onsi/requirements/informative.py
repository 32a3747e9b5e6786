"""Tell the reviews that a team can act on from empty praise, gibberish and spam."""

from enum import IntEnum

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge

from onsi.cfslda.corpus import Corpus
from onsi.cfslda.vocabulary import incidence
from onsi.core.arrays import Flags, Floats, Ints
from onsi.ontology.model import COMPLAINT, OPINIONS, REQUEST
from onsi.requirements.spam import is_gibberish
from onsi.tagging.reader.reading import clause_opinions
from onsi.text.clauses import Clauses
from onsi.text.encoder import Encoder
from onsi.text.english.lemmas import lemma
from onsi.text.english.review_kinds import EXAMPLES
from onsi.text.language import Status, statuses

# The clauses that the encoder reads. Beside the reader, four times as many were no more accurate.
SAMPLE_CLAUSES = 1000
# scikit-learn's C for the few examples alone, and for those with the pseudo-labelled sample.
EXAMPLES_C, SAMPLE_C = 10, 3
# A word's weight is shrunk, with this L2 penalty, towards this share of what its own vector says.
RIDGE, OWN_SHARE = 0.3, 0.5
# The log odds that a clause is informative: from its words, its opinion and its length. Fitted to labelled app reviews.
BY_WORDS, BY_OPINION, BY_LENGTH, INTERCEPT = 0.8, {COMPLAINT: 3.5, REQUEST: 4.0}, 1.0, -2.8
# Length is the logarithm of a clause's words over the usual number. More words than the most add nothing.
USUAL_WORDS, MOST_WORDS = 6, 15
# What length adds to the log odds of the pseudo-labels, which know nothing of opinions.
BY_LENGTH_ALONE = 0.4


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
        examples, kinds = _examples()
        corpus = Corpus([*examples, *reviews.texts[:SAMPLE_CLAUSES]])
        clauses = corpus.clauses
        chosen = corpus.distinct_clauses(np.arange(len(clauses)), SAMPLE_CLAUSES)
        vectors = encoder.encode([corpus.quotes[clause] for clause in chosen])
        directions, offsets = _classifiers(encoder.encode(examples), kinds, vectors, _length(clauses)[chosen])
        used = np.unique(clauses.tokens.ids[np.isin(clauses.clause_of, chosen)])
        words = sorted({lemma(clauses.tokens.words[word]) for word in used.tolist()})
        self._columns = {word: column for column, word in enumerate(words)}
        # A word that the sample has only once or twice keeps most of what its own vector says.
        word_vectors = encoder.encode(words)
        prior = OWN_SHARE * (word_vectors - word_vectors.mean(axis=0)) @ directions
        bag = self._bag(clauses)[chosen]
        ridge = Ridge(RIDGE).fit(bag, vectors @ directions + offsets - bag @ prior)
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
        opinion = clause_opinions(clauses) @ [BY_OPINION.get(name, 0) for name in OPINIONS]
        informs = (BY_WORDS * actionable + opinion + BY_LENGTH * _length(clauses) + INTERCEPT > 0) & (words > 0)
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


def _examples() -> tuple[list[str], Ints]:
    kinds = {text: kind for kind in Kind for text in EXAMPLES.get(kind.name, ())}
    return list(kinds), np.array(list(kinds.values()))


def _classifiers(examples: Floats, kinds: Ints, sample: Floats, length: Floats) -> tuple[Floats, Floats]:
    """Directions and offsets that give the log odds of three things: informative, promotion, and praise."""

    def balanced(vectors: Floats, truth: Flags) -> LogisticRegression:
        return LogisticRegression(C=EXAMPLES_C, class_weight="balanced").fit(vectors, truth)

    informative = kinds == Kind.INFORMATIVE
    verdicts = balanced(examples, informative).decision_function(sample) + BY_LENGTH_ALONE * length > 0
    rest = np.isin(kinds, [Kind.EMPTY_PRAISE, Kind.VAGUE])
    classifiers = [
        # Self-training fits the classifier to the way that these reviewers write.
        LogisticRegression(C=SAMPLE_C).fit(np.vstack([examples, sample]), np.append(informative, verdicts)),
        balanced(examples, kinds == Kind.PROMOTION),
        balanced(examples[rest], kinds[rest] == Kind.EMPTY_PRAISE),
    ]
    return np.vstack([each.coef_ for each in classifiers]).T, np.concatenate([each.intercept_ for each in classifiers])


def _length(clauses: Clauses) -> Floats:
    words = np.bincount(clauses.clause_of, clauses.tokens.is_word, len(clauses))
    return np.asarray(np.log(np.clip(words, 1, MOST_WORDS) / USUAL_WORDS))
