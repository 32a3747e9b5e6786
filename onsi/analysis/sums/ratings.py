"""The sums from which the rating is regressed on complaints and praise."""

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from onsi.analysis.sums.cells import UNIT, Cells, Concepts
from onsi.core.arrays import Floats, Ints
from onsi.ontology.model import COMPLAINT, PRAISE, REQUEST

# Enough to measure the model's error to within 1%.
MOST_SAMPLED = 50_000
# Its multiples, less their whole part, spread evenly whatever their number.
_GOLDEN = 0x9E3779B97F4A7C15


class Ratings:
    """A rated review is a row: its rating, a constant, and how strongly it complains of and praises each concept.

    `products` is those rows' Gram matrix, and `nonzero` counts their entries. Residuals are no sum, so `sample` keeps
    some of the rows.
    """

    RATING, CONSTANT = 0, 1

    def __init__(self, concepts: Concepts) -> None:
        self._count, below = len(concepts.all), np.flatnonzero(concepts.parents >= 0)
        self._to_parent = csr_array((np.ones(len(below)), (below, concepts.parents[below])), (self._count,) * 2)
        width = 2 + 4 * self._count
        self.products, self.nonzero = csr_array((width, width)), np.zeros(width, int)
        self.lowest, self.highest = np.inf, -np.inf
        self._sample, self._lots = csr_array((0, width)), np.zeros(0, np.uint64)

    @property
    def rated(self) -> int:
        return int(self.nonzero[self.CONSTANT])

    def columns(self, places: Ints, *, rest: bool = False) -> Ints:
        """Of the concepts' complaints, then of their praise. The `rest` is what nothing below accounts for."""
        return 2 + 2 * self._count * rest + np.append(places, places + self._count)

    def add(self, cells: Cells, ratings: Floats, rows: Ints) -> None:
        """A review that does not count has NaN."""
        if not len(rated := np.flatnonzero(np.isfinite(ratings))):
            return
        sides = [cells.strengths(COMPLAINT, REQUEST)[rated], cells.strengths(PRAISE)[rated]]
        rests = [side - side.multiply(side @ self._to_parent > 0) for side in sides]
        lead = csr_array(np.column_stack([(ratings[rated] * UNIT).round(), np.full(len(rated), UNIT)]))
        design = hstack([lead, *sides, *rests], "csr", float)
        design.eliminate_zeros()
        self.products += design.T @ design
        self.nonzero += np.bincount(design.indices, minlength=len(self.nonzero))
        self.lowest, self.highest = min(self.lowest, ratings[rated].min()), max(self.highest, ratings[rated].max())
        lots = np.append(self._lots, rows[rated].astype(np.uint64) * np.uint64(_GOLDEN))
        drawn = np.argsort(lots, kind="stable")[:MOST_SAMPLED]
        self._sample, self._lots = vstack([self._sample, design], "csr")[drawn], lots[drawn]

    def gram(self, columns: Ints) -> Floats:
        return np.asarray(self.products[columns][:, columns].toarray() / UNIT**2)

    def sample(self, columns: Ints) -> csr_array:
        """In an order that depends on what the reviews say, and not on where they stood."""
        whole_numbers = np.random.default_rng(0).integers(2**30, size=len(self.nonzero))
        return self._sample[np.argsort(self._sample @ whole_numbers)][:, columns] / UNIT
