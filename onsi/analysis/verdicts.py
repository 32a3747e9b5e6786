"""Results in plain sentences, for the terminal and the report alike."""

from collections.abc import Iterable

from onsi.analysis.drivers import Drivers
from onsi.analysis.ranking.providers import Ranking
from onsi.core.wording import listed, printable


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
    decision = ranking.decision
    if not decision.compromise:
        return []
    advantage, stability = (
        "yes" if met else "no" for met in (decision.acceptable_advantage, decision.acceptable_stability)
    )
    members = names(map(str, decision.compromise), 10)
    return [f"Acceptable advantage: {advantage}. Acceptable stability: {stability}. Compromise set: {members}."]


def drivers_verdict(drivers: Drivers) -> list[str]:
    if drivers.error is None:
        return []
    return [
        f"On reviews that it has not seen, the model misses the rating by {drivers.error:.2f}; guessing the mean "
        f"misses by {drivers.baseline_error:.2f} (root mean square, n = {drivers.rated:,})."
    ]
