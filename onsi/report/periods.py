"""The report's section on trends."""

import numpy as np
import pandas as pd

from onsi.analysis.trends import Trends, periods_of
from onsi.analysis.verdicts import shortened
from onsi.report.charts import trend_chart
from onsi.report.context import SMALLEST_CELL, Context, View, records

_MOST_PERIODS, _MOST_CHANGES = 36, 6
_NAMES = {"day": "%d %b %Y", "week": "%d %b %Y", "month": "%b %Y", "quarter": "Q%q %Y", "year": "%Y"}


def trends_view(context: Context, trends: Trends) -> View | None:
    """None unless two periods have enough reviews to be shown."""
    table = trends.table.assign(span=periods_of(trends.table["start"], trends.period))
    table["name"] = periods_of(table["start"], trends.period).dt.strftime(_NAMES[trends.period])
    starts = table.loc[table["reviews"] >= SMALLEST_CELL, "start"].drop_duplicates().nlargest(_MOST_PERIODS)
    if len(starts) < 2 or not context.features:
        return None
    spans = periods_of(context.opinions.reviews["date"], trends.period)
    calendar = table.drop_duplicates("period").set_index("period")
    changes = records(trends.changes[(trends.changes["n"] >= SMALLEST_CELL)][:_MOST_CHANGES])
    for change in changes:
        first, last = records(calendar.loc[[change["first"], change["last"]]])
        change["when"] = _when(first["name"], last["name"], change["lasting"], trends.period)
        inside = np.flatnonzero(spans.between(first["span"], last["span"]))
        change["quotes"] = context.cite_among(inside, change["when"], change["feature"])
    shown = table[table["start"].isin(starts)]
    reviews = {span: np.flatnonzero(spans == span) for span in shown["span"].unique()}
    cards = []
    for feature in context.drawn_features:
        rows = shown[shown["feature"] == feature]
        numbers = records(rows)
        for row in numbers:
            enough = row["n"] >= SMALLEST_CELL
            row["quotes"] = context.cite_among(reviews[row["span"]], row["name"], feature) if enough else None
        if (rows["n"] >= SMALLEST_CELL).sum() >= 2:
            chart = _chart(rows, trends.changes[trends.changes["feature"] == feature], feature)
            cards.append({"feature": feature, "n": rows["n"].sum(), "chart": chart, "rows": numbers})
    return {
        "period": trends.period,
        "cards": cards,
        "thin": len(context.drawn_features) - len(cards),
        "changes": changes,
        "more_changes": len(trends.changes) - len(changes),
    }


def _when(first: str, last: str, lasting: bool, period: str) -> str:
    if period == "week":
        first, last = f"the week to {first}", f"the week to {last}"
    if lasting:
        return f"since {first}"
    return f"{'on' if period == 'day' else 'in'} {first}" if first == last else f"from {first} to {last}"


def _chart(rows: pd.DataFrame, changes: pd.DataFrame, feature: str) -> str:
    figures = [measure + end for measure in ("share", "sentiment") for end in ("", "_low", "_high")]
    rows = rows.copy()
    rows.loc[rows["n"] < SMALLEST_CELL, figures] = np.nan
    return trend_chart(rows, changes, f"{shortened(feature)} over time; the numbers follow in a table")
