"""The report's section on the groups of `--by`."""

from onsi.analysis.verdicts import difference_sentence, differences_verdict, shortened
from onsi.report.context import SMALLEST_CELL, Context, View, records

_MOST_GROUPS, _MOST_DIFFERENCES = 100, 500


def groups_view(context: Context) -> View | None:
    if not (by := context.counts.by):
        return None
    table, features, found = context.counts.table, context.main_features, differences(context)[:_MOST_DIFFERENCES]
    rows: dict[tuple[str, ...], View] = {}
    for line in records(table[table["point"].eq("") & table["feature"].isin(features)]):
        group = {"name": group_name(line, by), "reviews": line["of"], "cells": {}}
        rows.setdefault(tuple(line[column] for column in by), group)["cells"][line["feature"]] = line
    differing: dict[str, list[str]] = {}
    for line in found:
        differing.setdefault(group_name(line, by), []).append(difference_sentence(line, ()))
    largest = {id(row) for row in sorted(rows.values(), key=lambda row: -row["reviews"])[:_MOST_GROUPS]}
    shown = [row for row in rows.values() if id(row) in largest]
    return {
        "differing": differing,
        "verdict": differences_verdict(context.counts),
        "rows": shown,
        "left_out": len(rows) - len(shown),
        "features": features,
        "most": max((cell["complaints_share"] for row in shown for cell in row["cells"].values()), default=0),
    }


def differences(context: Context) -> list[View]:
    """The surest first. More complaints and less praise are one finding."""
    found: dict[tuple[object, ...], View] = {}
    for line in map(context.described, records(context.counts.differences)):
        if not 0 < line["n"] < SMALLEST_CELL and line["of"] >= SMALLEST_CELL:
            group = (line[column] for column in context.counts.by)
            found.setdefault((*group, line["label"], line["measure"] == "share"), line)
    return list(found.values())


def group_name(line: View, by: list[str]) -> str:
    return ", ".join(f"{shortened(column, 30)} “{shortened(line[column])}”" for column in by)
