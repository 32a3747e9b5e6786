"""`onsi serve`."""

from pathlib import Path
from typing import Annotated

import typer

from onsi.cli.app import app
from onsi.cli.options import reads_reviews
from onsi.reviews.options import ReadOptions

_ONTOLOGY_SUFFIXES = (".owl", ".owx", ".rdf", ".ttl")


@app.command()
@reads_reviews
def serve(
    ontology: Annotated[
        Path | None, typer.Argument(metavar="[X.owl]", help="The ontology. Without one, the page builds it.")
    ] = None,
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="The reviews. Without them, the page asks for a file.")
    ] = None,
    *,
    port: Annotated[int, typer.Option(metavar="N", help="By default, any free port.", show_default=False)] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    options: ReadOptions,
) -> None:
    """Read, correct and check in a browser."""
    from onsi.web import server

    if ontology and not file and ontology.suffix.lower() not in _ONTOLOGY_SUFFIXES:
        ontology, file = None, ontology
    server.serve(ontology, file, port=port, browser=not no_browser, **options)
