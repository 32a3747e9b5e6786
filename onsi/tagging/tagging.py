"""Tag reviews with an ontology: streamed to a file, or into memory for analysis."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, overload

import pyarrow as pa

from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.llm.model import LanguageModel, check_dry_run
from onsi.ontology.model import Ontology
from onsi.ontology.storage import as_ontology
from onsi.output.writing import STDOUT, check_table_output, write_table
from onsi.reviews.detection.columns import ROLES
from onsi.reviews.detection.values import folded
from onsi.reviews.options import ReadOptions, Source, one_or_more
from onsi.reviews.reading import KEPT, Reviews, open_reviews
from onsi.reviews.selection import Selection
from onsi.tagging.batches import TaggedBatch, as_frame, in_parallel, tag_batch, with_written_dates
from onsi.tagging.folder import Folder, check_folder, new_folder, write_manifest, write_part
from onsi.tagging.matcher import Matcher
from onsi.tagging.summary import Summary
from onsi.tagging.wide import widened, widened_frame

if TYPE_CHECKING:
    import pandas as pd

    from onsi.tagging.consulting import Readings

_MOST_CROSSED = 2


@dataclass
class Tagging:
    """One pass over reviews, or over a folder that `tag` wrote. `summary` is whole once `batches` has run out.

    `by` leads from the names of the columns to break down by to those that they have in the batches. The batches of a
    folder have no text.
    """

    ontology: Ontology
    batches: Iterable[TaggedBatch]
    summary: Summary
    paths: list[Path] = field(default_factory=list)
    name: str = "reviews"
    by: dict[str, str] = field(default_factory=dict)


@overload
def tag(
    ontology: Ontology | PathLike,
    source: Source,
    *,
    wide: bool = False,
    llm: LanguageModel | None = None,
    dry_run: bool = False,
    encoder: PathLike | None = None,
    **options: Unpack[ReadOptions],
) -> "pd.DataFrame": ...
@overload
def tag(
    ontology: Ontology | PathLike,
    source: Source,
    *,
    output: PathLike,
    wide: bool = False,
    scheduler: str | None = None,
    llm: LanguageModel | None = None,
    dry_run: bool = False,
    encoder: PathLike | None = None,
    **options: Unpack[ReadOptions],
) -> Summary: ...
def tag(
    ontology: Ontology | PathLike,
    source: Source,
    *,
    output: PathLike | None = None,
    wide: bool = False,
    scheduler: str | None = None,
    llm: LanguageModel | None = None,
    dry_run: bool = False,
    encoder: PathLike | None = None,
    **options: Unpack[ReadOptions],
) -> "pd.DataFrame | Summary":
    """One line per mention, or with `wide` the original rows with a column per feature.

    With `output`, the lines stream to that file or folder ("-" is standard output) and only the counts are returned.
    `scheduler` is the address of a Dask scheduler whose workers are to do the work.
    `llm` reads the doubtful rows, which `encoder` helps to choose; `dry_run` sends nothing and writes nothing.
    """
    check_dry_run(llm, dry_run)
    model, summary = as_ontology(ontology), Summary()
    if scheduler and llm:
        raise OnsiError("--llm chooses among all the rows on this machine; leave out --scheduler.")
    folder = _folder_named(output, wide) if scheduler or _names_folder(output) else None
    if scheduler and folder:
        from onsi.tagging.partitions import tag_on_cluster

        summary = tag_on_cluster(model, source, folder, scheduler, options)
        summary.report()
        return summary
    if not folder:
        check_table_output(output)
    reviews = open_reviews(source, **options)
    if folder:
        check_folder(folder, reviews.paths)
    else:
        check_table_output(output, [*reviews.paths, *model.paths])
    readings = None
    if llm:
        from onsi.tagging.consulting import Readings

        readings = Readings(llm, model, reviews, encoder, dry_run)
    if dry_run and output is not None:
        return summary
    features = [feature.label for feature in model.features]
    batches = _tagged(model, reviews, summary, quotes=not wide, originals=wide, readings=readings)
    tables = (widened(batch, features) if wide else with_written_dates(batch.mentions()) for batch in batches)
    if output is None:
        is_frame = wide and hasattr(source, "assign")
        frame = widened_frame(source, batches, features) if is_frame else as_frame(pa.concat_tables(tables))
        summary.report()
        return frame
    if folder:
        with new_folder(folder) as scratch:
            write_part(scratch, 0, batches)
            write_manifest(scratch, model, 1, summary, reviews.date_column.trouble)
    else:
        write_table(tables, output)
    summary.report()
    return summary


def open_tagging(
    ontology: Ontology | PathLike,
    source: Source,
    *,
    by: str | Sequence[str] | None = None,
    dates: bool = False,
    quotes: bool = True,
    **options: Unpack[ReadOptions],
) -> Tagging:
    """Find the columns, and tag nothing yet. Without `quotes`, the mentions lack `quote` and `terms`.

    With `dates`, dates that cannot be settled are an error. `by` names one or two columns, or roles such as "provider".
    """
    model, summary, names = as_ontology(ontology), Summary(), one_or_more(by)
    if len(names) > _MOST_CROSSED:
        raise OnsiError(f"--by crosses at most {_MOST_CROSSED} columns; leave one out, or pick rows with --where.")
    dates = dates or "date" in map(folded, names)
    if folder := Folder.named_by(source):
        folder.check(model, dates, options)
        columns, batches = list(map(folder.column, names)), folder.batches(summary, Selection.of(options), quotes)
        paths, name = [path for pair in folder.parts for path in pair], folder.path.resolve().name
    else:
        options["keep"] = [*one_or_more(options.get("keep")), *(name for name in names if folded(name) not in ROLES)]
        reviews = open_reviews(source, dates=dates, **options)
        columns = [_column_of(reviews, name) for name in names]
        batches, paths, name = _tagged(model, reviews, summary, quotes=quotes), reviews.paths, reviews.name
    return Tagging(model, batches, summary, paths, name, {column.removeprefix(KEPT): column for column in columns})


def _column_of(reviews: Reviews, name: str) -> str:
    if (role := folded(name)) not in ROLES:
        return KEPT + reviews.kept[name]
    if role not in reviews.columns.roles:
        raise OnsiError(f"No {role} was found in the reviews; name the column that holds it with --{role}.")
    return role


def _tagged(
    ontology: Ontology,
    reviews: Reviews,
    summary: Summary,
    *,
    quotes: bool = True,
    originals: bool = False,
    readings: "Readings | None" = None,
) -> Iterator[TaggedBatch]:
    """Counts into `summary` as it goes."""
    matcher = Matcher(ontology)

    def work(batch: pa.Table) -> TaggedBatch:
        return tag_batch(matcher, batch, reviews.prompts, quotes, readings.of(batch) if readings else None)

    for tagged in in_parallel(work, reviews.batches(originals)):
        summary.add(tagged.summary)
        yield tagged
    summary.set_apart(reviews.problems.lost)


def _names_folder(output: PathLike | None) -> bool:
    name = STDOUT if output is None else os.fspath(output)
    return name != STDOUT and (name.endswith(("/", os.sep)) or Path(name).is_dir())


def _folder_named(output: PathLike | None, wide: bool) -> PathLike:
    if wide:
        raise OnsiError("--wide writes one file on this machine; give -o a file's name, and no --scheduler.")
    if output is None or output == STDOUT or (Path(output).suffix and not _names_folder(output)):
        raise OnsiError("--scheduler writes a folder; name one with -o, such as -o mentions/.")
    return output
