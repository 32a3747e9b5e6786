"""Fit the weights that the matcher adds up to labelled clauses."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from onsi.core.arrays import Flags, Floats, Ints

# How sharply the chance of a mention rises as the summed weight passes 1.
SLOPE = 4.0
STEPS = 50


def fit_weights(
    present: sparse.csr_array,
    labels: Floats,
    guess: Floats,
    l2_penalty: Floats | float,
    lowest: Floats | float = 0,
    highest: Floats | float = np.inf,
    worth: Floats | float = 1.0,
) -> Floats:
    """Terms by features: the weights with which labelled clauses reach 1 and the others do not."""
    return logistic(present, labels, guess, l2_penalty, SLOPE, -1.0, lowest, highest, worth)


def any_clause_loss(logits: Floats, reviews: Ints, labels: Flags) -> tuple[float, Floats]:
    """The log loss where a review has a label if any of its clauses has, and its slope in each clause's logit."""
    # Minus the logarithm of the chance that none of a review's clauses has the label.
    none = np.full(labels.shape, 1e-9)
    np.add.at(none, reviews, np.logaddexp(0, logits))
    slopes = np.where(labels, np.exp(-none) / np.expm1(-none), 1)
    return float(np.where(labels, -np.log(-np.expm1(-none)), none).sum()), slopes[reviews] * expit(logits)


def logistic(
    design: sparse.csr_array,
    labels: Floats,
    guess: Floats,
    l2_penalty: Floats | float,
    slope: float,
    offset: Floats | float,
    lowest: Floats | float = -np.inf,
    highest: Floats | float = np.inf,
    worth: Floats | float = 1.0,
    steps: int = STEPS,
    step_size: float = 1.0,
) -> Floats:
    """Fit `expit(slope * (design @ weights + offset))` to each column of soft labels, by accelerated gradient steps.

    The penalty pulls towards `guess`, not zero. scikit-learn has neither that, nor soft labels, nor a fixed offset.
    `worth` is how much each row counts. Rows with more terms than a clause has need a smaller `step_size`.
    """
    transposed = design.T.tocsr()
    curvature = slope**2 / 8 * (abs(transposed) @ (worth * np.sqrt(abs(design).sum(axis=1))[:, None])) + l2_penalty
    weights = previous = guess
    for step in range(steps):
        ahead, previous = weights + step / (step + 3) * (weights - previous), weights
        errors = worth * (expit(slope * (design @ ahead + offset)) - labels)
        weights = np.clip(
            ahead - step_size * (slope * (transposed @ errors) + l2_penalty * (ahead - guess)) / curvature,
            lowest,
            highest,
        )
    return weights
