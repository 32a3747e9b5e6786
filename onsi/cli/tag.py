"""`onsi tag`."""

from typing import Annotated

import typer

from onsi.cli.app import app
from onsi.cli.options import OntologyFile, Output, ReviewFiles, reads_reviews
from onsi.reviews.options import ReadOptions


@app.command()
@reads_reviews
def tag(
    ontology: OntologyFile,
    files: ReviewFiles,
    options: ReadOptions,
    output: Output = None,
    wide: Annotated[bool, typer.Option("--wide", help="The original rows, with one column per feature.")] = False,
) -> None:
    """Write one line for each mention of a feature."""
    from onsi.index import tagging

    tagging.tag(ontology, files, output=output or "-", wide=wide, **options)
