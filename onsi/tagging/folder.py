"""A folder of mentions, which analyses read in place of the reviews.

`part-N.parquet` holds the mentions of one partition and `_reviews/part-N.rows`, also Parquet, its rows, tagged or not.
Arrow passes over names that start with "_" and Dask over other suffixes, so the folder reads as one table of mentions.
"""

import hashlib
import json
import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onsi.core.arrays import arrow, mapped, numbers, string
from onsi.core.errors import OnsiError
from onsi.core.files import DESKTOP_FILES, PathLike, atomic_folder, atomic_write, check_writable
from onsi.ontology.model import Ontology
from onsi.output.writing import copied_to_parquet, write_table
from onsi.reviews.detection.columns import ROLES
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.selection import Selection, has_value
from onsi.reviews.sources import expanded, file_names
from onsi.tagging.batches import TaggedBatch, with_written_dates
from onsi.tagging.summary import Summary
from onsi.text.language import Status

MANIFEST, REVIEWS = "_onsi.json", "_reviews"


def fingerprint(ontology: Ontology) -> str:
    """Of all that decides the tags, and nothing else."""
    features = [
        (feature.label, feature.parent or "", sorted((term.label, float(term.weight)) for term in feature.terms))
        for feature in ontology.features
    ]
    opinions = sorted((opinion.label, float(opinion.polarity)) for opinion in ontology.opinions)
    content = json.dumps([sorted(features), opinions, float(ontology.threshold), ontology.best_only])
    return hashlib.sha256(content.encode()).hexdigest()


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
        "ontology": fingerprint(ontology),
        "parts": parts,
        "malformed": summary.malformed,
        "unknown_terms": dict(summary.unknown_terms),
        "date_trouble": date_trouble,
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

    @classmethod
    def at(cls, path: Path) -> "Folder":
        try:
            manifest = json.loads((path / MANIFEST).read_bytes())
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

    def read(
        self, ontology: Ontology, dates: bool, quotes: bool, options: ReadOptions
    ) -> tuple[pa.Table, pa.Table, Summary]:
        """The rows and the mentions that the filters pick."""
        selection = Selection.of(options)
        self._check(ontology, dates or selection.uses_dates, options)
        rows = self._joined([path for _, path in self.parts], ())
        unwanted = ["date"] * ("written_date" in rows.column_names) + ["quote", "terms"] * (not quotes)
        mentions = self._joined([path for path, _ in self.parts], unwanted)
        is_filtered = bool(selection.where or selection.uses_dates)
        if is_filtered:
            rows = self._picked(rows, selection)
            mentions = mentions.filter(pc.is_in(mentions["row"], rows["row"]))
        status = mapped(rows["status"], lambda name: Status[name.upper()], np.int8)
        summary = Summary.of(status, numbers(mentions["row"]), Counter({} if is_filtered else self.unknown_terms))
        summary.set_apart(0 if is_filtered else self.malformed)
        return rows, mentions, summary

    def _check(self, ontology: Ontology, dates: bool, options: ReadOptions) -> None:
        if self.ontology != fingerprint(ontology):
            raise OnsiError(f"{self.path} was tagged with another ontology, or before an edit; tag the reviews again.")
        if fixed := sorted(set(options) - {"where", "since", "until"}):
            option = f"--{fixed[0].replace('_', '-')}"
            raise OnsiError(f"{self.path} holds mentions, whose columns are settled; give {option} to `onsi tag`.")
        if dates and self.date_trouble:
            raise OnsiError(f"Tag the reviews for {self.path} again. {self.date_trouble}")

    def _joined(self, paths: list[Path], unwanted: Iterable[str]) -> pa.Table:
        import pyarrow.parquet as pq

        try:
            wanted = [name for name in pq.read_schema(paths[0]).names if name not in unwanted]
            return pa.concat_tables([pq.ParquetFile(path).read(wanted) for path in paths])
        except (OSError, pa.ArrowException) as error:
            raise OnsiError(f"A part of {self.path} is missing or damaged; tag the reviews again.") from error

    def _picked(self, rows: pa.Table, selection: Selection) -> pa.Table:
        kept = [role for role in ROLES if role in rows.column_names]
        for name in [*selection.where, *["date"] * selection.uses_dates]:
            if name.lower() not in kept:
                raise OnsiError(f"{self.path} has no {name!r} to pick rows by; filter when you run `onsi tag`.")
        picked = selection.in_period(rows["date"]) if selection.uses_dates else np.ones(rows.num_rows, bool)
        for name, wanted in selection.where.items():
            cells = rows[name.lower()].cast(pa.large_string()).fill_null(string(""))
            picked &= has_value(cells, wanted, name.lower() == "rating")
        selection.check_picked(int(picked.sum()))
        return rows.filter(arrow(picked))
