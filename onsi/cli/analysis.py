"""`onsi count`, `onsi rank`, `onsi trends` and `onsi drivers`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from onsi.cli.app import app
from onsi.cli.options import By, OntologyFile, Output, ReviewFiles, reads_reviews
from onsi.cli.output import print_table
from onsi.reviews.options import ReadOptions

if TYPE_CHECKING:
    import pandas as pd

    from onsi.analysis.counts import Counts
    from onsi.analysis.drivers import Drivers
    from onsi.analysis.ranking.providers import Ranking
    from onsi.analysis.trends import Trends

log = logging.getLogger(__name__)

Method = Annotated[str, typer.Option(metavar="vikor|topsis|saw", help="How scores become a ranking.")]
Weights = Annotated[
    str, typer.Option(metavar="WEIGHTS", help="differences, equal, mentions, rating, or a list such as Cost=2,Staff=1.")
]
V = Annotated[
    float | None,
    typer.Option("--v", help="VIKOR's weight on the total shortfall against the worst: 0.8, or 0.5 with --weights."),
]
MinReviews = Annotated[int, typer.Option(min=1, help="Providers with fewer reviews are not ranked.")]
Period = Annotated[
    str | None, typer.Option(metavar="day|week|month|quarter|year", help="By default, whichever fits the reviews.")
]

Points = Annotated[bool, typer.Option("--points", help="Give the points lines of their own, too.")]
NoQuotes = Annotated[bool, typer.Option("--no-quotes", help="Leave all review text out.")]

_MOST_PROVIDERS, _MOST_FEATURES, _MOST_ROWS, _MOST_SENTENCES = 50, 8, 200, 30


@app.command()
@reads_reviews
def count(
    ontology: OntologyFile,
    files: ReviewFiles,
    *,
    output: Output = None,
    by: By = None,
    differences: Annotated[
        Path | None, typer.Option(metavar="D.csv", help="Write the differences between the groups of --by.")
    ] = None,
    no_quotes: NoQuotes = False,
    options: ReadOptions,
) -> None:
    """Count the reviews that mention each feature and make each point."""
    from onsi.analysis import counts, verdicts

    result = counts.count(
        ontology, files, by=by, quotes=not no_quotes, output=output, differences=differences, **options
    )
    if _takes_stdout(output, differences):
        return
    if output is None:
        _print_counts(result)
    # More complaints and less praise are one finding.
    surest = result.differences.assign(is_share=result.differences["measure"] == "share")
    surest = surest.drop_duplicates([*result.by, "feature", "point", "is_share"])
    found = [verdicts.difference_sentence(line, result.by) for line in verdicts.lines_of(surest)]
    _print_sentences("Differences that stand out from chance", found, "--differences")
    for line in verdicts.differences_verdict(result) + verdicts.counts_verdict(result):
        print(line)


@app.command()
@reads_reviews
def rank(
    ontology: OntologyFile,
    files: ReviewFiles,
    *,
    output: Output = None,
    scores: Annotated[
        Path | None, typer.Option(metavar="S.csv", help="Write each provider's score and rank on each feature.")
    ] = None,
    method: Method = "vikor",
    weights: Weights = "differences",
    v: V = None,
    min_reviews: MinReviews = 10,
    points: Points = False,
    options: ReadOptions,
) -> None:
    """Rank providers by what their reviews say of each feature."""
    from onsi.analysis import verdicts
    from onsi.analysis.ranking import providers

    result = providers.rank(
        ontology, files, method=method, weights=weights, v=v, min_reviews=min_reviews, output=output, scores=scores,
        points=points, **options,
    )  # fmt: skip
    if _takes_stdout(output, scores):
        return
    if output is None:
        _print_ranking(result)
    print(*verdicts.ranking_verdict(result), *verdicts.compromise_verdict(result), sep="\n")
    if len(unranked := result.table["provider"][result.table["rank"].isna()]):
        print(f"Not ranked, having under {min_reviews} reviews or no mention: {verdicts.names(unranked, 10)}.")


@app.command()
@reads_reviews
def trends(
    ontology: OntologyFile,
    files: ReviewFiles,
    *,
    output: Output = None,
    period: Period = None,
    by: By = None,
    by_provider: Annotated[bool, typer.Option("--by-provider", help="Give each provider its own trends.")] = False,
    points: Points = False,
    no_quotes: NoQuotes = False,
    options: ReadOptions,
) -> None:
    """Say what rose, fell or first appeared, and show each feature's share and sentiment over time."""
    from onsi.analysis.trends import trends

    result = trends(
        ontology, files, period=period, by=by, by_provider=by_provider, points=points, quotes=not no_quotes,
        output=output, **options,
    )  # fmt: skip
    if _takes_stdout(output):
        return
    _print_news(result)
    if output is None:
        _print_trends(result)


@app.command()
@reads_reviews
def drivers(
    ontology: OntologyFile, files: ReviewFiles, *, output: Output = None, points: Points = False, options: ReadOptions
) -> None:
    """Find which features move the rating, and what to fix first."""
    from onsi.analysis.drivers import drivers
    from onsi.analysis.verdicts import drivers_verdict

    result = drivers(ontology, files, points=points, output=output, **options)
    if _takes_stdout(output):
        return
    if output is None:
        _print_drivers(result, points)
    for line in drivers_verdict(result):
        print(line)


