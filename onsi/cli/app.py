"""The application that the commands register with."""

import typer

app = typer.Typer(
    help="Learn what reviews say, as an ontology that you can read, query and correct.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def _group() -> None:
    pass
