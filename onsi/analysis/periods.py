"""Days, weeks, months, quarters and years."""

import numpy as np
import pandas as pd

from onsi.core.errors import OnsiError

PERIODS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
SHORT_PERIODS = ("day", "week")
# What fits a chart, and what gives a share some meaning.
MOST_FITTING, _ENOUGH_REVIEWS = 36, 30


def check_period(period: str | None) -> None:
    if period is not None and period not in PERIODS:
        raise OnsiError(f"There is no period {period!r}; choose one of {', '.join(PERIODS)}.")


def periods_of(dates: pd.Series, period: str) -> pd.Series:
    return pd.Series(dates.dt.to_period(PERIODS[period]))


def period_names(periods: pd.PeriodIndex, period: str) -> pd.Index:
    return periods.start_time.strftime("%G-W%V") if period == "week" else periods.astype(str)


def grain(dates: pd.Series) -> str:
    """Dates that were written as years, quarters or months all fall on the first day of one."""
    days = pd.Series(dates.dropna().unique())
    if len(days) > 1:
        for period in ("year", "quarter", "month"):
            if (periods_of(days, period).dt.start_time == days).all():
                return period
    return "day"


def fitting_period(keys: pd.DataFrame, reviews: int) -> str:
    """The shortest that gives few enough periods with enough reviews in each, or else the longest that gives three.

    `keys` has the `date` of the reviews, and any columns that they are broken down by.
    """
    fitting, *longer = list(PERIODS)[list(PERIODS).index(grain(keys["date"])) :]
    for period in longer:
        grouped = keys.assign(date=periods_of(keys["date"], fitting)).drop_duplicates()
        if grouped["date"].nunique() <= MOST_FITTING and reviews >= _ENOUGH_REVIEWS * len(grouped):
            break
        if periods_of(keys["date"], period).nunique() < (3 if period == "year" else 2):
            break
        fitting = period
    return fitting


def calendar(periods: pd.PeriodIndex, dates: pd.Series, period: str) -> pd.DataFrame:
    """A period is partial if over a tenth of its days lie before the first review or after the last."""
    start, end = periods.start_time, periods.end_time.normalize()
    last = dates.max().to_period(PERIODS[grain(dates)]).end_time.normalize()
    outside = np.maximum((dates.min() - start).days, 0) + np.maximum((end - last).days, 0)
    is_partial = outside > ((end - start).days + 1) / 10
    return pd.DataFrame({"period": period_names(periods, period), "start": start, "partial": is_partial})
