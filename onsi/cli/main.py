"""The entry point: results go to stdout, messages and errors to stderr."""

import gc
import io
import logging
import sys
import warnings
from importlib import import_module

from onsi.cli.app import app
from onsi.core.errors import OnsiError
from onsi.core.files import clear_leftovers

# Importing a module registers its commands.
for _topic in (
    "learn",
    "tag",
    "explain",
    "ontology",
    "edit",
    "analysis",
    "report",
    "filter",
    "index",
    "compare",
    "serve",
):
    import_module(f"onsi.cli.{_topic}")


def main(arguments: list[str] | None = None) -> None:
    log = logging.getLogger("onsi")
    log.handlers = [logging.StreamHandler()]
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app(arguments, prog_name="onsi")
    except OnsiError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
    except OSError as error:
        print(f"The system refused {error.filename or 'the output'} ({error.strerror}); fix that.", file=sys.stderr)
        sys.exit(1)


def run() -> None:
    """As a process of its own, which is too short-lived to gain from collecting cycles often, or at its end."""
    gc.set_threshold(200_000)
    if not sys.warnoptions:
        # What a library will change in a later version is for developers to know.
        warnings.simplefilter("ignore", FutureWarning)
    clear_leftovers()
    try:
        main()
    finally:
        gc.freeze()
