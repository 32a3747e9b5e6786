"""Find the stretches of time in which a series differs from its other periods.

Reviews are compared only within a stratum, such as their provider, so a shift in who is reviewed is no change.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from onsi.core.arrays import Flags, Floats, Ints


class Change(NamedTuple):
    """In periods `first` to `last` the mean was `value`, over `n` reviews, and `change` above that of the others."""

    first: int
    last: int
    lasting: bool
    value: float
    change: float
    n: int
    p: float


@dataclass
class Series:
    """Each entry has `n` values from one period and stratum, and their sums. They lie either side of `centre`."""

    periods: Ints
    strata: Ints
    n: Floats
    total: Floats
    squares: Floats
    centre: float

    def during(self, change: Change) -> Flags:
        return (self.periods >= change.first) & (self.periods <= change.last)

    def expected(self) -> Floats:
        """Each entry's total, were its values like the others in its stratum."""
        means = np.bincount(self.strata, self.total) / np.bincount(self.strata, self.n).clip(1)
        return np.asarray(self.n * means[self.strata])

    def gap(self, totals: Floats, inside: Flags) -> float:
        """The mean inside less the mean outside."""
        return float(totals[inside].sum() / self.n[inside].sum() - totals[~inside].sum() / self.n[~inside].sum())


def find_changes(series: Series, series_count: int, alpha: float) -> Iterator[Change]:
    """The strongest change, then the strongest that it does not explain, and so on. `p` is corrected for all tests."""
    held = series.n > 0
    occupied, periods = np.unique(series.periods[held], return_inverse=True)
    strata, n, total = series.strata[held], series.n[held], series.total[held]
    series = Series(periods, strata, n, total, series.squares[held], series.centre)
    while len(occupied) > 1:
        strata = np.unique(strata, return_inverse=True)[1]
        first, end, change, p = _strongest(replace(series, strata=strata))
        if p * series_count > alpha:
            return
        inside = (periods >= first) & (periods < end)
        span, size = (int(occupied[first]), int(occupied[end - 1]), end == len(occupied)), int(n[inside].sum())
        yield Change(*span, float(total[inside].sum() / size), change, size, p * series_count)
        strata = strata * 2 + inside


def _strongest(series: Series) -> tuple[int, int, float, float]:
    """The most unusual stretch `first:end`, its difference from the rest, and its Bonferroni-corrected p."""
    periods, strata = series.periods, series.strata
    count, sizes = int(periods.max()) + 1, np.bincount(strata, series.n)
    means = np.bincount(strata, series.total) / sizes
    scatter = (np.bincount(strata, series.squares) - sizes * means**2).round(6).clip(0)
    if not scatter.any():
        return 0, 0, 0, 1
    # A stretch that starts with the first period is the same test as the one that follows it.
    first, end = np.add(np.triu_indices(count, 1), 1)
    running = np.append(0, np.bincount(periods, series.total - series.expected()).cumsum())
    excess = running[end] - running[first]
    cells = np.bincount(strata * (count + 1) + periods + 1, series.n, len(sizes) * (count + 1))
    counts = cells.reshape(-1, count + 1).cumsum(axis=1)
    variance = _split_sizes(counts, scatter / (sizes - 1).clip(1), first, end)
    # The residuals' fourth moment over their second, for values that lie equally far to either side of the centre.
    jump = math.sqrt(np.average(scatter / sizes + 4 * (means - series.centre) ** 2, weights=scatter))
    z_squared = _tempered(excess, variance, jump)
    # Half of the allowed error goes to the few lasting changes and half to the many passing ones.
    tests = 2 * np.where(end == count, count - 1, len(end) - (count - 1))
    best = int(np.argmax(z_squared - 2 * np.log(tests)))
    p = math.erfc(math.sqrt(z_squared[best] / 2)) * int(tests[best])
    size = _split_sizes(counts, np.ones(len(sizes)), first, end)[best]
    return int(first[best]), int(end[best]), float(excess[best] / size) if z_squared[best] else 0, p


def _split_sizes(counts: Floats, factors: Floats, first: Ints, end: Ints) -> Floats:
    """For each stretch, the sum over strata of factor × inside × outside / size, from running counts of reviews."""
    linear, products = factors @ counts, (counts.T * (factors / counts[:, -1])) @ counts
    inside_squared = products[end, end] - 2 * products[first, end] + products[first, first]
    sums: Floats = linear[end] - linear[first] - inside_squared
    return sums


def _tempered(excess: Floats, variance: Floats, jump: float) -> Floats:
    """z², lessened as in Bennett's inequality where a few reviews, each adding about `jump`, could make the excess."""
    variance = np.where(variance > 1e-6, variance, np.inf)
    relative = np.abs(excess) * jump / variance
    gain = ((1 + relative) * np.log1p(relative) - relative).clip(0)
    tempered: Floats = 2 * np.where(gain > 0, variance, 0) / jump**2 * gain
    return tempered
