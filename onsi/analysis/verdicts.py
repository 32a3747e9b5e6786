"""Results in plain sentences, for the terminal and the report alike."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from onsi.analysis.breakdown import SMALLEST_GROUP
from onsi.analysis.counts import UNCHECKED, Counts
from onsi.analysis.drivers import Drivers
from onsi.analysis.news import APPEARED, LEAST_TO_TEST
from onsi.analysis.ranking.providers import Ranking
from onsi.analysis.trends import Trends
from onsi.core.wording import listed, printable
from onsi.ontology.model import COMPLAINT, REQUEST

Line = Mapping[Any, Any]
_DOES = {"complaints": "complain", "praise": "praise it", "requests": "make a request"}


def shortened(label: str, width: int = 60) -> str:
    """A long name keeps its end, where the branches of one chain differ."""
    plain, end = printable(label), width // 3
    if len(plain) <= width:
        return plain
    return f"{plain[: width - end - 3].rsplit(' ', 1)[0]} … {plain[-end:].split(' ', 1)[-1]}"


def names(labels: Iterable[str], most: int = 5) -> str:
    shown = [shortened(label) for label in labels]
    return f"{listed(shown[:-1], most)} and {shown[-1]}" if 1 < len(shown) <= most else listed(shown, most)


def ranking_verdict(ranking: Ranking) -> list[str]:
    """Who is first, who cannot be told apart from them, and whether other weights agree."""
    table, others = ranking.table, ranking.other_weights
    first = table["provider"][table["rank"] == 1]
    rivals = table["provider"][(table["group"] == 1) & (table["rank"] > 1)]
    lines = [f"{names(first)} ranks first" if len(first) == 1 else f"First place is a tie between {names(first)}"]
    if len(rivals):
        those = names(rivals) if len(rivals) <= 3 else f"{len(rivals):,} others"
        lines[0] += f", but these reviews cannot tell {'it' if len(first) == 1 else 'them'} apart from {those}"
    elif len(first) == 1:
        lines[0] += ", clearly ahead of every other provider"
    if len(others) and others["same"].all():
        lines.append(f"First place holds under all {len(others)} other weightings tried")
    elif len(others):
        upsets = others[~others["same"]]
        example = f"with {printable(upsets['weights'].iloc[0])}, it goes to {names(upsets['winner'][:1])}"
        lines.append(f"First place holds under {others['same'].sum()} of {len(others)} other weightings; {example}")
    return [f"{line}." for line in lines]


def compromise_verdict(ranking: Ranking) -> list[str]:
    """VIKOR's conditions take the scores for exact, so they are given only where the reviews bear them out."""
    decision, is_clear = ranking.decision, (ranking.table["group"] == 1).sum() == 1
    members = names(map(str, decision.compromise), 10)
    if is_clear and decision.acceptable_advantage:
        stability = "yes" if decision.acceptable_stability else "no"
        return [f"Acceptable advantage: yes. Acceptable stability: {stability}. Compromise set: {members}."]
    return [f"Compromise set: {members}."] if len(decision.compromise) > 1 else []


def drivers_verdict(drivers: Drivers) -> list[str]:
    if drivers.error is None:
        return []
    return [
        f"On reviews that it has not seen, the model misses the rating by {drivers.error:.2f}; guessing the mean "
        f"misses by {drivers.baseline_error:.2f} (root mean square, n = {drivers.rated:,})."
    ]


def estimate_phrase(line: Line) -> str:
    """For a line of `Counts.overall`: such as "about 220 (180 to 270), checked by a person", or "unchecked"."""
    if line["check"] == UNCHECKED:
        return UNCHECKED
    return f"about {line['estimate']:,} ({line['estimate_low']:,} to {line['estimate_high']:,}), {line['check']}"


def counts_verdict(counts: Counts) -> list[str]:
    """What the table leaves out, and how far it can be trusted."""
    table, lines = counts.overall, []
    if counts.no_point and (table["point"] != "").any():
        lines.append(f"Reviews with a complaint or request that makes no point: {counts.no_point:,}")
    if any(counts.no_feature.values()):
        found = f"{counts.no_feature[COMPLAINT]:,} with a complaint, {counts.no_feature[REQUEST]:,} with a request"
        lines.append(f"Reviews that mention no feature: {found}")
    if table["by_model"].any():
        lines.append("A language model judged some of these mentions; the column by_model counts their reviews")
    if (table["check"] == UNCHECKED).any():
        lines.append("An unchecked count takes the tags as they are, and may be far off; see `onsi sample --ask`")
    return [f"{line}." for line in lines]


