"""How often and how warmly each feature is mentioned over time, and what has really changed."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from onsi.analysis.changes import Change, find_changes
from onsi.analysis.intervals import summarise
from onsi.analysis.opinions import Opinions
from onsi.analysis.reading import read_opinions, write_result
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.ontology.model import Ontology
from onsi.reviews.options import ReadOptions, Source
from onsi.text.tokens import Floats, Ints

log = logging.getLogger(__name__)

PERIODS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
MAX_PERIODS = 1000
ALPHA = 0.05
# Fewer reviews than this could not pass the test, and would only weaken the others.
_LEAST_TO_TEST = 20


@dataclass
class Trends:
    """`table` has a row per feature and period, and `changes` one per flagged change, surest first."""

    table: pd.DataFrame
    changes: pd.DataFrame
    period: str


def trends(
    ontology: Ontology | PathLike,
    source: Source,
    *,
    period: str | None = None,
    by_provider: bool = False,
    output: PathLike | None = None,
    **options: Unpack[ReadOptions],
) -> Trends:
    """Each feature's share of reviews and sentiment per period; by default, the period that fits the reviews."""
    if period is not None and period not in PERIODS:
        raise OnsiError(f"There is no period {period!r}; choose one of {', '.join(PERIODS)}.")
    opinions = read_opinions(ontology, source, [output], dates=True, options=options)
    result = find_trends(opinions, period, by_provider=by_provider)
    write_result(result.table, output)
    return result


def find_trends(opinions: Opinions, period: str | None = None, *, by_provider: bool = False) -> Trends:
    by = ["provider"] if by_provider else []
    for column in ("date", *by):
        opinions.require(column)
        known = opinions.reviews[column].notna().to_numpy()
        if not known.all():
            log.warning("Left out of the trends for having no %s: %s of the reviews.", column, f"{(~known).sum():,}")
        opinions = opinions.where(known)
    dates = opinions.reviews["date"]
    period = period or _fitting_period(opinions.reviews[["date", *by]])
    numbers, periods = periods_of(dates, period).factorize(sort=True)
    if len(periods) > MAX_PERIODS:
        raise OnsiError(f"The reviews fall in over {MAX_PERIODS:,} {period}s; choose a longer --period or use --since.")
    calendar = _calendar(pd.PeriodIndex(periods), dates, period)
    table = summarise(opinions, opinions.reviews[by].assign(number=numbers)).join(calendar, on="number")
    with threadpool_limits(1, "blas"):
        changes = _changes(opinions, numbers, by)
    table["change"] = _flags(table, changes, by)
    table = table.sort_values([*by, "feature", "number"], ignore_index=True)
    leading = [*by, "feature", *calendar]
    table = table[leading].join(table.drop(columns=[*leading, "number"])).astype(dict.fromkeys(by, str))
    labels = calendar["period"]
    changes = changes.assign(first=changes["first"].map(labels), last=changes["last"].map(labels))
    return Trends(table, changes.sort_values("p", kind="stable", ignore_index=True), period)


def periods_of(dates: pd.Series, period: str) -> pd.Series:
    return pd.Series(dates.dt.to_period(PERIODS[period]))


def _fitting_period(reviews: pd.DataFrame) -> str:
    """The shortest that gives few enough periods with enough reviews in each, or else the longest that gives three."""
    fitting = "day"
    for period in PERIODS:
        grouped = reviews.assign(date=periods_of(reviews["date"], period))
        count = grouped["date"].nunique()
        if count < 3 and period != "day" and (count < 2 or period == "year"):
            break
        fitting = period
        if count <= 36 and grouped.groupby(list(grouped), observed=True).size().mean() >= 30:
            break
    return fitting


def _calendar(periods: pd.PeriodIndex, dates: pd.Series, period: str) -> pd.DataFrame:
    """A period is partial if over a tenth of its days lie before the first review or after the last."""
    start, end = periods.start_time, periods.end_time.normalize()
    outside = np.maximum((dates.min().normalize() - start).days, 0) + np.maximum(
        (end - dates.max().normalize()).days, 0
    )
    labels = start.strftime("%G-W%V") if period == "week" else periods.astype(str)
    return pd.DataFrame({"period": labels, "start": start, "partial": outside > ((end - start).days + 1) / 10})


def _changes(opinions: Opinions, periods: Ints, by: list[str]) -> pd.DataFrame:
    series = list(_series(opinions, by))
    alike = opinions.reviews.filter(["provider", "question"]).assign(everyone=0)
    strata = np.asarray(alike.groupby(list(alike), observed=True, dropna=False).ngroup(), int)
    rows = [
        (*names, *change)
        for names, reviews, values in series
        for change in find_changes(values.astype(float), periods[reviews], strata[reviews], len(series), ALPHA)
    ]
    return pd.DataFrame(rows, columns=[*by, "feature", "measure", *Change._fields])


def _series(opinions: Opinions, by: list[str]) -> Iterator[tuple[tuple[object, ...], Ints, Floats]]:
    """The names, reviews and values of each series that is long enough to test."""
    everyone = {"": np.arange(len(opinions.reviews))}
    for provider, reviews in (opinions.reviews.groupby("provider", observed=True).indices if by else everyone).items():
        reviews = np.asarray(reviews)
        for feature, sentiment in zip(opinions.features, opinions.sentiment[reviews].T, strict=True):
            names, mentioned = (provider, feature) if by else (feature,), ~np.isnan(sentiment)
            if mentioned.sum() >= _LEAST_TO_TEST:
                yield (*names, "sentiment"), reviews[mentioned], sentiment[mentioned]
            if len(reviews) >= _LEAST_TO_TEST and mentioned.sum() >= _LEAST_TO_TEST / 4:
                yield (*names, "share"), reviews, mentioned.astype(np.float16)


def _flags(table: pd.DataFrame, changes: pd.DataFrame, by: list[str]) -> list[str]:
    """Such as "sentiment down", in the period in which a change begins."""
    flags: dict[tuple[object, ...], list[str]] = {}
    for *key, measure, change in changes[[*by, "feature", "first", "measure", "change"]].itertuples(index=False):
        flags.setdefault(tuple(key), []).append(f"{measure} {'up' if change > 0 else 'down'}")
    keys = table[[*by, "feature", "number"]].itertuples(index=False, name=None)
    return [", ".join(flags.get(key, ())) for key in keys]
