"""A folder of mentions, which analyses read in place of the reviews.

`part-N.parquet` holds the mentions of one partition and `_reviews/part-N.rows`, also Parquet, its rows, tagged or not.
Arrow passes over names that start with "_" and Dask over other suffixes, so the folder reads as one table of mentions.
"""

import json
import logging
import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onsi.core.arrays import arrow, mapped, numbers, string
from onsi.core.errors import OnsiError
from onsi.core.files import DESKTOP_FILES, PathLike, atomic_folder, atomic_write, check_writable
from onsi.core.wording import listed, quoted
from onsi.ontology.changes import fingerprint
from onsi.ontology.model import Ontology
from onsi.output.writing import copied_to_parquet, write_table
from onsi.reviews.detection.values import folded
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.reading import KEPT
from onsi.reviews.selection import Selection, has_value
from onsi.reviews.sources import expanded, file_names
from onsi.tagging import format_1
from onsi.tagging.batches import CARRIED, OWN, TaggedBatch, with_written_dates
from onsi.tagging.summary import Summary
from onsi.text.language import Status

log = logging.getLogger(__name__)

MANIFEST, REVIEWS = "_onsi.json", "_reviews"
FORMAT = 2
_ROWS_AT_ONCE = 16_384


def _part(folder: Path, number: int) -> tuple[Path, Path]:
    """Its mentions and its rows."""
    return folder / f"part-{number:06}.parquet", folder / REVIEWS / f"part-{number:06}.rows"


