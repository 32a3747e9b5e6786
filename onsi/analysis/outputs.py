"""The files that an analysis writes."""

from pathlib import Path

import pandas as pd

from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.output.writing import check_table_output, write_table
from onsi.tagging.tagging import Tagging


def check_outputs(tagging: Tagging, *outputs: PathLike | None) -> None:
    """Refuse, before any is written and before the tagging, `outputs` that cannot all be."""
    paths = [path for path in outputs if path is not None]
    for path in paths:
        check_table_output(path, [*tagging.paths, *tagging.ontology.paths])
    if len({Path(path).resolve() for path in paths}) < len(paths):
        raise OnsiError(f"{paths[0]} is named for two results; give each its own file.")


def write_result(table: pd.DataFrame, output: PathLike | None) -> None:
    if output is not None:
        write_table(table, output)
