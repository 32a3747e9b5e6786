"""The report's findings, features and drivers."""

import numpy as np

from onsi.analysis.drivers import Drivers
from onsi.analysis.intervals import share_interval, summarise
from onsi.analysis.verdicts import drivers_verdict
from onsi.report.context import SMALLEST_CELL, Context, View, records
from onsi.report.spring import spring_view, strongest_terms

_FINDINGS, _TERMS, MOST_FEATURES_LISTED = 3, 7, 100


def findings_view(context: Context, drivers: Drivers) -> View:
    """The top of the fix-first list, and the features that are most reliably praised, those to fix coming last."""
    table = drivers.table
    faults = table[table["complaints"] >= SMALLEST_CELL][:_FINDINGS]
    praised = table[(table["praise"] >= SMALLEST_CELL) & (table["praise"] > table["complaints"])]
    surely_praised = share_interval(praised["praise"].to_numpy(), praised["n"].to_numpy())[0]
    strengths = praised.iloc[np.lexsort([-surely_praised, praised.index.isin(faults.index)])]
    return {
        "faults": [_finding(context, row, -1) for row in records(faults)],
        "strengths": [_finding(context, row, 1) for row in records(strengths[:_FINDINGS])],
        "by_rating": not drivers.no_model,
    }


def features_view(context: Context) -> View | None:
    if not context.features:
        return None
    sums, by_label = context.sums, {feature.label: feature for feature in context.ontology.features}
    table = summarise(sums.groups.by(), sums.concepts, sums.mentioned())
    rows = records(table.set_index("feature").loc[context.features[:MOST_FEATURES_LISTED]].reset_index())
    for row in rows:
        feature = by_label[row["feature"]]
        row |= {"parent": feature.parent, "terms": strongest_terms(feature)[:_TERMS]}
        row["quotes"] = {side: context.cite(feature.label, side) for side in (-1, 0, 1)}
    return {
        "rows": rows,
        "longest": max(max(row["complaints"], row["praise"], 1) for row in rows),
        "spring": spring_view([by_label[label] for label in context.drawn_features]),
    }


def drivers_view(context: Context, drivers: Drivers) -> View | None:
    if drivers.no_model:
        return None
    table = drivers.table.dropna(subset="effect")
    rows = records(table[table["complaints"] >= SMALLEST_CELL][:MOST_FEATURES_LISTED])
    if not rows:
        return None
    for row in rows:
        row["quotes"] = context.cite(row["feature"], -1)
    return {
        "rows": rows,
        "verdict": drivers_verdict(drivers),
        "least": min(0, *(row["effect_low"] for row in rows)),
        "most": max(0.01, *(row["effect_high"] for row in rows)),
        "best_gain": max(0.01, *(row["gain"] for row in rows)),
    }


def _finding(context: Context, row: View, side: int) -> View:
    quotes = context.cite(row["feature"], side)
    return row | {"quotes": quotes, "quote": context.book.best(quotes) if context.book and quotes is not None else None}
