"""`onsi tag`."""

from pathlib import Path
from typing import Annotated

import typer

from onsi.cli.app import app
from onsi.cli.llm import DryRun, Llm, LlmLimit, LlmShare, LlmUrl, language_model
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
    llm: Llm = None,
    llm_url: LlmUrl = None,
    llm_share: LlmShare = None,
    llm_limit: LlmLimit = None,
    dry_run: DryRun = False,
    encoder: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="A copy of the encoder, for --llm offline.")
    ] = None,
) -> None:
    """Write one line for each mention of a feature."""
    from onsi.tagging import tagging

    model = language_model(llm, url=llm_url, share=llm_share, limit=llm_limit)
    tagging.tag(
        ontology,
        files,
        output=output,
        wide=wide,
        scheduler=scheduler,
        llm=model,
        dry_run=dry_run,
        encoder=encoder,
        **options,
    )
