"""Sums over groups of reviews, which can be merged into larger groups."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from onsi.analysis.sums.cells import UNIT
from onsi.core.arrays import Flags, Floats, Ints

_POWERS = {"total": 1, "mood": 1, "stars": 1, "squares": 2, "mood_squares": 2}
# Merging less than this at a time would cost more time than it saves memory.
_LEAST_MERGED = 500_000


@dataclass
class Groups:
    """`keys` has a row for each group of reviews. `groups[measure]` is groups × concepts, or groups × 1.

    For each concept, the measures count the reviews that mention it (`n`); that have `complaints`, `praise` or
    `requests` about it; a complaint or a request (`to_fix`); one that makes `no_point`; and a mention that a model
    judged (`by_model`). `total` and `squares` add up each review's mean sentiment about it.

    For the group as a whole, they count its `reviews`, those `tagged`, `rated` and with `any_no_point`. `stars` adds up
    the ratings, and `mood` and `mood_squares` each review's mean sentiment about the main features.
    """

    keys: pd.DataFrame
    measures: dict[str, csr_array]

    def __getitem__(self, measure: str) -> Floats:
        return self._scaled(measure, self.measures[measure].toarray())

    def column(self, measure: str, place: int = 0) -> Floats:
        return self._scaled(measure, self.measures[measure][:, [place]].toarray()[:, 0])

    @property
    def size(self) -> int:
        return sum(matrix.nnz for matrix in self.measures.values())

    def where(self, wanted: Flags | Ints) -> "Groups":
        measures = {name: matrix[wanted] for name, matrix in self.measures.items()}
        return Groups(self.keys.iloc[wanted].reset_index(drop=True), measures)

    def by(self, keys: Sequence[str] | pd.DataFrame = ()) -> "Groups":
        """Merged by some of the keys, or by new ones, and sorted by them. With none, there is one group."""
        distinct, members = _members(keys if isinstance(keys, pd.DataFrame) else self.keys[list(keys)])
        return Groups(distinct, {name: members @ matrix for name, matrix in self.measures.items()})

    @staticmethod
    def _scaled(measure: str, values: Floats) -> Floats:
        return values / UNIT ** _POWERS[measure] if measure in _POWERS else values


def numbered(keys: pd.DataFrame) -> Ints:
    """Each row's place among the distinct rows, in sorted order."""
    if keys.empty:
        return np.zeros(len(keys), int)
    return np.asarray(keys.groupby(list(keys), dropna=False, observed=True).ngroup(), int)


def _members(keys: pd.DataFrame) -> tuple[pd.DataFrame, csr_array]:
    """The distinct rows, and the matrix that adds up the rows of each."""
    codes = numbered(keys)
    first = np.unique(codes, return_index=True)[1]
    places = codes.astype(np.int32), np.arange(len(codes), dtype=np.int32)
    members = csr_array((np.ones(len(codes), np.int64), places), (len(first), len(codes)))
    return keys.take(first).reset_index(drop=True), members


class Tally:
    """Groups that arrive a batch at a time. They are merged whenever that may halve them, which keeps time linear."""

    def __init__(self) -> None:
        self._parts: list[Groups] = []
        self._waiting = 0

    @property
    def size(self) -> int:
        return self._parts[0].size + self._waiting if self._parts else 0

    def add(self, groups: Groups) -> None:
        self._parts.append(groups.by(groups.keys))
        self._waiting += self._parts[-1].size
        if self._waiting > max(self._parts[0].size, _LEAST_MERGED):
            self._parts, self._waiting = [self.total()], 0

    def total(self) -> Groups:
        parts, self._parts = self._parts, []
        keys, members = _members(pd.concat([part.keys for part in parts], ignore_index=True))
        # A measure at a time, so that the sums are never held twice.
        names = list(parts[0].measures)
        return Groups(keys, {name: members @ vstack([part.measures.pop(name) for part in parts]) for name in names})
