"""`onsi edit X.owl ACTION`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from onsi.cli.app import app
from onsi.cli.learn import Encoder
from onsi.cli.options import OntologyFile, ReviewFiles, reads_reviews
from onsi.cli.output import print_table
from onsi.reviews.options import ReadOptions

if TYPE_CHECKING:
    from onsi.ontology.edits import Editor

actions = typer.Typer(no_args_is_help=True, rich_markup_mode=None, subcommand_metavar="ACTION ...")
app.add_typer(actions, name="edit")

Feature = Annotated[str, typer.Argument(metavar="FEATURE")]
Features = Annotated[list[str], typer.Argument(metavar="FEATURE...")]
Name = Annotated[str, typer.Argument(metavar="NAME")]
Term = Annotated[str, typer.Argument(metavar="TERM")]
Terms = Annotated[list[str], typer.Argument(metavar="TERM...")]
Number = Annotated[float, typer.Argument(metavar="NUMBER")]
Sheet = Annotated[Path, typer.Argument(metavar="SHEET", help="An .xlsx or .csv file.")]
Parent = Annotated[str | None, typer.Option("--parent", metavar="FEATURE", help="Make it a sub-feature of this one.")]
Within = Annotated[str | None, typer.Option("--feature", metavar="FEATURE", help="Only the term in this feature.")]
# Otherwise "-1" would be taken for an option.
_NEGATIVE_NUMBERS = {"ignore_unknown_options": True}


@actions.callback()
def _edit(context: typer.Context, ontology: OntologyFile) -> None:
    """Correct an ontology in place. Corrections outlast `onsi update`."""
    context.obj = ontology


@contextmanager
def _editing(context: typer.Context) -> Iterator["Editor"]:
    from onsi.ontology.changes import Change
    from onsi.ontology.edits import edit

    with edit(context.obj) as editor:
        yield editor
    if editor.changes:
        print_table(editor.changes, Change._fields)
    else:
        print("No changes.")


@actions.command()
def rename(context: typer.Context, feature: Feature, name: Name) -> None:
    """Rename a feature or point."""
    with _editing(context) as editor:
        editor.rename(feature, name)


@actions.command()
def merge(
    context: typer.Context,
    features: Features,
    into: Annotated[str, typer.Option(metavar="FEATURE", help="The feature that stays.")],
) -> None:
    """Merge features, or points, into another."""
    with _editing(context) as editor:
        editor.merge(*features, into=into)


@actions.command()
def add_feature(
    context: typer.Context,
    name: Name,
    terms: Annotated[list[str] | None, typer.Argument(metavar="[TERM...]", help="By default, from its name.")] = None,
    parent: Parent = None,
) -> None:
    """Add a feature with its first terms."""
    with _editing(context) as editor:
        editor.add_feature(name, *terms or (), parent=parent)


@actions.command()
@reads_reviews
def add_point(
    context: typer.Context,
    statement: Annotated[str, typer.Argument(metavar="STATEMENT")],
    files: ReviewFiles,
    options: ReadOptions,
    encoder: Encoder = None,
) -> None:
    """Add a point, and learn its terms from reviews."""
    from onsi.learning.update import update

    result = update(context.obj, files, points=[statement], encoder=encoder, **options)
    print_table(result.changes)


@actions.command()
def require(
    context: typer.Context,
    point: Annotated[str, typer.Argument(metavar="POINT")],
    opinion: Annotated[str, typer.Argument(metavar="praise|complaint|request")],
) -> None:
    """Change the opinion that a point requires."""
    with _editing(context) as editor:
        editor.require(point, opinion)


@actions.command()
def move_feature(context: typer.Context, feature: Feature, parent: Parent = None) -> None:
    """Put a feature or point under a feature, or a feature back at the top."""
    with _editing(context) as editor:
        editor.move_feature(feature, parent=parent)


@actions.command()
def drop_feature(context: typer.Context, features: Features) -> None:
    """Delete features or points with their terms."""
    with _editing(context) as editor:
        editor.drop_feature(*features)


@actions.command()
def add_term(
    context: typer.Context,
    feature: Feature,
    terms: Terms,
    weight: Annotated[float | None, typer.Option(metavar="NUMBER", help="By default, enough alone.")] = None,
) -> None:
    """Add terms to a feature or point."""
    with _editing(context) as editor:
        editor.add_term(feature, *terms, weight=weight)


@actions.command()
def move_term(
    context: typer.Context,
    terms: Terms,
    to: Annotated[str, typer.Option(metavar="FEATURE", help="The feature that gets them.")],
    feature: Within = None,
) -> None:
    """Move terms to another feature."""
    with _editing(context) as editor:
        editor.move_term(*terms, to=to, feature=feature)


@actions.command()
def drop_term(context: typer.Context, terms: Terms, feature: Within = None) -> None:
    """Delete terms for good."""
    with _editing(context) as editor:
        editor.drop_term(*terms, feature=feature)


@actions.command(context_settings=_NEGATIVE_NUMBERS)
def reweight(context: typer.Context, term: Term, weight: Number, feature: Within = None) -> None:
    """Change a term's weight."""
    with _editing(context) as editor:
        editor.reweight(term, weight, feature=feature)


@actions.command(context_settings=_NEGATIVE_NUMBERS)
def add_opinion(context: typer.Context, term: Term, polarity: Number) -> None:
    """Add an opinion term: 1 praises, -1 complains."""
    with _editing(context) as editor:
        editor.add_opinion(term, polarity)


@actions.command(context_settings=_NEGATIVE_NUMBERS)
def reweight_opinion(context: typer.Context, term: Term, polarity: Number) -> None:
    """Change an opinion term's polarity."""
    with _editing(context) as editor:
        editor.reweight_opinion(term, polarity)


@actions.command()
def drop_opinion(context: typer.Context, terms: Terms) -> None:
    """Delete opinion terms for good."""
    with _editing(context) as editor:
        editor.drop_opinion(*terms)


@actions.command("export")
def export_terms(
    context: typer.Context,
    sheet: Sheet,
    force: Annotated[bool, typer.Option("--force", help="Replace a sheet that exists.")] = False,
) -> None:
    """Write all terms to a spreadsheet."""
    from onsi.ontology.edits import edit

    with edit(context.obj) as editor:
        editor.export_terms(sheet, force=force)


@actions.command("import")
def import_terms(
    context: typer.Context,
    sheet: Sheet,
    force: Annotated[bool, typer.Option("--force", help="Even if that undoes edits or deletes most terms.")] = False,
) -> None:
    """Take the terms from a corrected spreadsheet."""
    with _editing(context) as editor:
        editor.import_terms(sheet, force=force)
