"""The report's section on trends."""

import numpy as np
import pandas as pd

from onsi.analysis.periods import periods_of
from onsi.analysis.trends import Trends
from onsi.analysis.verdicts import shortened
from onsi.report.charts import trend_chart
from onsi.report.context import SMALLEST_CELL, Context, View, records
from onsi.text.tokens import Ints

_MOST_PERIODS, _MOST_CHANGES = 36, 6
_FIGURES = [measure + end for measure in ("share", "sentiment") for end in ("", "_low", "_high")]
_NAMES = {"day": "%d %b %Y", "week": "%d %b %Y", "month": "%b %Y", "quarter": "Q%q %Y", "year": "%Y"}


def trends_view(context: Context, trends: Trends) -> View | None:
    """None unless some feature has enough reviews in two periods."""
    spans = periods_of(trends.table["start"], trends.period)
    table = trends.table.assign(span=spans, name=spans.dt.strftime(_NAMES[trends.period]))
    table.loc[table["n"] < SMALLEST_CELL, _FIGURES] = np.nan
    drawn = table[table["feature"].isin(context.drawn_features)]
    shown = drawn[drawn["span"].isin(_latest_spans(drawn))]
    points = shown.groupby("feature")["share"].count()
    charted = [feature for feature in context.drawn_features if points.get(feature, 0) >= 2]
    if not charted:
        return None
    review_spans = periods_of(context.opinions.reviews["date"], trends.period)
    reviews = {span: np.flatnonzero(review_spans == span) for span in shown["span"].unique()}
    changes = _changes(context, trends, table, review_spans)
    return {
        "period": trends.period,
        "cards": [_card(context, trends, shown, feature, reviews) for feature in charted],
        "thin": len(context.drawn_features) - len(charted),
        "changes": changes,
        "more_changes": len(trends.changes) - len(changes),
    }


def _latest_spans(table: pd.DataFrame) -> list[pd.Period]:
    """Those with something to show. A stray date, such as 1970, must not squeeze the others into a corner."""
    spans = sorted(table.dropna(subset="share")["span"])
    near = [span for span in set(spans) if span <= spans[len(spans) // 2] + _MOST_PERIODS]
    return [span for span in near if span > max(near) - _MOST_PERIODS]


def _changes(context: Context, trends: Trends, table: pd.DataFrame, review_spans: pd.Series) -> list[View]:
    """Changes of sentiment come first: every share rises when reviews merely grow longer."""
    calendar = table.drop_duplicates("period").set_index("period")
    changes: list[View] = []
    for change in records(trends.changes.sort_values("measure", kind="stable")):
        mentions = change["n"] * (change["value"] if change["measure"] == "share" else 1)
        if len(changes) < _MOST_CHANGES and not 0 < round(mentions) < SMALLEST_CELL:
            first, last = records(calendar.loc[[change["first"], change["last"]]])
            when = _when(first["name"], last["name"], change["lasting"], trends.period)
            inside = np.flatnonzero(review_spans.between(first["span"], last["span"]))
            quotes = context.cite_among(inside, when, change["feature"]) if mentions else None
            changes.append(change | {"when": when, "quotes": quotes})
    return changes


def _when(first: str, last: str, lasting: bool, period: str) -> str:
    if period == "week":
        first, last = f"the week to {first}", f"the week to {last}"
    if lasting:
        return f"since {first}"
    return f"{'on' if period == 'day' else 'in'} {first}" if first == last else f"from {first} to {last}"


def _card(context: Context, trends: Trends, table: pd.DataFrame, feature: str, reviews: dict[pd.Period, Ints]) -> View:
    rows = table[table["feature"] == feature]
    numbers = records(rows)
    for row in numbers:
        enough = row["n"] >= SMALLEST_CELL
        row["quotes"] = context.cite_among(reviews[row["span"]], row["name"], feature) if enough else None
    # All the charts share one scale, in halves, which takes in 0.
    lowest, highest = min(table["sentiment"].min(), 0), max(table["sentiment"].max(), 0.5)
    scale = (np.arange(np.floor(2 * lowest), np.ceil(2 * highest) + 1) / 2).tolist()
    changes = trends.changes[trends.changes["feature"] == feature]
    chart = trend_chart(rows, changes, scale, f"{shortened(feature)} over time; the numbers follow in a table")
    return {"feature": feature, "n": rows["n"].sum(), "chart": chart, "rows": numbers}
