"""Tag on a Dask cluster. Each partition goes through the same reader and matcher as a local file."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import pyarrow as pa

from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.ontology.model import Ontology
from onsi.ontology.storage import as_ontology
from onsi.reviews.cleaning import Survey
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.problems import Problems
from onsi.reviews.reading import Reviews
from onsi.reviews.sources import Input, inputs_of
from onsi.tagging.batches import TaggedBatch, as_frame, tag_batch, with_written_dates
from onsi.tagging.folder import check_folder, new_folder, write_manifest, write_part
from onsi.tagging.matcher import Matcher
from onsi.tagging.summary import Summary

if TYPE_CHECKING:
    import dask.dataframe as dd
    import pandas as pd

log = logging.getLogger(__name__)
_CONNECT_SECONDS = 10
# How many counts of unknown words all the parts together send back.
_UNKNOWN_WORDS = 2_000_000


@dataclass
class Job:
    """What every partition must agree on: the ontology, the columns, the providers' spellings and the dates' order."""

    ontology: Ontology
    reviews: Reviews

    def batches(self, part: Reviews, summary: Summary) -> Iterator[TaggedBatch]:
        matcher = Matcher(self.ontology)
        for batch in part.read():
            tagged = tag_batch(matcher, batch, part.prompts)
            summary.add(tagged.summary)
            yield tagged


def tag_partitions(
    ontology: Ontology | PathLike,
    frame: "dd.DataFrame",
    *,
    output: PathLike | None = None,
    **options: Unpack[ReadOptions],
) -> "dd.DataFrame":
    """The mentions in a Dask DataFrame of reviews, as another. The rows are counted at once; the tagging is lazy.

    With `output`, it is done now, into a folder that `rank` and `report` accept.
    """
    dask = _import_dask()
    import dask.dataframe as dd

    if not isinstance(frame, dd.DataFrame):
        raise OnsiError(f"tag_partitions takes a Dask DataFrame, not a {type(frame).__name__}; use onsi.tag for that.")
    if output is not None:
        check_folder(output)
    model, contents = as_ontology(ontology), frame.to_delayed()
    head = next((head for part in contents if len(head := part.head(1000).compute())), frame._meta)
    reviews = Reviews([Input(head)], options)
    job, first_rows = _plan(dask, model, reviews, contents)
    if output is not None:
        _write(dask, job, contents, first_rows, output)
        return dd.read_parquet(Path(output).resolve())  # type: ignore[no-any-return]
    shared = dask.delayed(job, traverse=False)
    parts = [dask.delayed(_mentions)(shared, *pair) for pair in zip(contents, first_rows, strict=True)]
    return dd.from_delayed(parts, meta=_mentions(job, head.iloc[:0], 1), verify_meta=False)  # type: ignore[no-any-return]


def tag_on_cluster(
    ontology: Ontology, source: Source, output: PathLike, scheduler: str, options: ReadOptions
) -> Summary:
    """Each file is a partition. The workers read and write the paths themselves."""
    dask = _import_dask()
    inputs = inputs_of(source, options)
    reviews = Reviews(inputs, options)
    if not reviews.paths or any(item.content.copy_of for item in inputs):
        raise OnsiError("--scheduler needs files that the workers can open; name them, or use onsi.tag_partitions.")
    check_folder(output, reviews.paths)
    with _connected(scheduler):
        contents = [dask.delayed(item.content, traverse=False) for item in inputs]
        job, first_rows = _plan(dask, ontology, reviews, contents)
        return _write(dask, job, contents, first_rows, output)


def _import_dask() -> Any:
    try:
        import dask
        import distributed  # noqa: F401
    except ImportError as error:
        raise OnsiError("Tagging on a cluster needs Dask; install OnSI with its `dask` extra.") from error
    return dask


@contextmanager
def _connected(scheduler: str) -> Iterator[None]:
    from distributed import Client, KilledWorker
    from distributed.client import FutureCancelledError

    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError, TypeError) as error:
        raise OnsiError(f"No Dask scheduler answers at {scheduler}; start one, or correct --scheduler.") from error
    with client:
        if not client.nthreads():
            log.warning("The scheduler has no worker yet; waiting for one.")
        try:
            yield
        except KilledWorker as error:
            raise OnsiError("One file has killed several workers; give them more memory, or split it.") from error
        except FutureCancelledError as error:
            raise OnsiError(f"The scheduler at {scheduler} dropped the job; check it and run again.") from error


def _plan(dask: Any, ontology: Ontology, reviews: Reviews, contents: Sequence[Any]) -> tuple[Job, list[int]]:
    """A first pass gives each partition its first row, and settles what all must share."""
    shared = dask.delayed(reviews.part([], 1), traverse=False)
    surveys: list[Survey] = dask.compute(*(dask.delayed(_survey)(shared, content) for content in contents))
    first_rows = list(accumulate((survey.rows for survey in surveys[:-1]), initial=1))
    reviews.agree(surveys, first_rows)
    return Job(ontology, reviews.part([], 1)), first_rows


def _write(dask: Any, job: Job, contents: Sequence[Any], first_rows: list[int], output: PathLike) -> Summary:
    summary, problems = Summary(), Problems()
    shared = dask.delayed(job, traverse=False)
    words = max(_UNKNOWN_WORDS // len(contents), 100)
    with new_folder(output) as folder:
        parts = enumerate(zip(contents, first_rows, strict=True))
        tasks = [dask.delayed(_write_part)(shared, *pair, folder, number, words) for number, pair in parts]
        for counts, found in dask.compute(*tasks):
            summary.add(counts)
            problems.include(found)
        summary.set_apart(problems.lost)
        problems.report()
        job.reviews.selection.check_picked(summary.read)
        write_manifest(folder, job.ontology, len(tasks), summary, job.reviews.date_column.trouble)
    return summary


def _survey(reviews: Reviews, content: Any) -> Survey:
    return reviews.part([content], 1).survey()


def _mentions(job: Job, content: Any, first_row: int) -> "pd.DataFrame":
    part = job.reviews.part([content], first_row)
    table = pa.concat_tables(batch.mentions() for batch in job.batches(part, Summary()))
    part.problems.report()
    return as_frame(with_written_dates(table))


def _write_part(
    job: Job, content: Any, first_row: int, folder: Path, number: int, words: int
) -> tuple[Summary, Problems]:
    part, summary = job.reviews.part([content], first_row), Summary()
    write_part(folder, number, job.batches(part, summary))
    summary.keep_commonest(words)
    return summary, part.problems
