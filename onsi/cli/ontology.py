"""`onsi show`, `query`, `check` and `diff`."""

import logging
import re
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from onsi.cli.app import app
from onsi.cli.options import OntologyFile, Output, reads_reviews
from onsi.cli.output import print_table
from onsi.core.errors import OnsiError
from onsi.reviews.options import ReadOptions

log = logging.getLogger(__name__)
_SHOWN_ROWS = 30


class Form(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"
    xml = "xml"
    turtle = "turtle"


@app.command()
def show(
    ontology: OntologyFile,
    feature: Annotated[str | None, typer.Argument(metavar="[FEATURE]", help="List this feature's terms.")] = None,
    opinions: Annotated[bool, typer.Option("--opinions", help="List the opinion terms.")] = False,
    points: Annotated[bool, typer.Option("--points", help="List the points.")] = False,
    plot: Annotated[Path | None, typer.Option(metavar="F.svg", help="Also draw the ontology into this file.")] = None,
    output: Output = None,
) -> None:
    """List the features, or the terms and weights of one feature or point."""
    from onsi.ontology.storage import load
    from onsi.ontology.tables import table_of

    model = load(ontology)
    table = table_of(model, feature, opinions, points)
    if plot:
        from onsi.report import spring

        spring.plot(model, plot)
    if output:
        table.write(output, model)
    else:
        print_table(*table)


@app.command()
def query(
    ontology: OntologyFile,
    sparql: Annotated[str, typer.Argument(metavar="QUERY", help="SPARQL, a file of it, or a shipped query's name.")],
    param: Annotated[
        list[str] | None, typer.Option("--param", "-p", metavar="NAME=VALUE", help="A variable's value. Repeatable.")
    ] = None,
    index: Annotated[Path | None, typer.Option(metavar="I", help="Also query this index of reviews.")] = None,
    form: Annotated[Form | None, typer.Option("--format", help="A table by default, or Turtle for a graph.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT", help="Write to a table file, .json, .ttl or .nt.")
    ] = None,
) -> None:
    """Run SPARQL on the ontology.

    Shipped queries: features, points, terms-of-feature, features-of-term, ambiguous-terms, best-feature, opinions; and
    with --index: reviews-about, worst-quotes, sentiment-by-provider, features-together, opinions-by-feature,
    points-made, quotes-of-point.
    """
    from onsi.ontology.sparql.running import answer, shipped_queries

    if any("=" not in pair for pair in param or ()):
        raise OnsiError("A parameter needs a name and a value; write it as --param feature=Cost.")
    typed = str if sparql in shipped_queries() else _typed
    parameters = {name.lstrip("?$"): typed(value) for name, _, value in (pair.partition("=") for pair in param or ())}
    if len(parameters) < len(param or ()):
        raise OnsiError("A parameter has one value; give each name once.")
    if str(output) == "-":
        output, form = None, form or Form.csv
    result = answer(ontology, sparql, parameters, index, output, None if form == Form.table else form)
    if output:
        return
    if form is None and result.kind == "boolean":
        print(str(result.rows[0][0]).lower())
    elif form == Form.table or (form is None and result.kind == "rows"):
        print_table(result.rows, result.columns)
    else:
        _print_text(result.text(form or Form.turtle))


def _typed(value: str) -> str | int | float:
    """As a string, a number would compare with nothing, and the query would quietly find no row."""
    if number := re.fullmatch(r"-?(?:0|[1-9][0-9]{0,17})(\.[0-9]+)?", value):
        return float(value) if number[1] else int(value)
    return value


def _print_text(text: str) -> None:
    from onsi.core.wording import printable

    if sys.stdout.isatty():
        print("\n".join(map(printable, text.splitlines())))
    else:
        sys.stdout.buffer.write(text.encode())


@app.command()
def check(
    ontology: OntologyFile,
    reason: Annotated[bool, typer.Option("--reason", help="Also run the HermiT reasoner, which needs Java.")] = False,
) -> None:
    """Name what is unusable or doubtful in an edited ontology. Exits with 1 if anything is unusable."""
    from onsi.ontology.check import problems
    from onsi.ontology.owl.annotations import UNUSABLE, Problem

    found = problems(ontology, reason=reason)
    if found:
        print_table(found, Problem._fields)
    if any(problem.severity == UNUSABLE for problem in found):
        raise typer.Exit(1)
    print(f"{'Nothing is unusable' if found else 'No problems'}{', and HermiT finds it consistent' * reason}.")


@app.command()
@reads_reviews
def diff(
    before: Annotated[Path, typer.Argument(metavar="A.owl", help="The earlier ontology.")],
    after: Annotated[Path, typer.Argument(metavar="B.owl", help="The later one.")],
    options: ReadOptions,
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE...]", help="Reviews to tag with both.")] = None,
    output: Output = None,
) -> None:
    """Say what changed between two ontologies and, given reviews, which rows change tags."""
    from onsi.tagging.diff import diff as compare

    result = compare(before, after, files or None, output=output, **options)
    if str(output) == "-":
        return
    if result.changes.empty:
        print("No changes.")
    elif files or not output:
        print_table(result.changes)
    if result.rows is not None:
        count = len(result.rows)
        print(f"\nTags change in {count:,} row{'s' * (count != 1)}.")
        if count and not output:
            shown = result.rows.head(_SHOWN_ROWS)
            print_table(shown.assign(text=shown["text"].str.slice(0, 100)))
            if count > _SHOWN_ROWS:
                log.info("These are the first %d; -o writes them all.", _SHOWN_ROWS)
