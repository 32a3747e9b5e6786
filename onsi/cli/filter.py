"""`onsi filter`."""

from pathlib import Path
from typing import Annotated

import typer

from onsi.cli.app import app
from onsi.cli.learn import Catalogue, Encoder, Examples, Seed
from onsi.cli.options import Output, ReviewFiles, reads_reviews
from onsi.requirements.defaults import EMBEDDING_SHARE, THRESHOLD
from onsi.reviews.options import ReadOptions
from onsi.text.english.requirement_words import SOCIAL_REQUIREMENTS

_REQUIREMENTS = f'Such as "privacy; safety: scam, abuse". By default: {", ".join(SOCIAL_REQUIREMENTS)}.'
_LAMBDA = "The embedding's share of relatedness: 0 is WordNet alone, 1 the embedding alone."
_THRESHOLD = "How related a term or clause must be. Lower finds more."


@app.command("filter")
@reads_reviews
def filter_reviews(
    files: ReviewFiles,
    options: ReadOptions,
    requirements: Annotated[str | None, typer.Option(metavar="LIST", help=_REQUIREMENTS)] = None,
    examples: Examples = None,
    catalogue: Catalogue = None,
    all_rows: Annotated[bool, typer.Option("--all", help="A line for every row and requirement, met or not.")] = False,
    output: Output = None,
    save: Annotated[Path | None, typer.Option(metavar="X.owl", help="Store the requirements as an ontology.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Let --save replace an edited or foreign file.")] = False,
    embedding_share: Annotated[float, typer.Option("--lambda", metavar="SHARE", help=_LAMBDA)] = EMBEDDING_SHARE,
    threshold: Annotated[float, typer.Option(metavar="NUMBER", help=_THRESHOLD)] = THRESHOLD,
    seed: Seed = 0,
    encoder: Encoder = None,
) -> None:
    """Find the reviews about privacy, safety or other requirements."""
    from onsi.requirements import filtering

    filtering.filter_reviews(
        files,
        requirements,
        examples=examples,
        catalogue=catalogue,
        all_rows=all_rows,
        output=output or "-",
        save=save,
        force=force,
        embedding_share=embedding_share,
        threshold=threshold,
        seed=seed,
        encoder=encoder,
        **options,
    )
