"""Step 2: a requirement's enriched vector. Relatedness proposes its weights and labelled reviews correct them."""

import numpy as np
from scipy import optimize, sparse
from scipy.special import expit

from onsi.text.clauses import Clauses
from onsi.text.tokens import Floats

# The log odds that a review is relevant are GAIN × (score − EVEN_ODDS). A score of 1, an ontology's threshold, is
# then a chance of about a third, where a missed review and a wrong one cost the same F1.
GAIN, EVEN_ODDS = 2.2, 1.3
FREEDOM = 2.5
LEAST_WEIGHT = 0.05
USUAL_TOKENS = 30


def bag_of_words(clauses: Clauses, counts: sparse.csr_array) -> sparse.csr_array:
    """Reviews by terms, from `counts` of clauses by terms.

    A term counts once, and for less in a long review, where chance alone brings more of them.
    """
    tokens = clauses.tokens
    found = counts.tocoo()
    bag = sparse.csr_array((found.data, (clauses.texts[found.row], found.col)), (tokens.text_count, counts.shape[1]))
    worth = 1 / np.sqrt(np.clip(np.diff(tokens.text_bounds) / USUAL_TOKENS, 1, 8))
    bag.data = np.repeat(worth, np.diff(bag.indptr))
    return bag


def first_weights(relatedness: Floats, threshold: float) -> Floats:
    """0 up to the threshold, and for a seed word enough in a review of any length."""
    return np.asarray(3 * (np.maximum(relatedness - threshold, 0) / (1 - threshold)) ** 1.5)


def corrected(weights: Floats, relatedness: Floats, bag: sparse.csr_array, truth: Floats, most: int) -> Floats:
    """The weights moved towards the truth, with at most `most` terms left. Related terms move more readily."""
    reach = 0.3 + 2 * np.maximum(relatedness, 0)
    fitted = _logistic(bag, truth, weights, reach)
    importance = np.abs(fitted) * np.sqrt(1 + (bag > 0).sum(axis=0)) * (np.abs(fitted) >= LEAST_WEIGHT)
    kept = np.argsort(np.where(relatedness == 1, -np.inf, -importance), kind="stable")[:most]
    kept = kept[(importance[kept] > 0) | (relatedness[kept] == 1)]
    result = np.zeros(len(weights))
    result[kept] = _logistic(bag[:, kept], truth, weights[kept], reach[kept]).round(3)
    return np.where(np.abs(result) >= LEAST_WEIGHT, result, 0)


def _logistic(bag: sparse.csr_array, truth: Floats, start: Floats, reach: Floats) -> Floats:
    """Logistic regression that shrinks towards `start` rather than zero, which scikit-learn's cannot."""

    def loss(steps: Floats) -> tuple[float, Floats]:
        odds = GAIN * (bag @ start - EVEN_ODDS) + bag @ (reach * steps)
        penalty = steps / FREEDOM
        value = np.logaddexp(0, odds).sum() - truth @ odds + penalty @ steps / 2
        return value, reach * (bag.T @ (expit(odds) - truth)) + penalty

    steps = optimize.minimize(loss, np.zeros(len(start)), jac=True, method="L-BFGS-B", tol=1e-6).x
    return np.asarray(start + reach * steps / GAIN)
