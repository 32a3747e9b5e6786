import logging
from dataclasses import dataclass

import pytest
from hypothesis import settings

from onsi.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@dataclass
class Run:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run an `onsi` command in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        logging.getLogger("onsi").handlers = []
        logging.getLogger("onsi").setLevel(logging.NOTSET)
        return Run(stop.value.code or 0, *capsys.readouterr())

    return run
