"""Fit the tagging rule's weights to labelled clauses."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from onsi.text.tokens import Floats

# How sharply the chance of a mention rises as the summed weight passes 1.
SLOPE = 4.0


def fit_weights(
    present: sparse.csr_array, labels: Floats, guess: Floats, firmness: float = 10.0, steps: int = 25
) -> Floats:
    """Logistic regression with its threshold fixed at 1, soft labels, and a pull towards `guess` rather than zero.

    scikit-learn's has none of the three. All features are fitted at once, by accelerated gradient steps.
    """
    by_term = present.T.tocsr()
    curvature = SLOPE**2 / 8 * (by_term @ np.sqrt(present.sum(axis=1)))[:, None] + firmness
    weights = previous = guess
    for step in range(steps):
        ahead, previous = weights + step / (step + 3) * (weights - previous), weights
        gradient = SLOPE * (by_term @ (expit(SLOPE * (present @ ahead - 1)) - labels)) + firmness * (ahead - guess)
        weights = np.maximum(ahead - gradient / curvature, 0)
    return weights
