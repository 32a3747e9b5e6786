"""The report's section on providers."""

import numpy as np
import pandas as pd

from onsi.analysis.ranking.providers import Ranking
from onsi.analysis.ranking.rule import Rule
from onsi.analysis.ranking.weights import SCHEMES
from onsi.analysis.verdicts import compromise_verdict, names, ranking_verdict, shortened
from onsi.report.charts import hierarchy
from onsi.report.context import MOST_FEATURES_DRAWN, SMALLEST_CELL, Context, View, records

# These two bound the size of the page.
_MOST_ROWS, _MOST_CELLS = 2000, 30_000
_BEST_SHOWN, _WORST_SHOWN, _ALL_SHOWN = 10, 5, 25
# A plain "good" is about 0.5, and few scores pass 0.7.
_SHADES = [-0.6, -0.4, -0.2, -0.05, 0.05, 0.2, 0.4, 0.6]


def providers_view(context: Context, ranking: Ranking, rule: Rule) -> View:
    table, features = ranking.table, context.drawn_features
    ranked = table[table["rank"].notna()]
    room = min(_MOST_ROWS, _MOST_CELLS // max(len(features), 1))
    listed = ranked if len(ranked) <= room else pd.concat([ranked[: room - room // 5], ranked[-(room // 5) :]])
    scores = ranking.scores.dropna(subset="rank")
    among = scores.groupby("feature")["rank"].transform("size")
    scores = scores.assign(among=among, shade=np.digitize(scores["score"], _SHADES))
    cells = {(cell["provider"], cell["feature"]): cell for cell in records(scores) if cell["n"] >= SMALLEST_CELL}
    reviews = context.opinions.reviews.groupby("provider", observed=True).indices
    rows = records(listed)
    for place, row in enumerate(rows):
        own, name = np.asarray(reviews[row["provider"]]), shortened(row["provider"])
        row["folded"] = len(rows) > _ALL_SHOWN and _BEST_SHOWN <= place < len(rows) - _WORST_SHOWN
        row["quotes"] = context.cite_among(own, name) if row["n"] >= SMALLEST_CELL else None
        row["cells"] = [cells.get((row["provider"], feature)) for feature in features]
        for cell in filter(None, row["cells"]):
            cell["quotes"] = context.cite_among(own, name, cell["feature"])
    unranked = table["provider"][table["rank"].isna()]
    return {
        "rows": rows,
        "features": features,
        "among": scores["feature"].value_counts().reindex(features, fill_value=0).tolist(),
        "ranked": len(ranked),
        "folded": sum(row["folded"] for row in rows),
        "unranked": len(unranked),
        "unranked_names": names(unranked),
        "verdict": ranking_verdict(ranking),
        "compromise": compromise_verdict(ranking),
        "warnings": ranking.warnings,
        "rule": rule,
        "figure": {"vikor": "Q", "topsis": "closeness", "saw": "score"}[rule.method],
        "weighting": SCHEMES.get(str(rule.weights), "the weights shown below"),
        "hierarchy": hierarchy(ranking.weights, ranked["provider"].tolist(), MOST_FEATURES_DRAWN),
    }