def _takes_stdout(*outputs: Path | None) -> bool:
    return Path("-") in outputs


def _print_ranking(result: "Ranking") -> None:
    ranked = result.table[result.table["rank"].notna()].drop(columns="note")
    _print_some(ranked.head(_MOST_PROVIDERS), len(ranked))
    scores = result.scores[result.scores["point"] == ""] if "point" in result.scores else result.scores
    places = scores.pivot(index="provider", columns="feature", values="rank")
    shown = places.loc[ranked["provider"][:_MOST_PROVIDERS], result.weights.nlargest(_MOST_FEATURES).index]
    rows = shown.astype(object).where(shown.notna(), None).itertuples()
    print_table([("(weight)", *result.weights[shown.columns]), *rows], ["provider", *shown], "Rank per feature")
    if len(places.columns) > len(shown.columns):
        log.info("Shown are %d of %d features; --scores writes them all.", len(shown.columns), len(places.columns))
    print()


def _print_counts(result: "Counts") -> None:
    from onsi.analysis import verdicts

    table = result.table.assign(feature=_indented(result.table))
    shown = table[[*result.by, "feature", "reviews", "share", "complaints", "praise", "requests"]]
    shown = _with_intervals(shown.join(table[["share_low", "share_high"]]), "share") if result.by else shown
    shown["estimate"] = list(map(verdicts.estimate_phrase, verdicts.lines_of(table)))
    if table["by_model"].any():
        shown["by_model"] = table["by_model"]
    _print_some(shown.head(_MOST_ROWS) if result.by else shown, len(table))
    if "quote" in table and table["quote"].any():
        quoted = result.table[table["quote"] != ""]
        if (is_point := quoted["point"] != "").any():
            quoted = quoted[is_point].assign(feature=quoted["point"])
        print_table(
            quoted.nlargest(_MOST_SENTENCES, "reviews")[["feature", "quote"]].to_numpy().tolist(),
            title="Typical quotes",
        )
        print()


def _print_drivers(result: "Drivers", all_points: bool) -> None:
    tree = result.tree.assign(feature=_indented(result.tree))
    named = {point for points in tree["points"] for point in points.split("|")} | {""}
    tree = tree[tree["point"].isin(named) | all_points]
    shown = _with_intervals(tree, "effect").filter(["priority", "feature", "complaints", "requests", "effect", "gain"])
    print_table(shown.rename(columns={"priority": "#"}), title="Fix first")
    is_nested = bool(tree["priority"].isna().any())
    print("\nThe counts are unchecked." + " An indented line is part of the line that it stands under." * is_nested)


def _indented(table: "pd.DataFrame") -> list[str]:
    """A sub-feature or point stands in from what it is part of. The table has parents before their children."""
    depths, names = {"": -1}, []
    for feature, point, parent in table[["feature", "point", "parent"]].itertuples(index=False):
        depths[feature] = depths.get(parent, 0) + 1
        names.append("  " * depths[feature] + (f"  - {point}" if point else feature))
    return names


def _print_news(result: "Trends") -> None:
    from onsi.analysis.verdicts import change_sentence, lines_of, mix_sentence, trends_verdict

    news = [
        change_sentence(line, result.by) + (f'\n    "{line["quote"]}"' if line.get("quote") else "")
        for line in lines_of(result.news)
    ]
    _print_sentences("What is new", news)
    for verdict in trends_verdict(result):
        print(verdict)
    earlier = [change_sentence(line, result.by) for line in lines_of(result.changes) if not line["lately"]]
    _print_sentences("Earlier changes", earlier)
    _print_sentences("Moves that are no change", [mix_sentence(line, result.by) for line in lines_of(result.mix)])


def _print_sentences(title: str, sentences: list[str], option: str = "-o") -> None:
    if sentences:
        print(f"{title} (from unchecked counts)", *(f"- {line}" for line in sentences[:_MOST_SENTENCES]), sep="\n")
        more = len(sentences) - _MOST_SENTENCES
        print(f"And {more:,} more; see {option}.\n" if more > 0 else "")


def _print_trends(result: "Trends") -> None:
    table = result.table
    series = table.groupby(list(table.filter([*result.by, "feature", "point"])))
    latest = series.tail(max(1, _MOST_ROWS // series.ngroups)).head(_MOST_ROWS)
    latest = latest.assign(period=latest["period"].mask(latest["partial"], latest["period"] + " (partial)"))
    _print_some(_with_intervals(latest.drop(columns=["start", "partial"]), "share", "sentiment"), len(table))


def _print_some(rows: "pd.DataFrame", total: int) -> None:
    print_table(rows)
    if total > len(rows):
        log.info("Shown are %d of %s rows; -o writes them all.", len(rows), f"{total:,}")
    print()


def _with_intervals(table: "pd.DataFrame", *columns: str) -> "pd.DataFrame":
    """Each figure and its interval in one column, so that the table fits a terminal."""
    for column in set(columns) & set(table):
        ends = [f"{column}_low", f"{column}_high"]
        joined = ["{:z5.2f} ({:z.2f} to {:z.2f})".format(*row) for row in table[[column, *ends]].to_numpy()]
        table = table.assign(**{column: table[column].astype(object).mask(table[column].notna(), joined)})
        table = table.drop(columns=ends)
    return table
