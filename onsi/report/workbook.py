"""The report's findings and tables as the sheets of a workbook."""

import pandas as pd

from onsi.report.context import COLUMN_OF, SMALLEST_CELL, Context, View
from onsi.report.findings import Finding, Findings
from onsi.report.groups import differences
from onsi.report.providers import provider_table


def sheets(context: Context, findings: Findings, changes: list[View], notes: dict[str, str]) -> dict[str, pd.DataFrame]:
    """The tables have the columns of the commands. What the page holds back is held back here too."""
    sections = {
        "Fix first": findings.to_fix,
        "Asked for": findings.asked_for,
        "Loved": findings.loved,
        "New": findings.new,
    }
    rows = [_row(section, finding) for section, some in sections.items() for finding in some]
    counts, tables = context.counts, {"Findings": pd.DataFrame(rows)}
    tables["Counts"] = _held_back(counts.overall, "reviews")
    if counts.by:
        tables["Groups"] = _held_back(counts.table, "reviews")
        tables["Differences"] = pd.DataFrame(differences(context), columns=counts.differences.columns)
    if len(context.sums.providers) > 1:
        tables["Providers"] = _held_back(provider_table(context), "reviews")
    if context.ranking:
        tables["Scores"] = _held_back(context.ranking.scores, "n")
    if context.trends:
        tables["Changes"] = pd.DataFrame(changes, columns=[*context.trends.news, "phrase"])
        tables["Trends"] = _held_back(context.trends.table, "n")
    if not context.drivers.no_model:
        tables["Drivers"] = _held_back(context.drivers.tree, "to_fix")
    tables["Quotes"] = _quotes(context)
    tables["Method"] = pd.DataFrame(notes.items(), columns=["topic", "text"])
    return {name: table for name, table in tables.items() if len(table)}


def _row(section: str, finding: Finding) -> View:
    row = {"section": section, "point": finding.heading, "feature": finding.line["feature"], "reviews": finding.reviews}
    row["estimate"] = finding.line.get("estimate") if finding.line["opinion"] else None
    row["finding"] = " ".join(filter(None, [finding.count, finding.sentence, *finding.facts]))
    return row | dict(zip(("quote", "second quote"), (quote.text for quote in finding.quotes), strict=False))


def _held_back(table: pd.DataFrame, count: str) -> pd.DataFrame:
    """Without the lines that rest on too few reviews, and with blanks for small counts and for their shares."""
    table = table[table[count] >= SMALLEST_CELL].copy()
    for column in {*COLUMN_OF.values(), "no_point"} & set(table):
        figures = [name for name in table.columns if name == column or name.startswith(f"{column}_")]
        table[figures] = table[figures].mask(table[column].fillna(0).between(1, SMALLEST_CELL - 1), axis=0)
    return table


def _quotes(context: Context) -> pd.DataFrame:
    rows = []
    for line in context.lines if context.book else ():
        counts = {line["opinion"]: line["reviews"]} if line["opinion"] else {o: line[c] for o, c in COLUMN_OF.items()}
        for opinion, count in counts.items():
            if context.book and (citation := context.cite(line, opinion, count)):
                quotes = map(context.book.quote, citation.lines)
                rows += [(line["feature"], line["point"], opinion, quote.text, quote.source) for quote in quotes]
    return pd.DataFrame(rows, columns=["feature", "point", "opinion", "quote", "source"])
