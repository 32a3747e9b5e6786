"""Step 2: a requirement's enriched vector. Relatedness proposes its weights and labelled reviews correct them."""

import numpy as np
from scipy import sparse

from onsi.cfslda.regression import logistic
from onsi.core.arrays import Floats, Ints
from onsi.requirements.relatedness import SURE
from onsi.text.clauses import Clauses

# The log odds that a review is relevant are SLOPE × (score − EVEN_ODDS). A score of 1, an ontology's threshold, is
# then a chance of about a third, where a missed review and a wrong one cost the same F1.
SLOPE, EVEN_ODDS = 2.2, 1.3
# A first weight rises with relatedness along this power, so that the many barely related terms add up to little.
SEED_WEIGHT, CURVE = 3, 1.5
# The standard deviation of the prior around a first weight grows with relatedness: related terms move more readily.
LEAST_DEVIATION, DEVIATION = 0.2, 1.4
# It takes many reviews to overrule the catalogue on a sure term.
SURE_DEVIATION = 0.5
# Whole reviews share more terms than clauses do, so the fit needs more steps, and smaller ones, to settle.
STEPS, STEP_SIZE = 200, 0.25
# A smaller weight changes hardly a verdict.
LEAST_WEIGHT = 0.05
# Between these lengths in tokens, a term counts by the inverse square root of the review's length.
SHORT_REVIEW, LONG_REVIEW = 30, 240


def bag_of_words(clauses: Clauses, counts: sparse.csr_array) -> sparse.csr_array:
    """Reviews by terms, from `counts` of clauses by terms.

    A term counts once, and for less in a long review, where chance alone brings more of them.
    """
    tokens = clauses.tokens
    found = counts.tocoo()
    bag = sparse.csr_array((found.data, (clauses.texts[found.row], found.col)), (tokens.text_count, counts.shape[1]))
    worth = np.sqrt(SHORT_REVIEW / np.clip(np.diff(tokens.text_bounds), SHORT_REVIEW, LONG_REVIEW))
    bag.data = np.repeat(worth, np.diff(bag.indptr))
    return bag


def first_weights(relatedness: Floats, threshold: float) -> Floats:
    """0 up to the threshold, and for a seed word enough in a review of any length."""
    return np.asarray(SEED_WEIGHT * (np.maximum(relatedness - threshold, 0) / (1 - threshold)) ** CURVE)


def corrected(weights: Floats, relatedness: Floats, bag: sparse.csr_array, truth: Floats, most: int) -> Floats:
    """The weights moved towards the truth. Beside the seed words and the catalogue's sure terms, `most` terms stay."""
    l2_penalty = np.where(relatedness == SURE, SURE_DEVIATION, LEAST_DEVIATION + DEVIATION * relatedness) ** -2

    def fitted(terms: Ints) -> Floats:
        guess, penalty = weights[terms, None], l2_penalty[terms, None]
        return logistic(
            bag[:, terms], truth[:, None], guess, penalty, SLOPE, -EVEN_ODDS, steps=STEPS, step_size=STEP_SIZE
        ).ravel()

    sizes = np.abs(fitted(np.arange(len(weights))))
    importance = sizes * np.sqrt(1 + (bag > 0).sum(axis=0)) * (sizes >= LEAST_WEIGHT) * (relatedness < SURE)
    best = np.argsort(-importance, kind="stable")[: min(most, np.count_nonzero(importance))]
    kept = np.append(np.flatnonzero(relatedness >= SURE), best)
    result = np.zeros(len(weights))
    result[kept] = fitted(kept).round(3)
    return np.where(np.abs(result) >= LEAST_WEIGHT, result, 0)
