"""Each provider's score on each feature, by empirical Bayes.

A score is the feature's level, plus the provider's level, plus what is particular to the cell. The last two are means
pulled toward 0 by a prior, as strongly as the spread between and within providers calls for.
"""

from collections.abc import Iterator

import numpy as np

from onsi.analysis.intervals import share_interval
from onsi.analysis.sums.groups import Groups
from onsi.core.arrays import Flags, Floats, Ints

_POSSIBLE_SPREADS = np.linspace(0.005, 0.995, 100)
_NUMBERS_PER_BATCH = 1_000_000


class Scores:
    """`score` and `n` are providers × `places`. Where `n` is 0, `score` is what the two levels alone predict."""

    def __init__(self, providers: Groups, places: Ints, is_main: Flags) -> None:
        n, total, squares = (providers[name][:, places] for name in ("n", "total", "squares"))
        tagged, mood, main = providers["tagged"], providers["mood"], n * is_main[places]
        feature_level = total.sum(axis=0) / n.sum(axis=0).clip(1)
        expected_mood = (main @ feature_level / main.sum(axis=1).clip(1))[:, None]
        moods = _Pull(tagged, mood, providers["mood_squares"], expected_mood)
        level = moods.shrunk
        cells = _Pull(n, total, squares, feature_level + level)
        self.n = n
        self.score: Floats = _on_own_side(feature_level + level + cells.shrunk, providers, places).clip(-1, 1).round(6)
        # A review's mood runs through all that it says, so one error is common to a provider's cells.
        common = moods.within / tagged.clip(1)
        self._shared = np.sqrt(common) * (cells.trust + (1 - cells.trust) * moods.trust) * (tagged > 0)
        self._prior = (1 - cells.trust) * (1 - moods.trust) * np.sqrt(moods.between)
        own = cells.trust**2 * (cells.within / n.clip(1) - common).clip(0) + (1 - cells.trust) ** 2 * cells.between
        self._own = np.sqrt(own)

    @property
    def errors(self) -> Floats:
        return np.asarray(np.sqrt(self._shared**2 + self._prior**2 + self._own**2))

    def resamples(self, count: int, providers: Flags, features: Flags) -> Iterator[Floats]:
        """A parametric bootstrap, which redraws the prior too, in batches of providers × features × resamples."""
        rng, figures = np.random.default_rng(0), (self.score, self._shared, self._prior, self._own)
        score, shared, prior, own = (x[providers][:, features, None].astype(np.float32) for x in figures)
        size = max(1, _NUMBERS_PER_BATCH // score.size)
        for done in range(0, count, size):
            noise = rng.standard_normal((len(score), score.shape[1] + 2, min(size, count - done)), np.float32)
            yield (score + shared * noise[:, :1] + prior * noise[:, 1:2] + own * noise[:, 2:]).clip(-1, 1)


class _Pull:
    """Means of `n` values, pulled toward what is `expected`. Each column has its own two variances.

    `trust` is the part of its distance from the expected that a mean keeps, and `shrunk` that much of the distance.
    """

    def __init__(self, n: Floats, total: Floats, squares: Floats, expected: Floats) -> None:
        distance, scatter = (total - n * expected) / n.clip(1), (squares - total**2 / n.clip(1)).clip(0)
        columns = zip(n.T, distance.T, scatter.T, strict=True)
        self.within, self.between = np.array([_variances(*column) for column in columns]).T
        self.trust: Floats = n / (n + self.within / self.between)
        self.shrunk: Floats = self.trust * distance


def _variances(n: Floats, means: Floats, squares: Floats) -> tuple[float, float]:
    """Within groups, and between their true means.

    The second is from a posterior mean under a flat prior. The likeliest value is often 0 when groups are few, which
    would claim to know that they are all alike.
    """
    # A prior of one observation keeps this above 0 when everyone agrees.
    within = (squares.sum() + 0.5) / ((n - 1).clip(0).sum() + 1)
    sizes, of_size, groups = np.unique(n[n > 0], return_inverse=True, return_counts=True)
    variance = _POSSIBLE_SPREADS[:, None] ** 2 + within / sizes
    surprise = (groups * np.log(variance) + np.bincount(of_size, means[n > 0] ** 2) / variance).sum(axis=1) / 2
    return within, float(np.average(_POSSIBLE_SPREADS, weights=np.exp(surprise.min() - surprise))) ** 2


def _on_own_side(score: Floats, providers: Groups, places: Ints) -> Floats:
    """Where a cell's own reviews surely lean one way, no prior carries it to the other side, or even to the middle."""
    n = providers["n"][:, places]
    mean = providers["total"][:, places] / n.clip(1)
    for measure, side in (("to_fix", -1), ("praise", 1)):
        sure_lead = 2 * share_interval(providers[measure][:, places], n)[0] - 1
        is_sure = (sure_lead > 0) & (side * mean > 0)
        score = np.where(is_sure, side * np.maximum(side * score, side * mean * sure_lead), score)
    return score
