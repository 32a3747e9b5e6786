"""The arithmetic of VIKOR, TOPSIS and SAW, for many decision problems at once.

`values` is alternatives × criteria × problems, higher being better. `weights` is criteria × problems. Either may have
one problem only, which then serves all. Results are alternatives × problems.
"""

import numpy as np

from onsi.core.arrays import Floats, Ints


def tolerance(values: Floats) -> float:
    """Numbers near 1 that are closer than this differ by rounding alone."""
    return 64 * float(np.finfo(values.dtype).eps)


def above_lowest(values: Floats) -> Floats:
    """From 0 for the lowest alternative to 1 for the highest, and 0 where they are all the same."""
    lowest = values.min(axis=0)
    spread = values.max(axis=0) - lowest
    scaled: Floats = values - lowest
    scaled /= np.where(spread > tolerance(values), spread, np.inf)
    return scaled


def vikor(values: Floats, weights: Floats, v: float) -> tuple[Floats, Floats, Floats]:
    """S, R and Q."""
    shortfall = above_lowest(-values) * weights
    total, worst = shortfall.sum(axis=1), shortfall.max(axis=1)
    return total, worst, v * above_lowest(total) + (1 - v) * above_lowest(worst)


def topsis(values: Floats, weights: Floats, *, vector: bool = False) -> Floats:
    if vector:
        length = np.linalg.norm(values, axis=0)
        weighted = values / np.where(length > 0, length, 1) * weights
    else:
        weighted = above_lowest(values) * weights
    to_best = np.linalg.norm(weighted - weighted.max(axis=0), axis=1)
    to_worst = np.linalg.norm(weighted - weighted.min(axis=0), axis=1)
    span = to_best + to_worst
    closeness: Floats = np.divide(to_worst, span, out=np.full_like(span, 0.5), where=span > 0)
    return closeness


def saw(values: Floats, weights: Floats) -> Floats:
    total: Floats = (above_lowest(values) * weights).sum(axis=1)
    return total


def loss(method: str, values: Floats, weights: Floats, v: float) -> Floats:
    """The figure that a method ranks by, lowest first."""
    if method == "vikor":
        return vikor(values, weights, v)[2]
    return -(topsis if method == "topsis" else saw)(values, weights)


def ranks(losses: Floats) -> Ints:
    """1 for the lowest in each problem. Equal alternatives share the better rank."""
    order = losses.argsort(axis=0)
    steps_up = np.diff(np.take_along_axis(losses, order, axis=0), axis=0, prepend=-np.inf) > tolerance(losses)
    places = np.maximum.accumulate(steps_up * np.arange(1, len(losses) + 1)[:, None], axis=0)
    ranked = np.empty_like(places)
    np.put_along_axis(ranked, order, places, axis=0)
    return ranked
