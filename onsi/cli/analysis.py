"""`onsi rank`, `onsi trends` and `onsi drivers`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from onsi.cli.app import app
from onsi.cli.options import OntologyFile, Output, ReviewFiles, reads_reviews
from onsi.cli.output import print_table
from onsi.reviews.options import ReadOptions

if TYPE_CHECKING:
    import pandas as pd

    from onsi.analysis.ranking.providers import Ranking

log = logging.getLogger(__name__)

Method = Annotated[str, typer.Option(metavar="vikor|topsis|saw", help="How scores become a ranking.")]
Weights = Annotated[
    str, typer.Option(metavar="WEIGHTS", help="differences, equal, mentions, rating, or a list such as Cost=2,Staff=1.")
]
V = Annotated[float, typer.Option("--v", help="VIKOR's weight on the total shortfall against the worst one, 0 to 1.")]
MinReviews = Annotated[int, typer.Option(min=1, help="Providers with fewer reviews are not ranked.")]
Period = Annotated[
    str | None, typer.Option(metavar="day|week|month|quarter|year", help="By default, whichever fits the reviews.")
]

_MOST_PROVIDERS, _MOST_FEATURES, _MOST_TREND_ROWS = 50, 8, 200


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
    v: V = 0.5,
    min_reviews: MinReviews = 10,
    options: ReadOptions,
) -> None:
    """Rank providers by what their reviews say of each feature."""
    from onsi.analysis import verdicts
    from onsi.analysis.ranking import providers

    result = providers.rank(
        ontology, files, method=method, weights=weights, v=v, min_reviews=min_reviews, output=output, scores=scores,
        **options,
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
    by_provider: Annotated[bool, typer.Option("--by-provider", help="Give each provider its own trends.")] = False,
    options: ReadOptions,
) -> None:
    """Show each feature's share of reviews and sentiment over time, and flag real changes."""
    from onsi.analysis.trends import trends

    result = trends(ontology, files, period=period, by_provider=by_provider, output=output, **options)
    if _takes_stdout(output):
        return
    if output is None:
        _print_trends(result.table)
    if result.changes.empty:
        print("No change stands out from chance.")
    else:
        _print_some(result.changes.head(_MOST_TREND_ROWS), len(result.changes), "Changes that stand out from chance")


@app.command()
@reads_reviews
def drivers(ontology: OntologyFile, files: ReviewFiles, *, output: Output = None, options: ReadOptions) -> None:
    """Find which features move the rating, and what to fix first."""
    from onsi.analysis.drivers import drivers
    from onsi.analysis.verdicts import drivers_verdict

    result = drivers(ontology, files, output=output, **options)
    if _takes_stdout(output):
        return
    if output is None:
        print_table(_with_intervals(result.table, "effect", "praise_effect"), title="Fix first")
    for line in drivers_verdict(result):
        print(line)


def _takes_stdout(*outputs: Path | None) -> bool:
    return Path("-") in outputs


def _print_ranking(result: "Ranking") -> None:
    ranked = result.table[result.table["rank"].notna()].drop(columns="note")
    _print_some(ranked.head(_MOST_PROVIDERS), len(ranked))
    places = result.scores.pivot(index="provider", columns="feature", values="rank")
    shown = places.loc[ranked["provider"][:_MOST_PROVIDERS], result.weights.nlargest(_MOST_FEATURES).index]
    rows = shown.astype(object).where(shown.notna(), None).itertuples()
    print_table([("(weight)", *result.weights[shown.columns]), *rows], ["provider", *shown], "Rank per feature")
    if len(places.columns) > len(shown.columns):
        log.info("Shown are %d of %d features; --scores writes them all.", len(shown.columns), len(places.columns))
    print()


def _print_trends(table: "pd.DataFrame") -> None:
    series = table.groupby(list(table.filter(["provider", "feature"])))
    latest = series.tail(max(1, _MOST_TREND_ROWS // series.ngroups)).head(_MOST_TREND_ROWS)
    latest = latest.assign(period=latest["period"].mask(latest["partial"], latest["period"] + " (partial)"))
    _print_some(_with_intervals(latest.drop(columns=["start", "partial"]), "share", "sentiment"), len(table))


def _print_some(rows: "pd.DataFrame", total: int, title: str | None = None) -> None:
    print_table(rows, title=title)
    if total > len(rows):
        log.info("Shown are %d of %s rows; -o writes them all.", len(rows), f"{total:,}")
    print()


def _with_intervals(table: "pd.DataFrame", *columns: str) -> "pd.DataFrame":
    """Each figure and its interval in one column, so that the table fits a terminal."""
    for column in set(columns) & set(table):
        ends = [f"{column}_low", f"{column}_high"]
        joined = ["{:5.2f} ({:.2f} to {:.2f})".format(*row) for row in table[[column, *ends]].to_numpy()]
        table = table.assign(**{column: table[column].astype(object).mask(table[column].notna(), joined)})
        table = table.drop(columns=ends)
    return table
