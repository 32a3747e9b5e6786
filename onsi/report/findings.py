"""The first screen: what to fix, what people ask for, what they love and what is new, in sentences."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from onsi.analysis.breakdown import SMALLEST_GROUP
from onsi.analysis.counts import UNCHECKED
from onsi.analysis.intervals import share_interval
from onsi.analysis.news import LEAST_TO_TEST
from onsi.analysis.verdicts import shortened
from onsi.ontology.model import COMPLAINT, PRAISE, REQUEST
from onsi.report.context import COLUMN_OF, SMALLEST_CELL, Context, View, percent, records
from onsi.report.groups import differences, group_name
from onsi.report.quotes import Citation, Quote, Quoted

_MOST_TO_FIX, _FEW, _MOST_OF_ONE_FEATURE = 5, 3, 2
# A feature says less than a point, so it takes a point's place only if it is far weightier.
_FEATURE_WEIGHT = 0.1
# In rating points: a smaller drop would be shown as 0.0.
_LEAST_DROP = 0.05
_OF_FEATURE = {COMPLAINT: "People complain about", PRAISE: "People praise", REQUEST: "People ask for changes to"}
# For a fall, and for a rise.
_OF_CHANGE = {
    "point": ("Fewer people say “{}”", "More people say “{}”"),
    "share": ("Fewer people talk about {}", "More people talk about {}"),
    "sentiment": ("People are less happy with {}", "People are happier with {}"),
}


@dataclass
class Finding:
    """`count` and `sentence` are one sentence. `facts` follow it. `reviews` is the count before any check."""

    line: View
    heading: str
    count: str
    sentence: str
    citation: Citation | None
    reviews: int | None = None
    facts: list[str] = field(default_factory=list)
    quotes: list[Quote] = field(default_factory=list)


class Findings:
    """`changes` are those of the `Timeline`."""

    def __init__(self, context: Context, changes: list[View]) -> None:
        self._context, self._news = context, [change for change in changes if change["lately"]]
        self._quoted = Quoted(context.book)
        self.to_fix = [self._fault(line) for line in self._leading(COMPLAINT, _MOST_TO_FIX)]
        self.asked_for, self.loved = (
            [self._finding(line, opinion, quotes=1) for line in self._leading(opinion, _FEW)]
            for opinion in (REQUEST, PRAISE)
        )
        self.new = [self._new(change) for change in self._chief_news()]

    @cached_property
    def _effects(self) -> dict[str, View]:
        drivers = self._context.drivers
        return {} if drivers.no_model else {line["point"] or line["feature"]: line for line in records(drivers.tree)}

    def _leading(self, opinion: str, most: int) -> list[View]:
        """The weightiest points, no more than two of one main feature, and some features that they leave out."""
        weight = partial(self._weight, opinion=opinion)
        lines = [line for line in self._context.lines if _count(line, opinion) >= SMALLEST_CELL]
        points, taken = list[View](), Counter[str]()
        for line in sorted(lines, key=weight, reverse=True):
            if line["opinion"] == opinion and len(points) < most and taken[self._main(line)] < _MOST_OF_ONE_FEATURE:
                points.append(line)
                taken[self._main(line)] += 1
        features = [line for line in lines if not line["depth"] and not taken[line["label"]]]
        features = [line for line in features if opinion != PRAISE or line["praise"] > line["complaints"]]
        return sorted(points + features, key=weight, reverse=True)[: max(len(points), _FEW)]

    def _weight(self, line: View, opinion: str) -> tuple[float, float]:
        """What the rating stands to gain, as in `drivers`, and then the count. Answers correct both."""
        count = _count(line, opinion)
        corrected = line["estimate"] if _is_checked(line) else count
        corrected *= 1 if line["opinion"] else _FEATURE_WEIGHT
        gain = self._effects[line["label"]]["gain"] if self._effects and opinion == COMPLAINT else 0
        return np.nan_to_num(gain) * corrected / count, corrected

    def _main(self, line: View) -> str:
        concepts = self._context.sums.concepts
        return self._context.sums.ontology.ancestors(concepts.all[line["place"]])[-1]

    def _finding(self, line: View, opinion: str, quotes: int) -> Finding:
        count, label = _count(line, opinion), shortened(line["label"], 120)
        heading, verb = (label, "say this") if line["opinion"] else (f"{_OF_FEATURE[opinion]} {label}", "do so")
        number, sentence = f"{count:,} reviews", f"{verb} ({percent(count / line['of'])} of all, unchecked)."
        if _is_checked(line):
            number = f"About {line['estimate']:,} reviews"
            sentence = f"{verb} ({line['estimate_low']:,} to {line['estimate_high']:,}, {line['check']})."
        citation = self._context.cite(line, opinion, count)
        return Finding(line, heading, number, sentence, citation, count, quotes=self._quoted.fresh(citation, quotes))

    def _fault(self, line: View) -> Finding:
        finding = self._finding(line, COMPLAINT, quotes=2)
        facts = [self._cost(line), self._direction(line), self._worst_provider(line), self._worst_group(line)]
        finding.facts = list(filter(None, facts))
        return finding

    def _cost(self, line: View) -> str:
        effect = self._effects.get(line["label"])
        is_clear = effect and effect["effect_low"] > 0 and effect["effect"] >= _LEAST_DROP
        return f"They rate {effect['effect']:.1f} points lower." if effect and is_clear else ""

    def _direction(self, line: View) -> str:
        """A point is worse when more reviews make it, and a feature when it is spoken of less warmly."""
        if self._context.trends is None:
            return ""
        measure, worse = ("share", 1) if line["opinion"] else ("sentiment", -1)
        for change in self._news:
            if (change["label"], change["measure"]) == (line["label"], measure):
                return f"Getting {'worse' if change['change'] * worse > 0 else 'better'}: {change['phrase']}"
        is_tested = self._context.trends.tested and line["reviews"] >= LEAST_TO_TEST
        return "No clear change lately." if is_tested else "Too few to show a trend."

    def _worst_provider(self, line: View) -> str:
        """The one whose share is most surely high, if that is surely above the share of all."""
        if len(self._context.sums.providers) < 2:
            return ""
        providers = self._context.providers
        counts = providers.column("n" if line["opinion"] else "complaints", line["place"])
        sizes = providers.column("reviews")
        at_least = share_interval(counts, sizes)[0] * (counts >= SMALLEST_CELL) * (sizes >= SMALLEST_GROUP)
        if at_least.max(initial=0) <= _count(line, COMPLAINT) / line["of"]:
            return "No provider stands out."
        name, count, size = (column[at_least.argmax()] for column in (providers.keys["provider"], counts, sizes))
        return f"Worst at {shortened(name)}: {count:,} of its {size:,} reviews."

    def _worst_group(self, line: View) -> str:
        wanted, by = (line["label"], "share" if line["opinion"] else "complaints"), self._context.counts.by
        for found in differences(self._context) if by != ["provider"] else ():
            if (found["label"], found["measure"]) == wanted and found["value"] > found["others"]:
                return (
                    f"Worst for {group_name(found, by)}: {percent(found['value'])}, against {percent(found['others'])}."
                )
        return ""

    def _chief_news(self) -> list[View]:
        """The surest changes, one for each feature. What is said more, or less warmly, goes before the rest."""
        chief: dict[str, View] = {}
        for change in sorted(self._news, key=lambda c: (c["measure"] == "share" and c["change"] < 0, not c["opinion"])):
            chief.setdefault(self._main(change) if change["depth"] else change["label"], change)
        return list(chief.values())[:_FEW]

    def _new(self, change: View) -> Finding:
        label, phrase, citation = shortened(change["label"], 120), change["phrase"], change["citation"]
        heading = _OF_CHANGE["point" if change["opinion"] else change["measure"]][change["change"] > 0].format(label)
        return Finding(
            change, heading, "", phrase[0].upper() + phrase[1:], citation, quotes=self._quoted.fresh(citation, 1)
        )


def _count(line: View, opinion: str) -> int:
    return int(line["reviews"] if line["opinion"] else line[COLUMN_OF[opinion]])


def _is_checked(line: View) -> bool:
    """Answers about a feature check who mentions it, and not who complains."""
    return bool(line["opinion"]) and line["check"] != UNCHECKED
