"""The chapter's CFSLDA, step for step. It needs no encoder."""

import logging
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import product

import numpy as np
from scipy import sparse
from scipy.special import logsumexp

from onsi.cfslda import topics as lda
from onsi.cfslda.corpus import Corpus
from onsi.core.arrays import Flags, Floats, Ints
from onsi.core.errors import OnsiError
from onsi.ontology.model import Feature, Ontology, Term

MAX_TOPICS = 100
COARSE = (2, 4, 8, 16, 32, 64, MAX_TOPICS)
ALPHAS, ETAS = (0.05, 0.2, 1.0), (0.01, 0.1)
SEARCH_ALPHA, SEARCH_ETA, SEARCH_WORDS = 0.2, 0.1, 30_000
BURN_IN, SAMPLES, LAG, FINAL_SWEEPS = 100, 10, 5, 400
# The chapter ends with 68 to 112 terms a feature; the two limits keep the file within its size.
MAX_TERMS, MAX_TERMS_A_FEATURE = 2000, 112

log = logging.getLogger(__name__)


def learn_classic(corpus: Corpus, count: int | None, seed: int) -> Ontology:
    nouns, matrix = _noun_matrix(corpus)
    documents = lda.documents(matrix)
    trial = documents[: np.searchsorted(np.cumsum([len(document) for document in documents]), SEARCH_WORDS) + 1]
    log.info("Choosing the number of topics and the priors.")
    count = count or _best_count(cache(lambda k: _harmonic_mean(trial, k, seed)), min(MAX_TOPICS, len(nouns)))
    alpha, eta = min(product(ALPHAS, ETAS), key=lambda priors: _perplexity(trial, len(nouns), count, seed, *priors))
    log.info("Sampling %d topics.", count)
    model = lda.sampler(documents, count, seed, alpha, eta)
    lda.sweep(model, FINAL_SWEEPS)
    features = _features(nouns, matrix, lda.assigned(model, len(nouns)))
    return Ontology(features, threshold=0.0, best_only=True, settings={"topics": count, "alpha": alpha, "eta": eta})


def extend_classic(corpus: Corpus, features: Sequence[Feature], seed: int) -> list[Feature]:
    """The same steps on new reviews, with one topic seeded by each feature whose top term they use."""
    nouns, matrix = _noun_matrix(corpus)
    seen = [feature for feature in features if feature.top_term in nouns]
    if not seen:
        return []
    scores = [{term.label: max(term.weight, 0) for term in feature.terms} for feature in seen]
    prior = np.array([[of_feature.get(noun, 0.0) for of_feature in scores] for noun in nouns])
    topics = lda.seeded_topics(matrix, prior * matrix.sum() / len(seen), 0, seed)
    listed = _correlated_terms(nouns, matrix, topics, np.array([nouns.index(f.top_term or "") for f in seen]))
    return [Feature(feature.label, terms) for feature, terms in zip(seen, listed, strict=True)]


def _noun_matrix(corpus: Corpus) -> tuple[list[str], sparse.csr_array]:
    vocabulary = corpus.vocabulary
    words = np.array([" " not in term for term in vocabulary.terms], bool)
    nouns = np.flatnonzero(vocabulary.nouns & words & ~vocabulary.maybe_names)
    if len(nouns) < 2:
        raise OnsiError("Too few nouns recur in these reviews to find topics; give more reviews.")
    matrix = (corpus.by_review @ corpus.counts[:, nouns]).tocsr()
    matrix.sort_indices()
    return [vocabulary.terms[noun] for noun in nouns], matrix


def _best_count(likelihood: Callable[[int], float], most: int) -> int:
    """Coarse to fine."""

    def best(counts: Iterable[int]) -> int:
        return max(sorted({min(max(count, 2), most) for count in counts}), key=likelihood)

    count = best(COARSE)
    step = count // 3
    while step:
        count, step = best([count - step, count, count + step]), step // 2
    return count


def _harmonic_mean(documents: lda.Documents, count: int, seed: int) -> float:
    """The logarithm of the harmonic mean of P(words | assignments) over samples (Griffiths and Steyvers)."""
    model = lda.sampler(documents, count, seed, SEARCH_ALPHA, SEARCH_ETA)
    lda.sweep(model, BURN_IN)
    samples = []
    for _ in range(SAMPLES):
        lda.sweep(model, LAG)
        samples.append(lda.word_likelihood(model))
    return float(np.log(SAMPLES) - logsumexp(-np.array(samples)))


def _perplexity(documents: lda.Documents, terms: int, count: int, seed: int, alpha: float, eta: float) -> float:
    """Of one word held out from each document that has several."""
    pick = np.random.default_rng(seed).integers(0, [len(document) for document in documents])
    held = {at: documents[at][place] for at, place in enumerate(pick) if len(documents[at]) > 1}
    rest = [words[:place] + words[place + (len(words) > 1) :] for words, place in zip(documents, pick, strict=True)]
    model = lda.sampler(rest, count, seed, alpha, eta)
    lda.sweep(model, BURN_IN)
    scores = lda.assigned(model, terms).scores
    chances = [scores[int(held[at])] @ doc.get_topic_dist() for at, doc in enumerate(model.docs) if at in held]
    return float(np.exp(-np.log(chances).mean())) if chances else 1.0


def pearson(matrix: sparse.csr_array, columns: Ints) -> Floats:
    """Every column's correlation with the chosen ones, over the rows. A constant column correlates with nothing."""
    matrix, rows = matrix.astype(float), matrix.shape[0]
    means = matrix.sum(axis=0) / rows
    covariance = (matrix.T @ matrix[:, columns]).toarray() / rows - np.outer(means, means[columns])
    spread = np.sqrt(np.maximum((matrix * matrix).sum(axis=0) / rows - means**2, 1e-12))
    return np.asarray(covariance / np.outer(spread, spread[columns]))


def joins(correlations: Floats) -> Flags:
    """A term joins every feature with whose top term it correlates above zero."""
    return correlations > 1e-9


def _features(terms: list[str], matrix: sparse.csr_array, topics: lda.Topics) -> list[Feature]:
    """Topics with one top term are one feature."""
    used = topics.counts[:, topics.counts.any(axis=0)]
    tops, feature_of = np.unique(used.argmax(axis=0), return_inverse=True)
    merged = lda.Topics(used @ np.eye(len(tops))[feature_of], topics.eta)
    listed = _correlated_terms(terms, matrix, merged, tops)
    return [Feature(terms[top].capitalize(), members, terms[top]) for top, members in zip(tops, listed, strict=True)]


def _correlated_terms(terms: list[str], matrix: sparse.csr_array, topics: lda.Topics, tops: Ints) -> list[list[Term]]:
    scores, correlations = topics.scores, pearson(matrix, tops)
    correlations[tops, np.arange(len(tops))] = 1
    belongs, most = joins(correlations), min(MAX_TERMS_A_FEATURE, MAX_TERMS // len(tops))
    listed = []
    for column in range(len(tops)):
        members = [at for at in np.lexsort((-correlations[:, column], -scores[:, column])) if belongs[at, column]][
            :most
        ]
        rows = [(terms[at], float(f"{scores[at, column]:.3g}"), float(correlations[at, column])) for at in members]
        listed.append([Term(label, score, score, float(f"{correlation:.3g}")) for label, score, correlation in rows])
    return listed
