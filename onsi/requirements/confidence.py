"""Which reviews are surely about a requirement and which surely are not, without any label."""

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import Ridge

from onsi.cfslda.corpus import Corpus
from onsi.requirements.relatedness import Meaning
from onsi.text.encoder import Encoder
from onsi.text.tokens import Flags, Floats, Ints

STEEPNESS = 40


def judge_reviews(
    corpus: Corpus,
    counts: sparse.csr_array,
    relatedness: Floats,
    meaning: Meaning,
    encoder: Encoder,
    threshold: float,
    budget: int,
) -> tuple[Ints, Floats]:
    """The reviews that could be judged by encoding `budget` clauses, and the chance that each meets the requirement.

    The threshold is absolute, so that a requirement which nobody mentions gets no review.
    """
    best_term = (counts > 0).multiply(np.maximum(relatedness, 0)).max(axis=1).toarray()
    promising = np.flatnonzero(best_term > threshold / 2)
    judged = _affordable(corpus, promising, best_term, budget)
    read = promising[judged[corpus.clauses.texts[promising]]]
    chances = np.zeros(len(corpus.texts))
    if len(read):
        vectors, share = encoder.encode([corpus.quotes[clause] for clause in read]), meaning.embedding_share
        related = share * meaning.cosine(vectors) + (1 - share) * best_term[read]
        own = expit(STEEPNESS * (related - threshold))
        # Clauses that mean the same should get the same answer. More smoothing would drown a rare requirement.
        smoothed = Ridge(alpha=10).fit(vectors, own).predict(vectors).clip(0, 1)
        np.maximum.at(chances, corpus.clauses.texts[read], own + share / 4 * (smoothed - own))
    return np.flatnonzero(judged), chances[judged]


def _affordable(corpus: Corpus, promising: Ints, best_term: Floats, budget: int) -> Flags:
    """Reviews with closely related terms go first, but not strictly: the looser terms need evidence too."""
    size, owner = len(corpus.texts), corpus.clauses.texts[promising]
    priority, cost = np.zeros(size), np.bincount(owner, minlength=size)
    np.maximum.at(priority, owner, best_term[promising])
    # The reviews are in a seeded order, so their position is a random number.
    order = np.argsort(np.arange(size) / size - priority**2 * 4, kind="stable")
    judged = cost == 0
    judged[order[np.cumsum(cost[order] * (cost[order] <= budget)) <= budget]] = True
    return np.asarray(judged & (cost <= budget))
