"""Tag reviews with an ontology: streamed to a file, or into memory for analysis."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, overload

import pyarrow as pa

from onsi.files import PathLike
from onsi.index.batches import TaggedBatch, in_parallel, tag_batch
from onsi.index.matcher import Matcher
from onsi.index.summary import Summary
from onsi.index.wide import widened
from onsi.ontology.model import Ontology
from onsi.ontology.storage import as_ontology
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.reading import Reviews, open_reviews
from onsi.reviews.writing import check_table_output, write_table

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


@dataclass
class Tagged:
    """`reviews` has every row, with its `status` in lower case; `mentions` has the columns of `tag`."""

    reviews: "pd.DataFrame"
    mentions: "pd.DataFrame"
    summary: Summary
    paths: list[Path]
    name: str


@overload
def tag(
    ontology: Ontology | PathLike,
    source: Source,
    *,
    output: None = None,
    wide: bool = False,
    **options: Unpack[ReadOptions],
) -> "pd.DataFrame": ...
@overload
def tag(
    ontology: Ontology | PathLike,
    source: Source,
    *,
    output: PathLike,
    wide: bool = False,
    **options: Unpack[ReadOptions],
) -> Summary: ...
def tag(
    ontology: Ontology | PathLike,
    source: Source,
    *,
    output: PathLike | None = None,
    wide: bool = False,
    **options: Unpack[ReadOptions],
) -> "pd.DataFrame | Summary":
    """One line per mention, or with `wide` the original rows with a column per feature.

    With `output`, the lines stream to that file ("-" is standard output) and only the counts are returned.
    """
    check_table_output(output)
    model, reviews, summary = as_ontology(ontology), open_reviews(source, **options), Summary()
    features = [feature.label for feature in model.features]
    batches = _tagged(model, reviews, summary, quotes=not wide, originals=wide)
    tables = (widened(batch, features) if wide else with_written_dates(batch.mentions()) for batch in batches)
    if output is None:
        return as_frame(pa.concat_tables(tables))
    write_table(tables, output, inputs=[*reviews.paths, *([model.origin.path] if model.origin else [])])
    log.info("%s", summary)
    return summary


def tag_reviews(
    ontology: Ontology | PathLike,
    source: Source,
    *,
    dates: bool = False,
    quotes: bool = True,
    **options: Unpack[ReadOptions],
) -> Tagged:
    """Everything that an analysis needs. Without `quotes`, the mentions lack `quote` and `terms`."""
    model, reviews, summary = as_ontology(ontology), open_reviews(source, dates=dates, **options), Summary()
    pairs = [(batch.reviews(), batch.mentions()) for batch in _tagged(model, reviews, summary, quotes=quotes)]
    rows, mentions = (as_frame(_settled_only(pa.concat_tables(tables))) for tables in zip(*pairs, strict=True))
    return Tagged(rows, mentions, summary, reviews.paths, reviews.name)


def _tagged(
    ontology: Ontology, reviews: Reviews, summary: Summary, *, quotes: bool, originals: bool = False
) -> Iterator[TaggedBatch]:
    """Counts into `summary` as it goes."""
    matcher = Matcher(ontology)
    for tagged in in_parallel(
        lambda batch: tag_batch(matcher, batch, reviews.prompts, quotes), reviews.batches(originals)
    ):
        summary.add(tagged.summary)
        yield tagged
    summary.set_apart(reviews.problems.lost)


def with_written_dates(table: pa.Table) -> pa.Table:
    return table.rename_columns(["date" if name == "written_date" else name for name in table.column_names])


def _settled_only(table: pa.Table) -> pa.Table:
    return table.select([name for name in table.column_names if name != "written_date"])


def as_frame(table: pa.Table) -> "pd.DataFrame":
    frame: pd.DataFrame = table.to_pandas(date_as_object=False)
    return frame
