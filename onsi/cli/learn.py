"""The commands that learn: `build` and `update`, and `sample`, which finds them examples."""

from pathlib import Path
from typing import Annotated

import typer

from onsi.cfslda.settings import Preprocessing
from onsi.cli.app import app
from onsi.cli.llm import DryRun, Llm, LlmLimit, LlmUrl, language_model
from onsi.cli.options import OntologyFile, Output, ReviewFiles, reads_reviews
from onsi.cli.output import print_table
from onsi.ontology.model import DEFAULT_BASE_IRI
from onsi.reviews.options import ReadOptions

Examples = Annotated[Path | None, typer.Option(metavar="E.csv", help="Labelled reviews: `text` and `features`.")]
Catalogue = Annotated[
    Path | None, typer.Option(metavar="FILE.owl|none", help="An ontology to use in place of the shipped catalogue.")
]
Points = Annotated[
    str | None, typer.Option(metavar="STATEMENTS", help='To count: "The wait was too long; Staff were kind".')
]
Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same result.")]
Encoder = Annotated[Path | None, typer.Option(metavar="FOLDER", help="A copy of the encoder, for use offline.")]


def _option(help_text: str, metavar: str | None = "N", *names: str) -> object:
    return typer.Option(*names, metavar=metavar, help=help_text)


@app.command()
@reads_reviews
def build(
    files: ReviewFiles,
    options: ReadOptions,
    output: Annotated[Path | None, _option("By default ./<stem>.owl.", "X.owl", "--output", "-o")] = None,
    features: Annotated[str | None, _option('Names and seed words: "Cost; Staff: nurse, porter".', "NAMES")] = None,
    points: Points = None,
    k: Annotated[int | None, _option("How many features to find; by default as many as stand out.", "N", "-k")] = None,
    method: Annotated[str, _option("The engine; classic needs no download.", "cfslda|classic")] = "cfslda",
    examples: Examples = None,
    catalogue: Catalogue = None,
    seed: Seed = 0,
    encoder: Encoder = None,
    force: Annotated[bool, _option("Overwrite a file that was edited, or is not OnSI's.", None, "--force")] = False,
    base_iri: Annotated[str, _option("The IRI of the ontology.", "IRI")] = DEFAULT_BASE_IRI,
    max_words: Annotated[int, _option("Learn from the first N words of a review.")] = Preprocessing.max_words,
    keep_stop_words: Annotated[bool, _option("Let stop words be terms.", None, "--keep-stop-words")] = False,
    max_share: Annotated[float, _option("Drop words in more documents.", "SHARE")] = Preprocessing.max_share,
    keep_foreign_words: Annotated[bool, _option("Keep rare foreign words.", None, "--keep-foreign-words")] = False,
    max_vocabulary: Annotated[int, _option("Consider the N commonest terms.")] = Preprocessing.max_vocabulary,
    min_author_reviews: Annotated[int, _option("Leave out authors with fewer reviews.")] = 0,
    author: Annotated[str | None, _option("The column that names a review's author.", "COLUMN")] = None,
    llm: Llm = None,
    llm_url: LlmUrl = None,
    llm_limit: LlmLimit = None,
    dry_run: DryRun = False,
) -> None:
    """Learn an ontology from reviews, and show its features and points."""
    from onsi.learning.build import build as learn
    from onsi.ontology.tables import table_of

    ontology = learn(
        files,
        output or Path(),
        features=features,
        points=points,
        catalogue=catalogue,
        k=k,
        method=method,
        examples=examples,
        seed=seed,
        encoder=encoder,
        force=force,
        base_iri=base_iri,
        author=author,
        llm=language_model(llm, url=llm_url, limit=llm_limit),
        dry_run=dry_run,
        preprocessing=Preprocessing(
            max_words, keep_stop_words, max_share, keep_foreign_words, max_vocabulary, min_author_reviews
        ),
        **options,
    )
    if dry_run:
        return
    print_table(*table_of(ontology))
    if ontology.points:
        print()
        print_table(*table_of(ontology, points=True))


@app.command()
def catalogue(
    output: Annotated[Path | None, _option("Write it as an ontology.", "X.owl", "--output", "-o")] = None,
    sector: Annotated[list[str] | None, _option("Only this sector's subjects. Can be repeated.", "NAME")] = None,
) -> None:
    """List the catalogue's sectors or their subjects, or write them as an ontology."""
    from onsi.learning.catalogue_export import catalogue as export

    subjects = export(output, sectors=sector or ())
    if not output:
        print_table(
            subjects if sector else subjects.groupby("sector", as_index=False).agg(subjects=("subject", "size"))
        )


@app.command()
@reads_reviews
def update(
    ontology: OntologyFile,
    files: ReviewFiles,
    options: ReadOptions,
    examples: Examples = None,
    catalogue: Catalogue = None,
    accept: Annotated[list[str] | None, _option("Add this proposed feature or point. Can be repeated.", "NAME")] = None,
    points: Points = None,
    answers: Annotated[Path | None, _option("Questions from `sample --ask`, answered yes or no.", "A.csv")] = None,
    llm: Llm = None,
    llm_url: LlmUrl = None,
    llm_limit: LlmLimit = None,
    ask: Annotated[
        int | None, _option("How many answers --llm gives on each point and feature; by default 40.")
    ] = None,
    dry_run: Annotated[bool, _option("List every change; save nothing, and send nothing.", None, "--dry-run")] = False,
    seed: Seed = 0,
    encoder: Encoder = None,
) -> None:
    """Learn from new reviews or from answers, keeping every correction."""
    from onsi.learning.update import update as learn

    result = learn(
        ontology,
        files,
        examples=examples,
        accept=accept or (),
        points=points,
        answers=answers,
        llm=language_model(llm, url=llm_url, limit=llm_limit),
        ask=ask,
        catalogue=catalogue,
        dry_run=dry_run,
        seed=seed,
        encoder=encoder,
        **options,
    )
    if result.changes.empty and llm and dry_run:
        return
    if result.changes.empty:
        print("These reviews add nothing.")
    elif dry_run:
        print_table(result.changes)
    else:
        terms = result.changes.groupby(["feature", "change"], sort=False).term
        print_table(terms.agg(count="size", some=lambda some: ", ".join(some[:6])).reset_index())
    if not result.proposals.empty:
        print_table(result.proposals, title="Proposed features; add one with --accept NAME")
    if not result.proposed_points.empty:
        print_table(result.proposed_points, title='Proposed points; add one with --accept "STATEMENT"')


@app.command()
@reads_reviews
def sample(
    ontology: OntologyFile,
    files: ReviewFiles,
    options: ReadOptions,
    output: Output = None,
    count: Annotated[int, _option("How many reviews.", "N", "--count", "-n")] = 200,
    examples: Annotated[Path | None, _option("Reviews that are already labelled, to pass over.", "E.csv")] = None,
    ask: Annotated[int | None, _option("Write N yes/no questions on each point and feature instead.")] = None,
    force: Annotated[bool, _option("Replace a file that exists.", None, "--force")] = False,
    seed: Seed = 0,
) -> None:
    """Write the reviews most worth labelling, or questions that check a count."""
    from onsi.learning.sample import sample as choose

    choose(
        ontology,
        files,
        count=count,
        ask=ask,
        force=force,
        examples=examples,
        seed=seed,
        output=output or "-",
        **options,
    )
