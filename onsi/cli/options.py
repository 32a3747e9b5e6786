"""The arguments and options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

OntologyFile = Annotated[Path, typer.Argument(metavar="X.owl", help="The ontology.", show_default=False)]
ReviewFiles = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="The reviews: files, a glob, or - for standard input.", show_default=False),
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="OUT", help="Write to this .csv, .tsv, .xlsx, .jsonl or .parquet file."),
]
By = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN", help="Break down by this column. Give two to cross them.")
]

_READING = {
    "text": ("COLUMN", "The review's column, by name or number. Repeat it to join several."),
    "provider": ("COLUMN", "The column that says who or what is reviewed."),
    "date": ("COLUMN", "The review's date."),
    "rating": ("COLUMN", "The reviewer's rating."),
    "id": ("COLUMN", "The review's identifier."),
    "question": ("COLUMN", "The column that holds the question which was answered."),
    "sheet": ("NAME", "The workbook's sheet, by name or number."),
    "encoding": ("NAME", "The file's encoding, such as cp1252."),
    "date_format": ("FORMAT", "How dates are written, such as %d/%m/%Y."),
    "repeats": ("once|keep", "Count an accidental copy of a review once (the default), or keep every row."),
    "where": ("COLUMN=VALUE", "Read only the rows with this value. Can be repeated."),
    "since": ("DATE", "Read only the rows from this day on, such as 2024-01-31."),
    "until": ("DATE", "Read only the rows up to and including this day."),
    "keep": ("COLUMN", "Carry this column along with each mention. Can be repeated."),
}
_REPEATED = ("text", "where", "keep")


def reads_reviews(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the reading options. It receives those that were typed as its `options` parameter."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        options = {name: value for name in _READING if (value := arguments.pop(name)) is not None}
        command(**arguments, options=options)

    signature = inspect.signature(command, eval_str=True)
    own = [parameter for parameter in signature.parameters.values() if parameter.name != "options"]
    parameters = [*own, *map(_parameter, _READING)]
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _parameter(name: str) -> inspect.Parameter:
    metavar, description = _READING[name]
    option = typer.Option(f"--{name.replace('_', '-')}", metavar=metavar, help=description)
    annotation = Annotated[list[str] | None, option] if name in _REPEATED else Annotated[str | None, option]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