def differences_verdict(counts: Counts) -> list[str]:
    lines = []
    if counts.held_back:
        groups = f"{len(counts.held_back):,} group{'s' * (len(counts.held_back) > 1)}"
        lines.append(f"Held back, having under {SMALLEST_GROUP} reviews: {groups}.")
    if counts.by and counts.differences.empty:
        groups_shown = len(counts.table[counts.by].drop_duplicates())
        can_differ = groups_shown > 1 or (groups_shown and sum(counts.held_back) >= SMALLEST_GROUP)
        lines.append("No difference stands out from chance." if can_differ else "There are too few groups to compare.")
    return lines


def difference_sentence(line: Line, by: Sequence[str]) -> str:
    """For a line of `Counts.differences`."""
    if line["measure"] == "share":
        figure = f"in {_percent(line['value'])} of its {line['of']:,} reviews"
    else:
        figure = f"{_percent(line['value'])} of the {line['of']:,} who mention it {_DOES[line['measure']]}"
    return f"{_subject(line, by)}: {figure}, against {_percent(line['others'])} of the others."


def change_sentence(line: Line, by: Sequence[str] = ()) -> str:
    """For a line of `Trends.news` or `Trends.changes`."""
    return f"{_subject(line, by)}: {change_phrase(line)}"


def change_phrase(line: Line) -> str:
    value, before = line["value"], line["value"] - line["change"]
    if line["kind"] == APPEARED:
        what = f"first appeared in {line['first']}, and is in {_percent(value)} of reviews {_when(line)}"
    elif line["measure"] == "share":
        what = f"{line['kind']} from {_percent(min(max(before, 0), 1))} to {_percent(value)} of reviews {_when(line)}"
    else:
        what = f"sentiment {line['kind']} from {min(max(before, -1), 1):.2f} to {value:.2f} {_when(line)}"
    where = f", mostly at {names(line['providers'].split('|'))}" if line["providers"] else ""
    points = f" Behind it: {'; '.join(map(shortened, line['points'].split('|')))}." if line["points"] else ""
    return f"{what}{where}.{points}"


def mix_sentence(line: Line, by: Sequence[str] = ()) -> str:
    """For a line of `Trends.mix`."""
    move = f"the {line['measure']} looks {'higher' if line['change'] > 0 else 'lower'} {_when(line)}"
    return f"{_subject(line, by)}: {move}, but only because the mix of {line['mix_of']} changed."


def trends_verdict(trends: Trends) -> list[str]:
    """That nothing changed is said only of what could be tested."""
    if not trends.tested:
        return [f"There are too few reviews to test for changes: that takes {LEAST_TO_TEST} mentions and two periods."]
    lines, thin = [], trends.untested
    if trends.news.empty:
        among = " in the features with enough reviews" * (not thin.empty)
        lines.append(f"No {'recent ' * (not trends.changes.empty)}change stands out from chance{among}.")
    if not thin.empty:
        lines.append(f"Too few reviews to test: {names(_subject(line, trends.by) for line in lines_of(thin))}.")
    if trends.latest_reviews < LEAST_TO_TEST:
        lines.append(f"The latest {trends.period} has too few reviews ({trends.latest_reviews}) to test by itself.")
    return lines


def lines_of(table: pd.DataFrame) -> Sequence[Line]:
    return table.to_dict("records")


def _subject(line: Line, by: Sequence[str]) -> str:
    name = f"{shortened(line['point'])} ({line['feature']})" if line.get("point") else shortened(line["feature"])
    group = ", ".join(f"{shortened(column, 30)} = {shortened(line[column])}" for column in by)
    return printable(f"{name} [{group}]" if by else name)


def _when(line: Line) -> str:
    if line["first"] == line["last"]:
        return f"in {line['first']}"
    return f"since {line['first']}" if line["lasting"] else f"during {line['first']} to {line['last']}"


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.095 else f"{share:.0%}"
