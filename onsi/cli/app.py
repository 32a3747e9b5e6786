"""The application that the commands register with."""

from typing import Any

import typer
from typer.core import TyperGroup

# How `--help` lists the commands. To add one, put its name under its job.
JOBS = {
    "Learn from reviews": ("build", "sample", "catalogue", "update"),
    "Find out what they say": ("serve", "report", "count", "rank", "trends", "drivers"),
    "Tag and find reviews": ("tag", "explain", "search", "filter"),
    "Read and correct the ontology": ("show", "edit", "check", "diff", "compare"),
    "Use RDF and SPARQL": ("index", "query"),
}


class _GroupedByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        others = [name for name in self.commands if not any(name in names for names in JOBS.values())]
        for job, names in {**JOBS, "Other commands": others}.items():
            commands = {name.ljust(width): self.commands[name] for name in names if name in self.commands}
            if commands:
                with formatter.section(job):
                    formatter.write_dl([(name, each.get_short_help_str(200)) for name, each in commands.items()])


app = typer.Typer(
    cls=_GroupedByJob,
    help="Learn what reviews say, as an ontology that you can read, query and correct.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def _group() -> None:
    pass
