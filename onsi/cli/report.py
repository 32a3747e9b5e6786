"""`onsi report`."""

from pathlib import Path
from typing import Annotated

import typer

from onsi.cli.analysis import Method, MinReviews, NoQuotes, V, Weights
from onsi.cli.app import app
from onsi.cli.options import By, OntologyFile, ReviewFiles, reads_reviews
from onsi.reviews.options import ReadOptions


@app.command()
@reads_reviews
def report(
    ontology: OntologyFile,
    files: ReviewFiles,
    *,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="R.html|R.xlsx", help="By default, FILE-report.html.")
    ] = None,
    title: Annotated[str, typer.Option(metavar="TEXT", help="The report's heading.")] = "What the reviews say",
    no_quotes: NoQuotes = False,
    by: By = None,
    method: Method = "vikor",
    weights: Weights = "differences",
    v: V = None,
    min_reviews: MinReviews = 10,
    options: ReadOptions,
) -> None:
    """Write the findings as one HTML file that works offline, or as a workbook."""
    from onsi.report.page import write_report

    write_report(
        ontology, files, output=output, title=title, quotes=not no_quotes, by=by, method=method, weights=weights,
        v=v, min_reviews=min_reviews, **options,
    )  # fmt: skip
