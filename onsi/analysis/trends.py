"""How often and how warmly each feature is mentioned over time, and what has really changed."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from onsi.analysis.breakdown import SMALLEST_GROUP, by_keys, with_group_names
from onsi.analysis.intervals import summarise
from onsi.analysis.news import CHANGE_COLUMNS, MIX_COLUMNS, History
from onsi.analysis.outputs import check_outputs, write_result
from onsi.analysis.periods import PERIODS, SHORT_PERIODS, calendar, check_period, fitting_period, grain, periods_of
from onsi.analysis.quotes import Shortlist
from onsi.analysis.sums.adding import Sums, add_up
from onsi.analysis.sums.cells import Concepts
from onsi.analysis.sums.groups import Groups, numbered
from onsi.core.arrays import Ints
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.ontology.model import Ontology
from onsi.reviews.options import ReadOptions, Source
from onsi.tagging.tagging import open_tagging

log = logging.getLogger(__name__)

MAX_PERIODS = 1000
# The last period is often partial, so a change that held in the one before it is news too.
_LATELY = 2


@dataclass
class Trends:
    """`table` has a row per feature and period, and `changes` one per flagged change, surest first.

    `news` has the changes of features and points that hold lately, newest first. `mix` has the moves of the table's
    figures that come only from the mix of providers or questions, and `untested` the features with too few reviews to
    test, beside the `tested` others. `by` names the columns that all these tables begin with.
    """

    table: pd.DataFrame
    changes: pd.DataFrame
    period: str
    news: pd.DataFrame
    mix: pd.DataFrame
    untested: pd.DataFrame
    tested: int
    latest_reviews: int
    by: list[str]


def trends(
    ontology: Ontology | PathLike,
    source: Source,
    *,
    period: str | None = None,
    by: str | Sequence[str] | None = None,
    by_provider: bool = False,
    points: bool = False,
    quotes: bool = True,
    output: PathLike | None = None,
    **options: Unpack[ReadOptions],
) -> Trends:
    """Each feature's share of reviews and sentiment per period; by default, the period that fits the reviews."""
    check_period(period)
    # A quote from all the reviews would not speak for one group.
    quotes = quotes and not by and not by_provider
    tagging = open_tagging(ontology, source, by=by, dates=True, quotes=quotes, **options)
    check_outputs(tagging, output)
    shortlist = Shortlist(tagging.ontology, latest=True) if quotes else None
    sums = add_up(tagging, see=shortlist.see if shortlist else None, period=period)
    result = find_trends(sums, period, by=True, by_provider=by_provider, points=points, shortlist=shortlist)
    write_result(result.table, output)
    return result


def find_trends(
    sums: Sums,
    period: str | None = None,
    *,
    by: bool = False,
    by_provider: bool = False,
    points: bool = False,
    shortlist: Shortlist | None = None,
) -> Trends:
    """With `by`, each of the sums' groups has its own trends. With a `shortlist`, the news have a `quote`."""
    sums.require_mentions()
    keys = ["provider"] * (by_provider and not (by and "provider" in sums.by)) + by_keys(sums) * by
    groups, concepts = _dated(sums, keys), sums.concepts
    dates = groups.keys["date"]
    period = period or fitting_period(groups.keys[["date", *keys]], int(groups["reviews"].sum()))
    numbers, periods = _numbered_periods(dates, period, sums.finest)
    names = calendar(periods, dates, period)
    groups = groups.by(groups.keys.filter(list(dict.fromkeys([*keys, "provider", "question"]))).assign(number=numbers))
    with threadpool_limits(1, "blas"):
        changes, mix, untested, tested = _tests(groups, keys, concepts, sums.mentioned(points=True))
    table = summarise(groups.by([*keys, "number"]), concepts, sums.mentioned(points)).join(names, on="number")
    table["change"] = _flags(table, changes, keys)
    leading = [*keys, "feature", "point", *names]
    table = table.sort_values([*keys, "feature", "point", "number"], ignore_index=True)
    table = table[leading].join(table.drop(columns=[*leading, "number"]))
    changes = changes.assign(lately=changes["last"] >= len(periods) - _LATELY).sort_values("p", kind="stable")
    news = changes[changes["lately"]].sort_values("first", ascending=False, kind="stable")
    if shortlist:
        news = news.assign(quote=_quotes(news, groups, periods, shortlist))
    if not points:
        table, changes = (part[part["point"] == ""].drop(columns="point") for part in (table, changes))
    table, changes, news, mix, untested = (_shown(part, names) for part in (table, changes, news, mix, untested))
    latest = int(groups.column("reviews")[groups.keys["number"] == len(periods) - 1].sum())
    return Trends(table, changes, period, news, mix, untested, tested, latest, list(table.columns[: len(keys)]))


