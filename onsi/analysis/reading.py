"""From an ontology and reviews to opinions, and from results to files."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from onsi.analysis.opinions import Opinions, opinions_of
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.ontology.model import Ontology
from onsi.ontology.storage import as_ontology
from onsi.output.writing import check_table_output, write_table
from onsi.reviews.options import ReadOptions, Source
from onsi.tagging.tagging import tag_reviews


def read_opinions(
    ontology: Ontology | PathLike, source: Source, outputs: Sequence[PathLike | None], dates: bool, options: ReadOptions
) -> Opinions:
    """Also refuses, before any is written, `outputs` that cannot all be."""
    paths = [path for path in outputs if path is not None]
    for path in paths:
        check_table_output(path)
    if len({Path(path).resolve() for path in paths}) < len(paths):
        raise OnsiError(f"{paths[0]} is named for two results; give each its own file.")
    model = as_ontology(ontology)
    tagged = tag_reviews(model, source, dates=dates, quotes=False, **options)
    for path in paths:
        check_table_output(path, [*tagged.paths, *model.paths])
    return opinions_of(model, tagged)


def write_result(table: pd.DataFrame, output: PathLike | None) -> None:
    if output is not None:
        write_table(table, output)
