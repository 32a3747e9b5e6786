"""The one pass that `count`, `rank`, `trends` and `drivers` are all computed from.

tagging = open_tagging(ontology, source, by=["site"], dates=True)
sums = add_up(tagging, see=choose_quotes)
find_counts(sums), rank_providers(sums, Rule()), find_trends(sums), find_drivers(sums)
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from onsi.analysis.periods import MOST_FITTING, SHORT_PERIODS, fitting_period, period_names, periods_of
from onsi.analysis.sums.cells import UNIT, Cells, Concepts, one_column
from onsi.analysis.sums.groups import Groups, Tally
from onsi.analysis.sums.labels import grouped
from onsi.analysis.sums.ratings import Ratings
from onsi.core.errors import OnsiError
from onsi.core.wording import quoted
from onsi.ontology.model import Ontology
from onsi.reviews.reading import KEPT
from onsi.tagging.batches import TaggedBatch, as_frame
from onsi.tagging.summary import Summary
from onsi.tagging.tagging import Tagging
from onsi.text.language import Status

BY = "by:"
# More are no breakdown, and the sums would grow with the reviews.
MOST_VALUES = 100_000
# Sums of this many entries take about 60 MB.
_LARGE = 5_000_000


@dataclass
class Sums:
    """Empty rows, non-answers and other languages are no reviews, and are in `summary` alone.

    `groups` are keyed by those of `provider`, `question` and `date` that the reviews have, and by BY + each name in
    `by`. `reviews` counts the reviews by the first three, also where `groups` has no dates. `providers` names them
    all, even one with no review. `finest` is the shortest period that the dates of `groups` tell apart.
    """

    ontology: Ontology
    concepts: Concepts
    groups: Groups
    reviews: pd.DataFrame
    providers: list[str]
    ratings: Ratings
    summary: Summary
    by: list[str]
    finest: str

    def has(self, role: str) -> bool:
        if role == "rating":
            return self.ratings.rated > 0
        return role in self.reviews and bool(self.reviews[role].notna().any())

    def require(self, role: str) -> None:
        if not self.has(role):
            raise OnsiError(f"No {role} was found in the reviews; name the column that holds it with --{role}.")

    def require_mentions(self) -> None:
        if not self.summary.tagged:
            raise OnsiError("No review mentions a feature of this ontology; check --text, and the ontology.")

    def mentioned(self, points: bool = False) -> np.ndarray:
        """The places of the features that some review mentions, and with `points` of the points that one makes."""
        return np.flatnonzero((self.groups.measures["n"].sum(axis=0) > 0) & (points | ~self.concepts.is_point))


def add_up(
    tagging: Tagging,
    *,
    see: Callable[[TaggedBatch], object] | None = None,
    dates: bool = True,
    period: str | None = None,
) -> Sums:
    """`see` is called with each batch, in order. Without `dates` the sums are smaller, and give no trends.

    Large sums over a long time go by month, unless `period` is a shorter one.
    """
    concepts, finest = Concepts(tagging.ontology), "day"
    said, written, ratings = Tally(), Tally(), Ratings(concepts)
    seen: dict[str, set[str]] = defaultdict(set)
    for tagged in tagging.batches:
        is_review, cells = tagged.status == Status.OK, Cells(concepts, tagged)
        roles = _columns(tagged, {role: role for role in ("provider", "question", "date")})
        by = _columns(tagged, {BY + name: column for name, column in tagging.by.items()})
        _note_values(seen, roles.join(by))
        if said.size > _LARGE and len(seen["date"]) > 7 * MOST_FITTING and period not in SHORT_PERIODS:
            finest = "month"
        if "date" in roles and (finest == "month" or not dates):
            roles["date"] = _by_month(roles["date"].where(is_review))
        keys = (roles if dates else roles.drop(columns="date", errors="ignore")).join(by)
        stars = _columns(tagged, {"stars": "rating"}).reindex(columns=["stars"])["stars"].to_numpy(float)
        ratings.add(cells, np.where(is_review, stars, np.nan), np.asarray(tagged.batch["row"]))
        whole = {"reviews": is_review, "rated": np.isfinite(stars), "stars": (np.nan_to_num(stars) * UNIT).round()}
        sizes = {name: one_column(values) for name, values in whole.items()}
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
    providers = sorted(seen["provider"])
    return Sums(tagging.ontology, concepts, groups, reviews, providers, ratings, summary, list(tagging.by), finest)


def _columns(tagged: TaggedBatch, wanted: dict[str, str]) -> pd.DataFrame:
    """Those that the batch has, under the names that lead to them."""
    batch = tagged.batch
    table = pa.table({name: batch[column] for name, column in wanted.items() if column in batch.column_names})
    return as_frame(table).reindex(range(batch.num_rows))


def _by_month(dates: pd.Series) -> pd.Series:
    """The earliest and the latest stay as they are, since they tell whether a period is partial."""
    months: pd.Series = periods_of(dates, "month").dt.start_time
    return months.mask(months < dates.min(), dates.min()).mask(dates == dates.max(), dates)


def _note_values(seen: dict[str, set[str]], keys: pd.DataFrame) -> None:
    for name in keys.columns:
        seen[name].update(keys[name].dropna().unique().tolist())
        if name.startswith(BY) and len(seen[name]) > MOST_VALUES:
            column = quoted(name.removeprefix(BY))
            raise OnsiError(f"The column {column} has over {MOST_VALUES:,} values; give --by one with fewer.")


def _labelled(groups: Groups, by: dict[str, str]) -> Groups:
    keys, reviews = groups.keys.copy(), groups.column("reviews")
    for name, column in by.items():
        cells = keys[BY + name]
        if column == "date":
            period = fitting_period(cells.to_frame("date").dropna(), int(reviews.sum()))
            cells = pd.Series(period_names(pd.PeriodIndex(periods_of(cells, period)), period)).where(cells.notna())
        keys[BY + name] = grouped(cells, reviews, band=column == "rating" or column.startswith(KEPT))
    return groups.by(keys) if by else groups
