"""The results of the analyses, from which every section of the report is made."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from onsi.analysis.counts import Counts, find_counts
from onsi.analysis.drivers import Drivers, find_drivers
from onsi.analysis.ranking.providers import NothingToRankError, Ranking, rank_providers
from onsi.analysis.ranking.rule import Rule
from onsi.analysis.sums.adding import Sums, add_up
from onsi.analysis.sums.groups import Groups
from onsi.analysis.trends import Trends, find_trends
from onsi.analysis.verdicts import shortened
from onsi.ontology.model import COMPLAINT, PRAISE, REQUEST, Point
from onsi.report.candidates import Candidates
from onsi.report.quotes import Citation, QuoteBook, Span
from onsi.tagging.tagging import Tagging

# A figure that rests on fewer reviews is held back: it is unsound, and could point to a person.
SMALLEST_CELL = 5
# The most that a table has columns for, or a section charts.
MOST_FEATURES_DRAWN = 16
COLUMN_OF = {COMPLAINT: "complaints", PRAISE: "praise", REQUEST: "requests"}
_ABOUT = {COMPLAINT: "Complaints about", PRAISE: "Praise for", REQUEST: "Requests about"}
_DO = {COMPLAINT: "complain about it", PRAISE: "praise it", REQUEST: "ask for something"}

View = dict[str, Any]


@dataclass
class Context:
    """`trends` and `ranking` are None where the reviews allow none, and `book` if the report has no quotes."""

    sums: Sums
    rule: Rule
    counts: Counts
    drivers: Drivers
    trends: Trends | None
    ranking: Ranking | None
    book: QuoteBook | None

    @classmethod
    def of(cls, tagging: Tagging, rule: Rule, quotes: bool) -> "Context":
        candidates = Candidates(tagging.ontology) if quotes else None
        sums, ranking = add_up(tagging, see=candidates.see if candidates else None), None
        drivers = find_drivers(sums, points=True)
        with suppress(NothingToRankError):
            ranking = rank_providers(sums, rule) if sums.has("provider") else None
        trends = find_trends(sums) if sums.has("date") else None
        book = QuoteBook(candidates.best()) if candidates else None
        return cls(sums, rule, find_counts(sums), drivers, trends, ranking, book)

    @cached_property
    def lines(self) -> list[View]:
        """Those of `count` that enough reviews stand behind, nested and the most mentioned first."""
        lines = [self.described(line) for line in records(self.counts.overall)]
        return [line for line in lines if line["reviews"] >= SMALLEST_CELL]

    @cached_property
    def main_features(self) -> list[str]:
        return [line["label"] for line in self.lines if not line["depth"]][:MOST_FEATURES_DRAWN]

    @cached_property
    def providers(self) -> Groups:
        groups = self.sums.groups.by(["provider"])
        return groups.where(groups.keys["provider"].notna().to_numpy())

    def described(self, line: View) -> View:
        """A line of an analysis, with its concept's `label`, `place` and `depth`, and the `opinion` of a point."""
        concepts, label = self.sums.concepts, line.get("point") or line["feature"]
        concept = concepts.all[place := concepts.places[label]]
        opinion = concept.opinion if isinstance(concept, Point) else None
        return line | {"label": label, "place": place, "depth": int(concepts.depths[place]), "opinion": opinion}

    def cite(
        self, line: View, opinion: str, count: int, provider: str | None = None, during: Span | None = None
    ) -> Citation | None:
        """The quotes behind the `count` of reviews that make a point, or that have this opinion of a feature."""
        if self.book is None or count < SMALLEST_CELL:
            return None
        title = shortened(line["label"], 120)
        title = title if line["opinion"] else f"{_ABOUT[opinion]} {title}"
        of = f" of {shortened(provider)}" if provider else " in that time" if during else ""
        note = f"From the {count:,} reviews{of} that {'were found to say this' if line['opinion'] else _DO[opinion]}."
        return self.book.cite(title, note, line["place"], opinion, provider, during)


def records(table: pd.DataFrame) -> list[View]:
    names = table.columns.tolist()
    return [dict(zip(names, row, strict=True)) for row in zip(*(table[name].tolist() for name in names), strict=True)]


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"
