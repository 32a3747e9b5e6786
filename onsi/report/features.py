"""The report's tree of features and points, and its drivers of the rating."""

from onsi.analysis.verdicts import estimate_phrase
from onsi.report.context import COLUMN_OF, SMALLEST_CELL, Context, View, records
from onsi.report.quotes import Quoted

MOST_LINES = 500


def features_view(context: Context) -> View | None:
    """Each feature has its `points` and its `parts`, the sub-features."""
    least = sorted((line["reviews"] for line in context.lines), reverse=True)[MOST_LINES:][:1]
    top, quoted = list[View](), Quoted(context.book)
    features: dict[str, View] = {}
    for line in context.lines:
        if least and line["reviews"] <= least[0]:
            continue
        line = line | {"checked": estimate_phrase(line)}
        if line["opinion"]:
            citation = context.cite(line, line["opinion"], line["reviews"])
            features[line["feature"]]["points"].append(
                line | {"citation": citation, "quotes": quoted.fresh(citation, 1)}
            )
        else:
            citations = {opinion: context.cite(line, opinion, line[column]) for opinion, column in COLUMN_OF.items()}
            features[line["label"]] = line | {"citations": citations, "points": [], "parts": []}
            (features[line["parent"]]["parts"] if line["parent"] else top).append(features[line["label"]])
    if not top:
        return None
    longest = max(max(row["complaints"], row["praise"], 1) for row in top)
    return {"rows": top, "longest": longest, "untagged": context.sums.summary.untagged / context.counts.reviews}


def drivers_view(context: Context) -> View | None:
    """The main features, each with the sub-features that surely cost something."""
    if context.drivers.no_model:
        return None
    tree = context.drivers.tree.dropna(subset="effect")
    lines = map(context.described, records(tree[tree["point"].eq("") & (tree["to_fix"] >= SMALLEST_CELL)]))
    rows = [line for line in lines if not line["depth"] or line["effect_low"] > 0][:MOST_LINES]
    if not rows:
        return None
    return {
        "rows": rows,
        "least": min(0, *(row["effect_low"] for row in rows)),
        "most": max(0.01, *(row["effect_high"] for row in rows)),
        "best_gain": max(0.01, *(row["gain"] for row in rows)),
    }
