"""Which reviews would gain most from a second reading.

A review's chance of truly having a feature or point comes from its band, and from how reviews with a like meaning are
tagged. What a reader has said so far corrects both, for each feature and point apart.
"""

from collections.abc import Sequence

import numpy as np

from onsi.core.arrays import Flags, Floats, Ints
from onsi.ontology.model import Feature, Point
from onsi.tagging.bands import BANDS, LOG_ODDS, TAGGED

# Before any reading: each band's log odds, and what the likeness to tagged reviews adds. Fitted on labelled reviews.
BAND_ODDS, LIKENESS = np.array([-4.1, -3.7, -3.2, -2.6, -2.2, -2.1, -1.6, -1.4, -1.2]), 3.8
# The standard deviations with which one feature may stray in its level, in its tags, by band, and in its likeness.
_STRAYING = np.array([1.0, 1.0, 0.15, 2.0])
# A review that was read teaches as much as this many that were only looked up.
_READ_WEIGHT, _RIDGE = 3.0, 1.5
# At an F1 of about 0.7, mending a missed tag raises it by 2 - F1, and mending a wrong one by F1, over the counts.
_MISSED, _WRONG = 1.3, 0.7
# All the points together, against all the features. Every reading gives both, whichever it was chosen for.
_POINTS = 0.25
_STEPS = 40


class Doubt:
    """`bands` is reviews by concepts, and `vectors` has each review's meaning."""

    def __init__(self, concepts: Sequence[Feature], bands: Ints, vectors: Floats) -> None:
        self._bands, self._importance = bands, _importance(concepts)
        self._vectors = np.column_stack([vectors, np.ones(len(vectors), np.float32)])
        self._labels, self._is_read = bands >= TAGGED, np.zeros(len(bands), bool)

    def learn(self, review: int, labels: Flags) -> None:
        self._labels[review], self._is_read[review] = labels, True

    def gains(self) -> Floats:
        """For each review, about how much reading it would raise the mean F1."""
        likeness, is_tagged = self._likeness(), self._bands >= TAGGED
        chances = np.column_stack([self._chances(at, likeness[:, at]) for at in range(len(self._importance))])
        sizes = chances.sum(axis=0) + is_tagged.sum(axis=0)
        return np.asarray(_worth(chances, is_tagged) @ (self._importance / (sizes + 1)))

    def _likeness(self) -> Floats:
        """A ridge regression of the labels on the vectors, in which each review is left out of its own prediction."""
        vectors = self._vectors
        weighted = vectors * np.where(self._is_read, _READ_WEIGHT, 1.0)[:, None]
        solved = weighted @ np.linalg.inv(vectors.T @ weighted + _RIDGE * np.eye(vectors.shape[1]))
        leverage = (solved * vectors).sum(axis=1, keepdims=True)
        return np.asarray((vectors @ (solved.T @ self._labels) - leverage * self._labels) / (1 - leverage))

    def _chances(self, concept: int, likeness: Floats) -> Floats:
        """A logistic regression on the reviews that were read, which starts from the fitted odds."""
        bands = self._bands[:, concept]
        odds = BAND_ODDS[bands] + LIKENESS * likeness
        ways = np.column_stack([np.ones(len(bands)), bands >= TAGGED, bands, likeness]) * _STRAYING
        read, prior, labels = ways[self._is_read], odds[self._is_read], self._labels[self._is_read, concept]
        # With a quarter as the curvature, no step overshoots.
        shift, step = np.zeros(len(_STRAYING)), np.linalg.inv(np.eye(len(_STRAYING)) + read.T @ read / 4)
        for _ in range(_STEPS):
            shift += step @ (read.T @ (labels - _chance(prior + read @ shift)) - shift)
        return _chance(odds + ways @ shift)


def rough_gains(concepts: Sequence[Feature], bands: Ints, counts: Ints) -> Floats:
    """From the bands alone, which is quick enough for any input. `counts` is concepts by bands, over all of it."""
    is_tagged = np.arange(BANDS) >= TAGGED
    chances = _chance(LOG_ODDS)
    weights = _importance(concepts) / (counts @ (chances + is_tagged) + 1)
    return np.asarray(_worth(chances, is_tagged)[bands] @ weights)


def _importance(concepts: Sequence[Feature]) -> Floats:
    is_point = np.array([isinstance(concept, Point) for concept in concepts])
    return np.asarray(np.where(is_point, _POINTS, 1) / np.where(is_point, is_point.sum(), (~is_point).sum()))


def _worth(chances: Floats, is_tagged: Flags) -> Floats:
    return np.where(is_tagged, _WRONG * (1 - chances), _MISSED * chances)


def _chance(odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-odds)))
