"""Fit the weights that the matcher adds up to labelled clauses."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from onsi.core.arrays import Floats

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
) -> Floats:
    """Fit `expit(slope * (design @ weights + offset))` to each column of soft labels, by accelerated gradient steps.

    The penalty pulls towards `guess`, not zero. scikit-learn has neither that, nor soft labels, nor a fixed offset.
    `worth` is how much each row counts.
    """
    transposed = design.T.tocsr()
    curvature = slope**2 / 8 * (abs(transposed) @ (worth * np.sqrt(abs(design).sum(axis=1))[:, None])) + l2_penalty
    weights = previous = guess
    for step in range(STEPS):
        ahead, previous = weights + step / (step + 3) * (weights - previous), weights
        errors = worth * (expit(slope * (design @ ahead + offset)) - labels)
        weights = np.clip(
            ahead - (slope * (transposed @ errors) + l2_penalty * (ahead - guess)) / curvature, lowest, highest
        )
    return weights
