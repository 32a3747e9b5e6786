"""Each provider's score on each feature, by empirical Bayes.

A score is the feature's level, plus the provider's level, plus what is particular to the cell. The last two are means
pulled toward 0 by imagined reviews, as many as the spread between and within providers calls for.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from onsi.analysis.opinions import Opinions
from onsi.text.tokens import Floats, Ints

_POSSIBLE_SPREADS = np.linspace(0.005, 0.995, 100)
_NUMBERS_PER_BATCH = 1_000_000


@dataclass
class _Means:
    """Shrunken means of groups of reviews. `members` and `values` are groups × reviews."""

    members: csr_array
    values: csr_array
    imagined: Floats
    spread: Floats

    def sums(self, weights: Floats, rng: np.random.Generator | None) -> tuple[Floats, Floats]:
        """The weighted totals and counts. A resample redraws what the imagined reviews say, too."""
        totals = self.values @ weights
        if rng:
            totals += rng.standard_normal(totals.shape, np.float32) * (self.imagined * self.spread)
        return totals, self.members @ weights


class Scores:
    """`score` and `n` are providers × features. Where `n` is 0, `score` is what the two levels alone predict."""

    def __init__(self, opinions: Opinions) -> None:
        providers = opinions.reviews["provider"].cat
        self._shape = len(providers.categories), len(opinions.features)
        mentioned = opinions.mentioned
        speaks = mentioned.any(axis=1)
        provider, mentioned = np.asarray(providers.codes, np.int64)[speaks], mentioned[speaks]
        review, feature = np.nonzero(mentioned)
        said = opinions.sentiment[speaks][mentioned]
        self._review_count = len(provider)
        self._feature_level = _group_means(feature, said, self._shape[1]).astype(np.float32)
        residual = said - self._feature_level[feature]
        mood = _group_means(review, residual, len(provider))
        self._levels = self._means(provider, np.arange(len(provider)), mood, mood, 1)
        as_read = np.ones((len(provider), 1), np.float32)
        particular = residual - self._level(as_read, None)[provider[review], 0]
        cell = provider[review] * self._shape[1] + feature
        self._cells = self._means(cell, review, residual, particular, self._shape[1])
        self.n: Ints = np.diff(self._cells.members.indptr).reshape(self._shape)
        self.score: Floats = self._estimate(as_read, None)[:, :, 0].astype(float).round(6)

    def resamples(self, count: int) -> Iterator[Floats]:
        """Bootstrap scores, in batches of providers × features × resamples. Whole reviews are resampled."""
        rng = np.random.default_rng(0)
        # A Poisson(1) count per review stands in for drawing with replacement; a table makes it one byte's work.
        poisson = np.repeat(np.arange(6, dtype=np.float32), [94, 94, 47, 16, 4, 1])
        size = max(1, _NUMBERS_PER_BATCH // max(self._review_count, self.n.size))
        for done in range(0, count, size):
            picks = rng.integers(256, size=(self._review_count, min(size, count - done)), dtype=np.uint8)
            yield self._estimate(poisson[picks], rng)

    def _level(self, weights: Floats, rng: np.random.Generator | None) -> Floats:
        totals, counts = self._levels.sums(weights, rng)
        return totals / (counts + self._levels.imagined)

    def _estimate(self, weights: Floats, rng: np.random.Generator | None) -> Floats:
        totals, counts = self._cells.sums(weights, rng)
        totals += np.repeat(self._level(weights, rng), self._shape[1], axis=0) * self._cells.imagined
        totals /= counts + self._cells.imagined
        scores: Floats = totals.reshape(*self._shape, -1) + self._feature_level[:, None]
        return scores.clip(-1, 1, out=scores)

    def _means(self, group: Ints, review: Ints, values: Floats, deviations: Floats, per_provider: int) -> _Means:
        """`deviations` are the values less what they are pulled toward; the strength of the pull comes from them."""
        shape = self._shape[0] * per_provider, self._review_count
        n = np.bincount(group, minlength=shape[0])
        means = _group_means(group, deviations, shape[0])
        squares = np.bincount(group, (deviations - means[group]) ** 2, shape[0])
        columns = zip(*(figure.reshape(-1, per_provider).T for figure in (n, means, squares)), strict=True)
        within, between = np.tile(np.array([_spreads(*column) for column in columns], np.float32).T, self._shape[0])
        return _Means(
            csr_array((np.ones(len(group), np.float32), (group, review)), shape),
            csr_array((values.astype(np.float32), (group, review)), shape),
            imagined=(within / between)[:, None] ** 2,
            spread=between[:, None],
        )


def _group_means(group: Ints, values: Floats, count: int) -> Floats:
    return np.asarray(np.bincount(group, values, count) / np.bincount(group, minlength=count).clip(1))


def _spreads(n: Ints, means: Floats, squares: Floats) -> tuple[float, float]:
    """The standard deviations within groups and between their true means.

    The second is a posterior mean under a flat prior. The likeliest value is often 0 when groups are few, which would
    claim to know that they are all alike.
    """
    # One imagined observation keeps this above 0 when everyone agrees.
    within = (squares.sum() + 0.5) / ((n - 1).clip(0).sum() + 1)
    sizes, of_size, groups = np.unique(n[n > 0], return_inverse=True, return_counts=True)
    variance = _POSSIBLE_SPREADS[:, None] ** 2 + within / sizes
    surprise = (groups * np.log(variance) + np.bincount(of_size, means[n > 0] ** 2) / variance).sum(axis=1) / 2
    return within**0.5, float(np.average(_POSSIBLE_SPREADS, weights=np.exp(surprise.min() - surprise)))
