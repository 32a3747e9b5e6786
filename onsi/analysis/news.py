"""Test each feature and point over time, and say what lies behind each change."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from onsi.analysis.changes import Change, Series, find_changes
from onsi.analysis.intervals import ALPHA, Z
from onsi.analysis.sums.cells import Concepts
from onsi.analysis.sums.groups import Groups, numbered
from onsi.core.arrays import Flags, Ints
from onsi.ontology.model import PRAISE, Point

# Fewer reviews than this could not pass the test, and would only weaken the others.
LEAST_TO_TEST = 20
# So many mentions can pass it if they all come at once.
_LEAST_BURST = 5
_MOST_NAMED = 3
# A provider is named from this part of a change on, and a move is put down to the mix from this part on.
_LARGE_PART, _MOST_PART = 0.2, 0.75
_STRATA = ["provider", "question"]
APPEARED = "first appeared"
CHANGE_COLUMNS = ["measure", *Change._fields, "kind", "points", "providers", "place"]
MIX_COLUMNS = ["measure", "first", "last", "lasting", "change", "mix_of", "place"]


class History:
    """The sums of one group of reviews, keyed by the `number` of the period, by provider and by question."""

    def __init__(self, groups: Groups, concepts: Concepts) -> None:
        # The tests take one concept at a time.
        by_column = {name: groups.measures[name].tocsc() for name in ("n", "total", "squares")}
        self._groups, self._concepts = Groups(groups.keys, by_column), concepts
        self._periods = groups.keys["number"].to_numpy()
        self._strata = numbered(groups.keys.filter(_STRATA))
        self._mentions, self._reviews = groups.measures["n"].sum(axis=0), groups.column("reviews")
        self._has_periods = np.ptp(self._periods) > 0

    def is_thin(self, places: Ints) -> Flags:
        return np.asarray((self._mentions[places] < LEAST_TO_TEST) | ~self._has_periods)

    def testable(self, places: Ints) -> Iterator[tuple[int, str]]:
        """A point has one opinion, so only its share can change."""
        for place in places if self._has_periods and self._reviews.sum() >= LEAST_TO_TEST else ():
            if self._mentions[place] >= LEAST_TO_TEST and not self._concepts.is_point[place]:
                yield place, "sentiment"
            if self._mentions[place] >= _LEAST_BURST:
                yield place, "share"

    def changes(self, place: int, measure: str, tests: int) -> Iterator[tuple[object, ...]]:
        series = self._series(place, measure)
        for change in find_changes(series, tests, ALPHA):
            is_new = measure == "share" and not series.total[self._periods < change.first].any()
            kind = "fell" if change.change < 0 else APPEARED if is_new else "rose"
            yield measure, *change, kind, self._points(place, measure, change), self._providers(series, change), place

    def mix(self, place: int, measure: str, tests: int) -> Iterator[tuple[object, ...]]:
        """The strongest move of the plain figure, if it comes from who was reviewed or what was asked."""
        if self._strata.any():
            series = self._series(place, measure)
            move = next(find_changes(replace(series, strata=0 * self._strata), tests, ALPHA), None)
            if move and series.gap(series.expected(), series.during(move)) / move.change >= _MOST_PART:
                varied = [role for role, cells in self._groups.keys.filter(_STRATA).items() if cells.nunique(False) > 1]
                yield measure, *move[:3], move.change, " or ".join(f"{role}s" for role in varied), place

    def _series(self, place: int, measure: str) -> Series:
        n = self._groups.column("n", place)
        if measure == "share":
            return Series(self._periods, self._strata, self._reviews, n, n, 0.5)
        total, squares = (self._groups.column(name, place) for name in ("total", "squares"))
        return Series(self._periods, self._strata, n, total, squares, 0)

    def _points(self, place: int, measure: str, change: Change) -> str:
        """Those below the feature that moved its way by more than chance, the largest move first."""
        moves = {}
        for below in self._concepts.under(place):
            if isinstance(point := self._concepts.all[below], Point):
                series = self._series(below, "share")
                inside, expected = series.during(change), series.expected()
                way = np.sign(change.change) * (1 if measure == "share" or point.opinion == PRAISE else -1)
                excess = way * (series.total - expected)[inside].sum()
                variance = expected[inside].sum() * expected[~inside].sum() / max(expected.sum(), 1)
                if excess > Z * np.sqrt(variance) + 1:
                    moves[point.label] = excess
        return "|".join(pd.Series(moves, dtype=float).nlargest(_MOST_NAMED).index)

    def _providers(self, series: Series, change: Change) -> str:
        """Those that account for a large part of it, unless that is all of them."""
        if "provider" not in self._groups.keys:
            return ""
        excess = (series.total - series.expected()) * series.during(change) * np.sign(change.change)
        parts = pd.Series(excess).groupby(self._groups.keys["provider"]).sum()
        large = parts[parts >= _LARGE_PART * max(excess.sum(), 1e-9)].nlargest(_MOST_NAMED)
        return "|".join(large.index) if len(large) < len(parts) else ""
