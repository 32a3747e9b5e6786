"""`onsi explain`."""

from typing import Annotated

import typer

from onsi.cli.app import app
from onsi.cli.options import OntologyFile
from onsi.cli.output import print_table
from onsi.core.wording import printable


@app.command()
def explain(
    ontology: OntologyFile,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="A review.", show_default=False)],
    question: Annotated[str, typer.Option(metavar="TEXT", help="The survey question that it answers.")] = "",
) -> None:
    """Show which words give a text its features, points and opinions."""
    from onsi.ontology.storage import load
    from onsi.tagging.explain import explanation

    result = explanation(load(ontology), text, question)
    if result.table.rows:
        print_table(*result.table)
    for note in result.notes:
        print(printable(note))
