"""Find the stretches of time in which a series differs from its other periods.

Reviews are compared only within a stratum, such as their provider, so a shift in who is reviewed is no change.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from onsi.text.tokens import Floats, Ints


class Change(NamedTuple):
    """In periods `first` to `last` the mean was `value`, over `n` reviews, and `change` above that of the others."""

    first: int
    last: int
    lasting: bool
    value: float
    change: float
    n: int
    p: float


def find_changes(values: Floats, periods: Ints, strata: Ints, series_count: int, alpha: float) -> Iterator[Change]:
    """The strongest change, then the strongest that it does not explain, and so on. `p` is corrected for all tests."""
    occupied, periods = np.unique(periods, return_inverse=True)
    while len(occupied) > 1:
        strata = np.unique(strata, return_inverse=True)[1]
        first, end, change, p = _strongest(values, periods, strata)
        if p * series_count > alpha:
            return
        inside = (periods >= first) & (periods < end)
        span = int(occupied[first]), int(occupied[end - 1]), end == len(occupied)
        yield Change(*span, float(values[inside].mean()), change, int(inside.sum()), p * series_count)
        strata = strata * 2 + inside


def _strongest(values: Floats, periods: Ints, strata: Ints) -> tuple[int, int, float, float]:
    """The most unusual stretch `first:end`, its difference from the rest, and its Bonferroni-corrected p."""
    count, sizes = int(periods.max()) + 1, np.bincount(strata)
    residuals = (values - (np.bincount(strata, values) / sizes)[strata]).round(9)
    if not residuals.any():
        return 0, 0, 0, 1
    # A stretch that starts with the first period is the same test as the one that follows it.
    first, end = np.add(np.triu_indices(count, 1), 1)
    running = np.append(0, np.bincount(periods, residuals).cumsum())
    excess = running[end] - running[first]
    cells = np.bincount(strata * (count + 1) + periods + 1, minlength=len(sizes) * (count + 1))
    counts = cells.reshape(-1, count + 1).cumsum(axis=1)
    variance = _split_sizes(counts, np.bincount(strata, residuals**2) / (sizes - 1).clip(1), first, end)
    z_squared = _tempered(excess, variance, math.sqrt((residuals**4).sum() / (residuals**2).sum()))
    # Half of the allowed error goes to the few lasting changes and half to the many passing ones.
    tests = 2 * np.where(end == count, count - 1, len(end) - (count - 1))
    best = int(np.argmax(z_squared - 2 * np.log(tests)))
    p = math.erfc(math.sqrt(z_squared[best] / 2)) * int(tests[best])
    size = _split_sizes(counts, np.ones(len(sizes)), first, end)[best]
    return int(first[best]), int(end[best]), float(excess[best] / size) if z_squared[best] else 0, p


def _split_sizes(counts: Ints, factors: Floats, first: Ints, end: Ints) -> Floats:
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
