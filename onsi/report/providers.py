"""The report's section on providers: their ranking, a summary of each, and the heat map."""

from bisect import bisect
from collections import defaultdict

import numpy as np
import pandas as pd

from onsi.analysis.intervals import summarise
from onsi.analysis.verdicts import ranking_verdict
from onsi.core.arrays import Ints
from onsi.ontology.model import COMPLAINT, PRAISE
from onsi.report.context import COLUMN_OF, SMALLEST_CELL, Context, View, records

# These bound the size of the page: the providers, the lines of all their summaries, and the cells of the heat map.
MOST_PROVIDERS, _MOST_LINES, _MOST_CELLS = 2000, 6000, 16_000
_BEST_SHOWN, _WORST_SHOWN, _ALL_SHOWN = 10, 5, 25
_POINTS_NAMED = 3
# The scores at which the heat map's colour changes.
_SHADES = [-0.7, -0.45, -0.2, -0.05, 0.05, 0.2, 0.45, 0.7]


def provider_table(context: Context) -> pd.DataFrame:
    """That of `rank`, or with no ranking the providers by size; with the `weakest` and `strongest` main feature."""
    if context.ranking:
        table = context.ranking.table
    else:
        sizes = pd.Series(context.providers.column("reviews"), context.providers.keys["provider"], name="reviews")
        sizes = sizes.reindex(pd.Index(context.sums.providers, name="provider"), fill_value=0)
        table = sizes.sort_values(ascending=False, kind="stable").reset_index().assign(rank=None)
    lines = _lines(context, context.sums.providers, np.flatnonzero(context.sums.concepts.is_main))
    lines = lines[(lines["reviews"] >= SMALLEST_CELL) & lines["feature"].isin(context.main_features)]
    # Features that few reviews mention are compared only where there are no two others.
    is_sound = lines["n"] >= SMALLEST_CELL
    lines = lines[is_sound | (is_sound.groupby(lines["provider"]).transform("sum") < 2)].sort_values("score")
    # A provider's only feature is its weakest or its strongest by its sign.
    has_others, is_liked = lines["provider"].duplicated(keep=False), lines["score"] > 0
    for end, ordered in (("weakest", lines[has_others | ~is_liked][::-1]), ("strongest", lines[has_others | is_liked])):
        last = dict(zip(ordered["provider"], ordered["feature"], strict=True))
        table = table.assign(**{end: [last.get(provider, "") for provider in table["provider"]]})
    return table


def providers_view(context: Context) -> View | None:
    if len(context.sums.providers) < 2:
        return None
    table = provider_table(context)
    ranked = int(table["rank"].count())
    rows = records(_listed(table, ranked).astype({"rank": object}).fillna({"rank": 0}))
    places = np.array([line["place"] for line in context.lines], int)
    lines = _lines(context, [row["provider"] for row in rows], places)
    lines = lines[lines["n"] >= SMALLEST_CELL]
    of_provider = defaultdict(list)
    for line in records(lines):
        of_provider[line["provider"]].append(context.described(line))
    listed_ranked, room = sum(bool(row["rank"]) for row in rows), _MOST_LINES
    for place, row in enumerate(rows):
        is_between = listed_ranked > _ALL_SHOWN and _BEST_SHOWN <= place < listed_ranked - _WORST_SHOWN
        row["folded"] = is_between or (not row["rank"] and place >= _ALL_SHOWN)
    among = context.ranking.scores.groupby("feature")["rank"].count().to_dict() if context.ranking else {}
    for row in sorted(rows, key=lambda row: row["folded"]):
        row |= _summary(context, of_provider[row["provider"]], has_room=room > 0)
        room -= len(row["features"]) + len(row["points"])
        behind = {name: cell["rank"] / among[name] for name, cell in row["cells"].items() if cell["rank"] > 1}
        behind.pop(row["strongest"], None)
        row["behind"] = next((name for name in sorted(behind, key=behind.__getitem__)[-1:] if behind[name] > 0.5), "")
    features = context.main_features
    return {
        "rows": rows,
        "heat": [row for row in rows if row["rank"]] if listed_ranked * len(features) <= _MOST_CELLS else [],
        "features": features,
        "all": len(table),
        "ranked": ranked,
        "folded": sum(row["folded"] for row in rows),
        "among": among,
        "verdict": ranking_verdict(context.ranking)[:1] if context.ranking else [],
        "warnings": context.ranking.warnings if context.ranking else [],
    }


def _listed(table: pd.DataFrame, ranked: int) -> pd.DataFrame:
    """Where there is no room for all: the best and the worst, and then the largest of the unranked."""
    if ranked > MOST_PROVIDERS:
        return pd.concat([table[: MOST_PROVIDERS // 2], table[ranked - MOST_PROVIDERS // 2 : ranked]])
    unranked = table[ranked:].sort_values("reviews", ascending=False, kind="stable")
    return pd.concat([table[:ranked], unranked])[:MOST_PROVIDERS]


def _lines(context: Context, providers: list[str], places: Ints) -> pd.DataFrame:
    """As `count --by provider` gives them, with the `score` and `rank` of `rank`, or else the plain sentiment."""
    groups = context.providers.where(context.providers.keys["provider"].isin(providers).to_numpy())
    lines = summarise(groups, context.sums.concepts, places).query("n > 0")
    if context.ranking is None:
        return lines.assign(score=lines["sentiment"], rank=0)
    scores = context.ranking.scores[["provider", "feature", "score", "rank"]].fillna({"rank": 0}).assign(point="")
    return lines.merge(scores, "left", ["provider", "feature", "point"])


def _summary(context: Context, lines: list[View], has_room: bool) -> View:
    """A provider's main features, and the points that its reviews make most."""
    features = [line for line in lines if not line["depth"]]
    for line in features:
        line["shade"], line["side"] = bisect(_SHADES, line["score"]), PRAISE if line["score"] > 0 else COMPLAINT
        line["citations"] = {
            side: context.cite(line, side, line[COLUMN_OF[side]] * has_room, line["provider"])
            for side in (COMPLAINT, PRAISE)
        }
    lines = sorted(lines, key=lambda line: -line["n"]) if has_room else []
    points = [
        line | {"citation": context.cite(line, opinion, line["n"], line["provider"])}
        for opinion in COLUMN_OF
        for line in [line for line in lines if line["opinion"] == opinion][:_POINTS_NAMED]
    ]
    cells = {line["label"]: line for line in features}
    return {"cells": cells, "features": sorted(features, key=lambda line: line["score"]) * has_room, "points": points}
