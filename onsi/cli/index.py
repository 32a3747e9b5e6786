"""`onsi index` and `onsi search`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from onsi.cli.app import app
from onsi.cli.options import OntologyFile, Output, ReviewFiles, reads_reviews
from onsi.cli.output import print_table
from onsi.reviews.options import ReadOptions

log = logging.getLogger(__name__)


@app.command()
@reads_reviews
def index(
    ontology: OntologyFile,
    files: ReviewFiles,
    options: ReadOptions,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="I", help="A .ttl or .nt file, or a folder.")],
    append: Annotated[bool, typer.Option("--append", help="Add the reviews that the index lacks.")] = False,
) -> None:
    """Write reviews, providers and mentions as RDF, for `onsi query --index`."""
    from onsi.index.rdf import write_index

    log.info("%s", write_index(ontology, files, output, append=append, **options))


@app.command()
@reads_reviews
def search(
    ontology: OntologyFile,
    files: ReviewFiles,
    words: Annotated[str, typer.Argument(metavar="WORDS", help='What to look for, such as "rude receptionist".')],
    options: ReadOptions,
    top: Annotated[int, typer.Option(metavar="N", help="How many reviews to list.")] = 20,
    output: Output = None,
) -> None:
    """Count and rank the reviews that fit a few words, related terms included."""
    from onsi.index.search import search as find

    found = find(ontology, files, words, top=top, output=output, **options)
    if found.empty:
        log.info("No review fits.")
    elif not output:
        shown = found.assign(quote=found["quote"].fillna(found["text"].str.slice(0, 120)))
        print_table(
            shown, [name for name in ("row", "score", "provider", "feature", "opinion", "quote") if name in shown]
        )
