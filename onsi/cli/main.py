"""The entry point: results go to stdout, messages and errors to stderr."""

import logging
import pkgutil
import sys
from importlib import import_module

import onsi.cli
from onsi.cli.app import app
from onsi.errors import OnsiError

for module in pkgutil.iter_modules(onsi.cli.__path__):
    import_module(f"onsi.cli.{module.name}")


def main(arguments: list[str] | None = None) -> None:
    log = logging.getLogger("onsi")
    log.handlers = [logging.StreamHandler()]
    log.setLevel(logging.INFO)
    try:
        app(arguments, prog_name="onsi")
    except OnsiError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