def check_folder(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Only an empty folder or an earlier result, with nothing added to it, may be replaced."""
    check_writable(path)
    folder = Path(path).resolve()
    if any(Path(source).resolve().is_relative_to(folder) for source in inputs):
        raise OnsiError(f"{path} holds an input; choose another folder for the output.")
    held = {entry for entry in folder.rglob("*") if entry.name not in DESKTOP_FILES}
    if folder.exists() and not (folder.is_dir() and held <= _own_files(folder)):
        raise OnsiError(f"{path} holds something other than mentions from `onsi tag`; choose a new or empty folder.")


def _own_files(folder: Path) -> set[Path]:
    if not (folder / MANIFEST).is_file():
        return set()
    return {folder / MANIFEST, folder / REVIEWS, *(path for pair in Folder.at(folder).parts for path in pair)}


@contextmanager
def new_folder(path: PathLike) -> Iterator[Path]:
    """Yield a scratch folder to fill. It takes the place of `path` only if the block ends without an error."""
    with atomic_folder(path) as scratch:
        (scratch / REVIEWS).mkdir()
        yield scratch
        check_folder(path)
        # A worker that was killed leaves its half-written files behind.
        for leftover in list(scratch.rglob(".*.tmp")):
            shutil.rmtree(leftover, ignore_errors=True)


def write_part(folder: Path, number: int, batches: Iterable[TaggedBatch]) -> None:
    """Writing a part again, as Dask does after losing a worker, gives the same files."""
    mentions, rows = _part(folder, number)
    with (
        atomic_write(rows) as scratch,
        scratch.open("wb") as stream,
        closing(copied_to_parquet(iter(batches), stream, TaggedBatch.reviews)) as passed_on,
    ):
        write_table((with_written_dates(batch.mentions()) for batch in passed_on), mentions)


def write_manifest(folder: Path, ontology: Ontology, parts: int, summary: Summary, date_trouble: str | None) -> None:
    manifest = {
        "format": FORMAT,
        "ontology": fingerprint(ontology),
        "parts": parts,
        "malformed": summary.malformed,
        "unknown_terms": dict(summary.unknown_terms),
        "date_trouble": date_trouble,
        "bands": [[*key, count] for key, count in sorted(summary.bands.items())],
        "answered": [[*key, count] for key, count in sorted(summary.answered.items())],
        "uncovered": dict(summary.uncovered),
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")


@dataclass
class Folder:
    path: Path
    ontology: str
    parts: list[tuple[Path, Path]]
    malformed: int
    unknown_terms: dict[str, int]
    date_trouble: str | None
    format: int = 1
    bands: list[tuple[str, int, int]] = field(default_factory=list)
    answered: list[tuple[str, str, int, int]] = field(default_factory=list)
    uncovered: dict[str, int] = field(default_factory=dict)

    @classmethod
    def at(cls, path: Path) -> "Folder":
        try:
            manifest = json.loads((path / MANIFEST).read_bytes())
            if manifest.get("format", 1) > FORMAT:
                raise OnsiError(f"{path} was written by a later version of OnSI; upgrade, or tag the reviews again.")
            parts = [_part(path, number) for number in range(manifest.pop("parts"))]
            return cls(path, parts=parts, **manifest)
        except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            raise OnsiError(f"{path / MANIFEST} is damaged; tag the reviews again, into a new folder.") from error

    @classmethod
    def named_by(cls, source: Source) -> "Folder | None":
        """The source may be the folder or all the parts in it."""
        names = file_names(source) or []
        if len(names) == 1 and os.path.isfile(Path(names[0]) / MANIFEST):  # noqa: PTH113 (no error for a long name)
            return cls.at(Path(names[0]))
        paths = {path for name in names for path in expanded(name)}
        if paths and ((parent := min(paths).parent) / MANIFEST).is_file():
            folder = cls.at(parent)
            return folder if paths == {mentions for mentions, _ in folder.parts} else None
        return None

    def check(self, ontology: Ontology, dates: bool, options: ReadOptions) -> None:
        if self.ontology != (format_1.fingerprint if self.format == 1 else fingerprint)(ontology):
            raise OnsiError(f"{self.path} was tagged with another ontology, or before an edit; tag the reviews again.")
        if fixed := sorted(set(options) - {"where", "since", "until"}):
            option = f"--{fixed[0].replace('_', '-')}"
            raise OnsiError(f"{self.path} holds mentions, whose columns are settled; give {option} to `onsi tag`.")
        if (dates or Selection.of(options).uses_dates) and self.date_trouble:
            raise OnsiError(f"Tag the reviews for {self.path} again. {self.date_trouble}")

    def column(self, wanted: str) -> str:
        """The name that the batches have for a role or a kept column."""
        with self._reading():
            names = [name for name in _names(self.parts[0][1]) if name in CARRIED or name.startswith(KEPT)]
        for name in names:
            if folded(name.removeprefix(KEPT)) == folded(wanted):
                return name
        choices = listed([quoted(name.removeprefix(KEPT)) for name in names], 20)
        remedy = f"choose from {choices}, or " * bool(names) + "run `onsi tag` again with --keep"
        raise OnsiError(f"{self.path} has no column {quoted(wanted)}; {remedy}.")

    def batches(self, summary: Summary, selection: Selection, quotes: bool) -> Iterator[TaggedBatch]:
        """The rows that the filters pick, without their text. Counts into `summary` as it goes."""
        where = {self.column(name): wanted for name, wanted in selection.where.items()}
        date, is_whole = self.column("date") if selection.uses_dates else None, True
        for rows, found in self._pieces(quotes):
            picked = selection.in_period(rows[date]) if date else np.ones(rows.num_rows, bool)
            for name, wanted in where.items():
                picked &= has_value(rows[name].cast(pa.large_string()).fill_null(string("")), wanted, name == "rating")
            if not picked.all():
                rows, is_whole = rows.filter(arrow(picked)), False
                found = found.filter(pc.is_in(found["row"], rows["row"]))
            status = mapped(rows["status"], lambda name: Status[name.upper()], np.int8)
            owner = np.searchsorted(numbers(rows["row"]), numbers(found["row"]))
            counts = Summary.of(status, owner, Counter())
            summary.add(counts)
            yield TaggedBatch(rows.drop_columns("status"), status, found.drop_columns("row"), owner, counts)
        selection.check_picked(summary.read)
        if is_whole:
            summary.set_apart(self.malformed)
            summary.unknown, summary.uncovered = Counter(self.unknown_terms), Counter(self.uncovered)
            summary.bands = Counter({(label, band): count for label, band, count in self.bands})
            summary.answered = Counter({(label, key, band): count for label, key, band, count in self.answered})
        elif self.answered:
            log.info("A folder gives estimates only for all its rows; filter the reviews themselves to get them.")

    def _pieces(self, quotes: bool) -> Iterator[tuple[pa.Table, pa.Table]]:
        """Some rows at a time, with their mentions. Both files are in the order of the rows."""
        unwanted = () if quotes else ("quote", "terms")
        with self._reading():
            for mentions, rows in self.parts:
                own = [name for name in _names(mentions) if name in OWN and name not in unwanted]
                coming = _tables(mentions, own)
                held = next(coming)
                for piece in _tables(rows, _names(rows)):
                    last = numbers(piece["row"]).max(initial=0)
                    while numbers(held["row"][-1:]).max(initial=0) <= last and (more := next(coming, None)):
                        held = pa.concat_tables([held, more])
                    end = int(np.searchsorted(numbers(held["row"]), last, "right"))
                    found, held = held[:end], held[end:]
                    yield piece, format_1.with_opinions(found) if self.format == 1 else found

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowException) as error:
            raise OnsiError(f"A part of {self.path} is missing or damaged; tag the reviews again.") from error


def _names(path: Path) -> list[str]:
    import pyarrow.parquet as pq

    return list(pq.read_schema(path).names)


def _tables(path: Path, columns: list[str]) -> Iterator[pa.Table]:
    """At least one, if only an empty one."""
    import pyarrow.parquet as pq

    with pq.ParquetFile(path, pre_buffer=False) as file:
        if not file.metadata.num_rows:
            yield file.read(columns)
        for batch in file.iter_batches(_ROWS_AT_ONCE, columns=columns):
            yield pa.Table.from_batches([batch])