def _dated(sums: Sums, keys: list[str]) -> Groups:
    """The groups that can be placed in time, and shown."""
    groups = sums.groups
    for role in ["date", *{"provider"} & set(keys)]:
        sums.require(role)
        known = groups.keys[role].notna().to_numpy()
        groups = _without(groups, ~known, f"having no {role}")
    if set(keys) - {"provider"}:
        group = numbered(groups.keys[keys])
        is_small = np.bincount(group, groups.column("reviews"))[group] < SMALLEST_GROUP
        groups = _without(groups, is_small, f"being in a group of under {SMALLEST_GROUP}")
    return groups


def _without(groups: Groups, unwanted: np.ndarray, cause: str) -> Groups:
    if unwanted.all():
        raise OnsiError(f"All the reviews are left out of the trends for {cause}; check the columns.")
    if not unwanted.any():
        return groups
    log.warning("Left out of the trends for %s: %s of the reviews.", cause, f"{groups['reviews'][unwanted].sum():,}")
    return groups.where(~unwanted)


def _numbered_periods(dates: pd.Series, period: str, finest: str) -> tuple[Ints, pd.PeriodIndex]:
    if grain(dates) == "year" != period:
        raise OnsiError(f"The dates are whole years, so there are no trends by {period}; leave out --period.")
    if finest == "month" and period in SHORT_PERIODS:
        raise OnsiError(f"So many reviews were added up by month; for trends by {period}, run `onsi trends --period`.")
    numbers, periods = periods_of(dates, period).factorize(sort=True)
    if len(periods) > MAX_PERIODS:
        raise OnsiError(f"The reviews fall in over {MAX_PERIODS:,} {period}s; choose a longer --period or use --since.")
    return numbers, pd.PeriodIndex(periods, PERIODS[period])


def _tests(
    groups: Groups, keys: list[str], concepts: Concepts, places: Ints
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame, int]:
    """The changes, the moves of the mix, the features that are too thin to test, and how many are not."""
    members = map(np.asarray, groups.keys.groupby(numbered(groups.keys[keys])).indices.values())
    histories = [(tuple(groups.keys[keys].iloc[rows[0]]), History(groups.where(rows), concepts)) for rows in members]
    series = [(group, history, *test) for group, history in histories for test in history.testable(places)]
    changes, mix, features = [], [], places[~concepts.is_point[places]]
    for group, history, place, measure in series:
        found = [(*group, *change) for change in history.changes(place, measure, len(series))]
        changes += found
        if not found and not concepts.is_point[place]:
            mix += [(*group, *move) for move in history.mix(place, measure, len(series))]
    thin = [(*group, place) for group, history in histories for place in features[history.is_thin(features)]]

    def frame(rows: list[tuple[object, ...]], columns: list[str]) -> pd.DataFrame:
        table = pd.DataFrame(rows, columns=[*keys, *columns])
        return table[keys].assign(**concepts.names(table["place"].to_numpy())).join(table[columns])

    moves, untested = (frame(*pair).drop(columns="point") for pair in ((mix, MIX_COLUMNS), (thin, ["place"])))
    return frame(changes, CHANGE_COLUMNS), moves, untested, len(histories) * len(features) - len(thin)


def _flags(table: pd.DataFrame, changes: pd.DataFrame, keys: list[str]) -> list[str]:
    """Such as "sentiment down", in the period in which a change begins."""
    flags: dict[tuple[object, ...], list[str]] = {}
    series = [*keys, "feature", "point"]
    for *key, measure, change in changes[[*series, "first", "measure", "change"]].itertuples(index=False):
        flags.setdefault(tuple(key), []).append(f"{measure} {'up' if change > 0 else 'down'}")
    return [", ".join(flags.get(key, ())) for key in table[[*series, "number"]].itertuples(index=False, name=None)]


def _quotes(news: pd.DataFrame, groups: Groups, periods: pd.PeriodIndex, shortlist: Shortlist) -> list[str]:
    """From the time of the change, and on its side. What is said less has none."""
    quotes, in_time = [], groups.by(["number"])
    leans = in_time["praise"] - in_time["to_fix"]
    for place, measure, first, last, change in news[["place", "measure", "first", "last", "change"]].to_numpy():
        side = 1 if (change if measure == "sentiment" else leans[first : last + 1, place].sum()) > 0 else -1
        during = periods[first].start_time, periods[last].end_time
        quotes.append("" if measure == "share" and change < 0 else shortlist.typical(place, side, during))
    return quotes


def _shown(table: pd.DataFrame, names: pd.DataFrame) -> pd.DataFrame:
    ends = {end: table[end].map(names["period"]) for end in ("first", "last") if end in table}
    return with_group_names(table.assign(**ends).drop(columns="place", errors="ignore").reset_index(drop=True))
