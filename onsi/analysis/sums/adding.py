"""The one pass that `count`, `rank`, `trends` and `drivers` are all computed from.

tagging = open_tagging(ontology, source, by=["site"], dates=True)
sums = add_up(tagging, see=choose_quotes)
find_counts(sums), rank_providers(sums, Rule()), find_trends(sums), find_drivers(sums)
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from onsi.analysis.periods import fitting_period, period_names, periods_of
from onsi.analysis.sums.cells import UNIT, Cells, Concepts
from onsi.analysis.sums.groups import Groups, Tally
from onsi.analysis.sums.labels import grouped
from onsi.analysis.sums.ratings import Ratings
from onsi.core.errors import OnsiError
from onsi.core.wording import quoted
from onsi.ontology.model import Ontology
from onsi.reviews.reading import KEPT
from onsi.tagging.batches import TaggedBatch, as_frame
from onsi.tagging.summary import WRONG_COLUMN, Summary
from onsi.tagging.tagging import Tagging
from onsi.text.language import Status

BY = "by:"
# More are no breakdown, and the sums would grow with the reviews.
MOST_VALUES = 100_000


@dataclass
class Sums:
    """Empty rows, non-answers and other languages are no reviews, and are in `summary` alone.

    `groups` are keyed by those of `provider`, `question` and `date` that the reviews have, and by BY + each name in
    `by`. `reviews` counts the reviews by the first three, also where `groups` has no dates. `providers` names them
    all, even one with no review.
    """

    ontology: Ontology
    concepts: Concepts
    groups: Groups
    reviews: pd.DataFrame
    providers: list[str]
    ratings: Ratings
    summary: Summary
    by: list[str]

    def has(self, role: str) -> bool:
        if role == "rating":
            return self.ratings.rated > 0
        return role in self.reviews and bool(self.reviews[role].notna().any())

    def require(self, role: str) -> None:
        if not self.has(role):
            raise OnsiError(f"No {role} was found in the reviews; name the column that holds it with --{role}.")

    def require_mentions(self) -> None:
        if not self.summary.tagged:
            raise OnsiError(f"No review mentions a feature: {WRONG_COLUMN}.")

    def mentioned(self, points: bool = False) -> np.ndarray:
        """The places of the features that some review mentions, and with `points` of the points that one makes."""
        return np.flatnonzero((self.groups.measures["n"].sum(axis=0) > 0) & (points | ~self.concepts.is_point))


def add_up(tagging: Tagging, *, see: Callable[[TaggedBatch], object] | None = None, dates: bool = True) -> Sums:
    """`see` is called with each batch, in order. Without `dates` the sums are smaller, and give no trends."""
    concepts, providers = Concepts(tagging.ontology), set[str]()
    said, written, ratings = Tally(), Tally(), Ratings(concepts)
    values: dict[str, set[object]] = {name: set() for name in tagging.by}
    for tagged in tagging.batches:
        batch, is_review, cells = tagged.batch, tagged.status == Status.OK, Cells(concepts, tagged)
        roles = as_frame(batch.select([r for r in ("provider", "question", "date") if r in batch.column_names]))
        roles = roles.reindex(range(batch.num_rows))
        stars = np.asarray(batch["rating"], float) if "rating" in batch.column_names else np.full(len(roles), np.nan)
        ratings.add(cells, np.where(is_review, stars, np.nan), np.asarray(batch["row"]))
        providers.update(roles["provider"].dropna().unique() if "provider" in roles else ())
        by = {BY + name: as_frame(batch.select([column])).iloc[:, 0] for name, column in tagging.by.items()}
        for name, seen in values.items():
            _count_values(name, seen, by[BY + name])
        whole = {"reviews": is_review, "rated": np.isfinite(stars), "stars": (np.nan_to_num(stars) * UNIT).round()}
        sizes = {name: csr_array(column.astype(np.int64)[:, None]) for name, column in whole.items()}
        keys = (roles if dates else roles.drop(columns="date", errors="ignore")).assign(**by)
        said.add(Groups(keys, sizes | cells.measures()).where(is_review))
        written.add(Groups(roles, {"reviews": sizes["reviews"]}).where(is_review))
        if see:
            see(tagged)
    summary = tagging.summary
    if not summary.tagged + summary.untagged:
        raise OnsiError("Every row is empty, a non-answer or not English; check the file, and --text.")
    summary.report()
    groups, counted = _labelled(said.total(), tagging.by), written.total()
    reviews = counted.keys.assign(reviews=counted.column("reviews"))
    return Sums(tagging.ontology, concepts, groups, reviews, sorted(providers), ratings, summary, list(tagging.by))


def _count_values(name: str, seen: set[object], cells: pd.Series) -> None:
    seen.update(cells.dropna().unique().tolist())
    if len(seen) > MOST_VALUES:
        raise OnsiError(f"The column {quoted(name)} has over {MOST_VALUES:,} values; give --by one with fewer.")


def _labelled(groups: Groups, by: dict[str, str]) -> Groups:
    keys, reviews = groups.keys.copy(), groups.column("reviews")
    for name, column in by.items():
        cells = keys[BY + name]
        if column == "date":
            period = fitting_period(cells.to_frame("date").dropna(), int(reviews.sum()))
            cells = pd.Series(period_names(pd.PeriodIndex(periods_of(cells, period)), period)).where(cells.notna())
        keys[BY + name] = grouped(cells, reviews, band=column == "rating" or column.startswith(KEPT))
    return groups.by(keys) if by else groups
