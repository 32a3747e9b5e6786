"""Tag reviews with an ontology: streamed to a file, or into memory for analysis."""

import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, overload

import pyarrow as pa

from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.ontology.model import Ontology
from onsi.ontology.storage import as_ontology
from onsi.output.writing import STDOUT, check_table_output, write_table
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.reading import Reviews, open_reviews
from onsi.tagging.batches import TaggedBatch, as_frame, in_parallel, tag_batch, with_written_dates
from onsi.tagging.folder import Folder, check_folder, new_folder, write_manifest, write_part
from onsi.tagging.matcher import Matcher
from onsi.tagging.summary import Summary
from onsi.tagging.wide import widened, widened_frame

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
    ontology: Ontology | PathLike, source: Source, *, wide: bool = False, **options: Unpack[ReadOptions]
) -> "pd.DataFrame": ...
@overload
def tag(
    ontology: Ontology | PathLike,
    source: Source,
    *,
    output: PathLike,
    wide: bool = False,
    scheduler: str | None = None,
    **options: Unpack[ReadOptions],
) -> Summary: ...
def tag(
    ontology: Ontology | PathLike,
    source: Source,
    *,
    output: PathLike | None = None,
    wide: bool = False,
    scheduler: str | None = None,
    **options: Unpack[ReadOptions],
) -> "pd.DataFrame | Summary":
    """One line per mention, or with `wide` the original rows with a column per feature.

    With `output`, the lines stream to that file or folder ("-" is standard output) and only the counts are returned.
    `scheduler` is the address of a Dask scheduler whose workers are to do the work.
    """
    model, summary = as_ontology(ontology), Summary()
    if scheduler or _names_folder(output):
        summary = _tag_to_folder(model, source, output, wide, scheduler, options)
    else:
        check_table_output(output)
        reviews = open_reviews(source, **options)
        features = [feature.label for feature in model.features]
        batches = _tagged(model, reviews, summary, quotes=not wide, originals=wide)
        if output is None and wide and hasattr(source, "assign"):
            return widened_frame(source, batches, features)
        tables = (widened(batch, features) if wide else with_written_dates(batch.mentions()) for batch in batches)
        if output is None:
            return as_frame(pa.concat_tables(tables))
        write_table(tables, output, inputs=[*reviews.paths, *model.paths])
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
    """Everything that an analysis needs, from reviews or from a folder that `tag` wrote.

    Without `quotes`, the mentions lack `quote` and `terms`.
    """
    model = as_ontology(ontology)
    if folder := Folder.named_by(source):
        rows, mentions, summary = folder.read(model, dates, quotes, options)
        paths, name = [path for pair in folder.parts for path in pair], folder.path.resolve().name
    else:
        reviews, summary = open_reviews(source, dates=dates, **options), Summary()
        pairs = [(batch.reviews(), batch.mentions()) for batch in _tagged(model, reviews, summary, quotes=quotes)]
        rows, mentions = map(pa.concat_tables, zip(*pairs, strict=True))
        paths, name = reviews.paths, reviews.name
    return Tagged(_without_written_dates(rows), _without_written_dates(mentions), summary, paths, name)


def _tagged(
    ontology: Ontology, reviews: Reviews, summary: Summary, *, quotes: bool = True, originals: bool = False
) -> Iterator[TaggedBatch]:
    """Counts into `summary` as it goes."""
    work = partial(tag_batch, Matcher(ontology), prompts=reviews.prompts, quotes=quotes)
    for tagged in in_parallel(work, reviews.batches(originals)):
        summary.add(tagged.summary)
        yield tagged
    summary.set_apart(reviews.problems.lost)


def _names_folder(output: PathLike | None) -> bool:
    name = STDOUT if output is None else os.fspath(output)
    return name != STDOUT and (name.endswith(("/", os.sep)) or Path(name).is_dir())


def _tag_to_folder(
    ontology: Ontology, source: Source, output: PathLike | None, wide: bool, scheduler: str | None, options: ReadOptions
) -> Summary:
    if wide:
        raise OnsiError("--wide writes one file on this machine; give -o a file's name, and no --scheduler.")
    if output is None or output == STDOUT or (Path(output).suffix and not _names_folder(output)):
        raise OnsiError("--scheduler writes a folder; name one with -o, such as -o mentions/.")
    if scheduler:
        from onsi.tagging.partitions import tag_on_cluster

        return tag_on_cluster(ontology, source, output, scheduler, options)
    reviews, summary = open_reviews(source, **options), Summary()
    check_folder(output, reviews.paths)
    with new_folder(output) as folder:
        write_part(folder, 0, _tagged(ontology, reviews, summary))
        write_manifest(folder, ontology, 1, summary, reviews.date_column.trouble)
    return summary


def _without_written_dates(table: pa.Table) -> "pd.DataFrame":
    return as_frame(table.select([name for name in table.column_names if name != "written_date"]))
