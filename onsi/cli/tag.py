"""`onsi tag`."""

from typing import Annotated

import typer

from onsi.cli.app import app
from onsi.cli.options import OntologyFile, ReviewFiles, reads_reviews
from onsi.reviews.options import ReadOptions


@app.command()
@reads_reviews
def tag(
    ontology: OntologyFile,
    files: ReviewFiles,
    options: ReadOptions,
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            show_default=False,
            help="Write to this .csv, .tsv, .xlsx, .jsonl or .parquet file, or to a folder/ for rank and report.",
        ),
    ] = "-",
    wide: Annotated[bool, typer.Option("--wide", help="The original rows, with one column per feature.")] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Let this Dask scheduler's workers tag, a file each.")
    ] = None,
) -> None:
    """Write one line for each mention of a feature."""
    from onsi.tagging import tagging

    tagging.tag(ontology, files, output=output, wide=wide, scheduler=scheduler, **options)
