"""The chance that each review is about a requirement, estimated without any label."""

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import Ridge

from onsi.cfslda.corpus import Corpus
from onsi.core.arrays import Flags, Floats, Ints
from onsi.requirements.relatedness import SURE, Meaning
from onsi.text.encoder import Encoder

# The log odds that a clause gains for each unit of relatedness above the threshold.
SLOPE = 40
# Where only the catalogue vouches for a clause's best term, it counts as this related, and the clause's sense decides.
CATALOGUE_ONLY = 0.4
# Clauses that mean the same should get the same label, so each moves this far towards a ridge regression's, which has
# this L2 penalty.
SMOOTHING, RIDGE = 0.7, 2
# With this many clauses the regression earns half that trust. With a handful it would give each the mean.
FEW_CLAUSES = 100
# A clause is worth encoding if its best term's relatedness is this share of the threshold.
PROMISING = 0.5
# How far reviews with closely related terms move up the queue. Not all the way: looser terms need evidence too.
PRECEDENCE = 4


def pseudo_labels(
    corpus: Corpus,
    counts: sparse.csr_array,
    relatedness: Floats,
    meaning: Meaning,
    encoder: Encoder,
    threshold: float,
    budget: int,
) -> tuple[Ints, Floats]:
    """The reviews that could be labelled by encoding `budget` tokens, and the chance that each meets the requirement.

    The threshold is absolute, so that a requirement which nobody mentions gets no review.
    """
    best_term = (counts > 0).multiply(relatedness).max(axis=1).toarray()
    promising = np.flatnonzero(best_term > PROMISING * threshold)
    labelled = _affordable(corpus, promising, best_term, budget)
    read = promising[labelled[corpus.clauses.texts[promising]]]
    vectors, share = encoder.encode([corpus.quotes[clause] for clause in read]), meaning.embedding_share
    related = share * meaning.cosine(vectors) + (1 - share) * np.where(
        best_term[read] == SURE, CATALOGUE_ONLY, best_term[read]
    )
    own, chances = expit(SLOPE * (related - threshold)), np.zeros(len(corpus.texts))
    if len(read):
        trust = SMOOTHING * share * len(read) / (len(read) + FEW_CLAUSES)
        own += trust * (Ridge(RIDGE).fit(vectors, own).predict(vectors).clip(0, 1) - own)
    np.maximum.at(chances, corpus.clauses.texts[read], own)
    return np.flatnonzero(labelled), chances[labelled]


def _affordable(corpus: Corpus, promising: Ints, best_term: Floats, budget: int) -> Flags:
    size, owner = len(corpus.texts), corpus.clauses.texts[promising]
    priority, cost = np.zeros(size), np.bincount(owner, np.diff(corpus.clauses.bounds)[promising], size)
    np.maximum.at(priority, owner, best_term[promising])
    # The reviews are in a seeded order, so their position is a random number.
    order = np.argsort(np.arange(size) / size - PRECEDENCE * priority**2, kind="stable")
    labelled = cost == 0
    labelled[order[np.cumsum(cost[order] * (cost[order] <= budget)) <= budget]] = True
    return np.asarray(labelled & (cost <= budget))
