"""The report's section on trends."""

import numpy as np
import pandas as pd

from onsi.analysis.periods import periods_of
from onsi.analysis.trends import Trends
from onsi.analysis.verdicts import change_phrase, mix_sentence, shortened, trends_verdict
from onsi.ontology.model import COMPLAINT, PRAISE
from onsi.report.charts import trend_panel
from onsi.report.context import COLUMN_OF, SMALLEST_CELL, Context, View, records
from onsi.report.quotes import Citation

_MOST_PERIODS, _MOST_CHANGES = 36, 300
_NAMES = {"day": "%d %b %Y", "week": "%d %b %Y", "month": "%b %Y", "quarter": "Q%q %Y", "year": "%Y"}


class Timeline:
    """`changes` are those of the features and the news of the points, surest first, each with a `phrase`."""

    def __init__(self, context: Context, trends: Trends) -> None:
        self._context, self._trends = context, trends
        calendar = trends.table.drop_duplicates("period").set_index("period")
        self._spans = periods_of(calendar["start"], trends.period)
        self._names = self._spans.dt.strftime(_NAMES[trends.period]).to_dict()
        found = pd.concat([trends.news, trends.changes[~trends.changes["lately"]].assign(point="")])
        changes = map(context.described, records(found.sort_values("p", kind="stable")[:_MOST_CHANGES]))
        self.changes = [
            change | {"phrase": self._phrase(change), "citation": self._cite(change)}
            for change in changes
            if not 0 < _mentions(change) < SMALLEST_CELL
        ]

    def view(self) -> View:
        trends, cards = self._trends, self._cards()
        return {
            "period": trends.period,
            "news": [change for change in self.changes if change["lately"]],
            "earlier": [change for change in self.changes if not change["lately"]],
            "mix": [mix_sentence(self._with_names(line)) for line in records(trends.mix)],
            "verdict": trends_verdict(trends),
            "cards": cards,
        }

    def _with_names(self, line: View) -> View:
        week = "the week to " * (self._trends.period == "week")
        return line | {end: week + self._names[line[end]] for end in ("first", "last")}

    def _phrase(self, change: View) -> str:
        """With the point behind the change that rose most, and the one that fell most."""
        moved: dict[str, str] = {}
        for label in filter(None, change["points"].split("|")):
            is_praise = self._context.described({"point": label})["opinion"] == PRAISE
            rose = (change["change"] > 0) == (is_praise or change["measure"] == "share")
            moved.setdefault("More" if rose else "Fewer", shortened(label))
        behind = [f"{way} say “{moved[way]}”." for way in ("More", "Fewer") if way in moved]
        return " ".join([change_phrase(self._with_names(change) | {"points": ""}), *behind])

    def _cite(self, change: View) -> Citation | None:
        """From the time of the change, and on its side. What is said less has no quotes."""
        if change["measure"] == "share" and change["change"] < 0:
            return None
        opinion, count = change["opinion"], _mentions(change)
        if not opinion:
            table = self._trends.table
            rows = table[
                (table["feature"] == change["label"]) & table["period"].between(change["first"], change["last"])
            ]
            lean = change["change"] if change["measure"] == "sentiment" else (rows["praise"] - rows["complaints"]).sum()
            opinion = PRAISE if lean > 0 else COMPLAINT
            count = int(rows[COLUMN_OF[opinion]].sum())
        during = self._spans[change["first"]].start_time, self._spans[change["last"]].end_time.floor("s")
        return self._context.cite(change, opinion, count, during=during)

    def _cards(self) -> list[View]:
        """For each main feature with enough reviews in two periods."""
        table = self._trends.table[self._trends.table["feature"].isin(self._context.main_features)]
        numbers = {period: span.ordinal for period, span in self._spans.items()}
        table = table.assign(number=table["period"].map(numbers).astype(int), name=table["period"].map(self._names))
        table = table.assign(shown=table["n"] >= SMALLEST_CELL)
        table = table[table["number"].isin(_latest(table["number"][table["shown"]]))]
        # All the charts share one scale of sentiment, in halves, which takes in 0.
        sentiments = table["sentiment"][table["shown"]].to_numpy()
        scale = np.floor(2 * sentiments.min(initial=0)) / 2, np.ceil(2 * sentiments.max(initial=0.5)) / 2
        series: dict[str, list[View]] = {feature: [] for feature in self._context.main_features}
        for row in records(table):
            series[row["feature"]].append(row)
        return [self._card(name, rows, scale) for name, rows in series.items() if sum(r["shown"] for r in rows) > 1]

    def _card(self, feature: str, rows: list[View], scale: tuple[float, float]) -> View:
        changes = [change for change in self.changes if change["label"] == feature]
        highest = np.ceil(10 * max(row["share_high"] for row in rows if row["shown"])) / 10
        verdict = "The shaded stretch is a real change." if changes else "Its ups and downs could be chance."
        if not changes and feature in self._trends.mix["feature"].tolist():
            verdict = "It moves with the mix of reviews."
        elif not changes and feature in self._trends.untested["feature"].tolist():
            verdict = "Too few reviews to test for a change."
        scales = {"sentiment": scale, "share": (0, highest)}
        panels = {measure: trend_panel(rows, measure, *ends, changes) for measure, ends in scales.items()}
        return {"feature": feature, "rows": rows, "verdict": verdict, "panels": panels}


def _mentions(change: View) -> int:
    return round(float(change["n"] * (change["value"] if change["measure"] == "share" else 1)))


def _latest(numbers: pd.Series) -> list[int]:
    """A stray date, such as 1970, must not squeeze the other periods into a corner."""
    near = numbers[numbers <= numbers.median() + _MOST_PERIODS]
    return list(near[near > near.max() - _MOST_PERIODS])
