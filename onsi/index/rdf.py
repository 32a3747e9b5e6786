"""Write reviews, providers and mentions as RDF, to a file or to an Oxigraph store."""

import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store, parse, serialize

from onsi.core.errors import OnsiError
from onsi.core.files import DESKTOP_FILES, PathLike, atomic_folder, atomic_write, check_output, check_writable
from onsi.core.locking import locked
from onsi.index.triples import Piece, TripleWriter
from onsi.ontology.changes import fingerprint
from onsi.ontology.model import Ontology
from onsi.ontology.normal import normalised
from onsi.ontology.owl import vocabulary as v
from onsi.ontology.owl.statements import as_read
from onsi.ontology.sparql.indexes import (
    FINGERPRINT,
    SENTIMENT,
    SYNTAXES,
    UNFINISHED,
    check_version,
    header,
    is_store,
    migration,
    put_ontology,
    readable,
)
from onsi.ontology.storage import as_ontology
from onsi.reviews.detection.dates import order_shown
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.reading import Reviews, open_reviews
from onsi.tagging.batches import TaggedBatch, in_parallel, tag_batch
from onsi.tagging.matcher import Matcher

_FIRST_LINE = b"# An OnSI index of reviews\n"
_OTHER_FILES = r"\.(owl|owx|rdf|xml|n3|nq|trig|jsonld|jsonl?|csv|tsv|txt|xlsx|parquet|gz)"
_STORE_FILES = r"\d+\.\w+|CURRENT|IDENTITY|LOCK|LOG.*|MANIFEST-\d+|OPTIONS-.*"


@dataclass
class Indexed:
    """How many reviews and mentions were added, and how many reviews were there already."""

    reviews: int = 0
    mentions: int = 0
    known: int = 0

    def __str__(self) -> str:
        known = f"; {self.known:,} were there already" if self.known else ""
        return f"Indexed {self.reviews:,} reviews with {self.mentions:,} mentions{known}."


def write_index(
    ontology: Ontology | PathLike,
    source: Source,
    output: PathLike,
    *,
    append: bool = False,
    **options: Unpack[ReadOptions],
) -> Indexed:
    """`output` is a .ttl or .nt file, or else a folder for a store. An index there is replaced, or added to."""
    model, path = normalised(as_ontology(ontology)), Path(output)
    if str(output) == "-":
        raise OnsiError("An index cannot go to standard output; name a .ttl or .nt file, or a folder.")
    if re.fullmatch(_OTHER_FILES, path.suffix.lower()):
        raise OnsiError(f"An index cannot be a {path.suffix} file; end its name in .ttl or .nt, or name a folder.")
    job = _Job(model, open_reviews(source, **options), path)
    if path.suffix.lower() in SYNTAXES:
        job.write_file(append)
    elif append and is_store(path):
        job.append_to_store()
    else:
        job.write_store()
    return job.counts


class _Job:
    def __init__(self, ontology: Ontology, reviews: Reviews, path: Path) -> None:
        self.ontology, self.reviews, self.path, self.counts = ontology, reviews, path, Indexed()
        self.index = NamedNode(f"{ontology.base_iri}/index#index")
        self.stamp = [
            Quad(self.index, v.TYPE, NamedNode(v.ONSI + "Index")),
            Quad(self.index, FINGERPRINT, Literal(fingerprint(ontology))),
        ]

    def write_file(self, append: bool) -> None:
        check_output(self.path, self.reviews.paths)
        syntax, before = SYNTAXES[self.path.suffix.lower()], self._state()
        append = append and bool(before)
        if before and not append and not self._is_index_file():
            raise OnsiError(f"{self.path} is not an index, so it is not replaced; choose another name.")
        known, added = self._contents(syntax) if append else (set(), header(self.index))
        writer = TripleWriter(self.ontology, self.reviews.name, syntax, known.__contains__)
        with atomic_write(self.path) as scratch, scratch.open("wb") as file:
            if append:
                with self.path.open("rb") as old:
                    shutil.copyfileobj(old, file)
            # N-Triples is also Turtle.
            file.write(
                (b"\n" * bool(added) if append else _FIRST_LINE) + (serialize(added, format=RdfFormat.N_TRIPLES) or b"")
            )
            for number, piece in enumerate(self._pieces(writer)):
                file.writelines([b"" if number else b"\n" + writer.prologue, piece.body, piece.closing])
            if not append:
                # Last, so that a copy that was cut short is not taken for a whole index.
                file.write(serialize(self.stamp, format=RdfFormat.N_TRIPLES) or b"")
            if self._state() != before:
                raise OnsiError(f"{self.path} was changed by another program meanwhile; run this again.")

    def write_store(self) -> None:
        """Built beside the old one, which goes only when the new one is whole."""
        self._check_replaceable_store()
        with readable(self.path), atomic_folder(self.path) as scratch:
            self._fill_new(scratch)
            self._check_replaceable_store()

    def append_to_store(self) -> None:
        check_writable(self.path)
        with locked(self.path), readable(self.path):
            check_version(self.path, Store.read_only(str(self.path)), self.ontology)
            store, flag = Store(self.path), Quad(self.index, UNFINISHED, Literal(True))
            store.extend(migration(store))
            writer = self._writer(lambda iri: any(store.quads_for_pattern(NamedNode(iri), v.TYPE, None)))
            for piece in self._pieces(writer):
                store.add(flag)
                _load(store, writer, piece)
            store.remove(flag)
            store.flush()

    def _fill_new(self, folder: Path) -> None:
        store, writer = Store(folder), self._writer(lambda _: False)
        for piece in self._pieces(writer):
            _load(store, writer, piece)
        store.extend([*header(self.index), *self.stamp])
        put_ontology(store, as_read(self.ontology))

    def _writer(self, has: Callable[[str], bool]) -> TripleWriter:
        return TripleWriter(self.ontology, self.reviews.name, RdfFormat.TURTLE, has)

    def _pieces(self, writer: TripleWriter) -> Iterator[Piece]:
        matcher, prompts = Matcher(self.ontology), self.reviews.prompts
        for tagged in in_parallel(lambda batch: tag_batch(matcher, batch, prompts), self.reviews.batches()):
            self._check_dates(tagged)
            piece = writer.piece(tagged)
            self.counts.reviews += piece.reviews
            self.counts.mentions += piece.mentions
            self.counts.known += piece.known
            if piece.reviews:
                yield piece

    def _check_dates(self, tagged: TaggedBatch) -> None:
        """A later export may settle 03/04/2024, and the same review would then be taken for a new one."""
        trouble = self.reviews.date_column.trouble
        if trouble and "written_date" in tagged.batch.column_names:
            written = tagged.batch["written_date"].drop_null().unique().to_pylist()
            if any(map(order_shown, written)):
                raise OnsiError(trouble)

    def _state(self) -> tuple[int, int] | None:
        """None for a file that is missing or empty."""
        status = self.path.stat() if self.path.exists() else None
        return (status.st_size, status.st_mtime_ns) if status and status.st_size else None

    def _is_index_file(self) -> bool:
        with readable(self.path), self.path.open("rb") as file:
            return file.read(len(_FIRST_LINE) - 1) == _FIRST_LINE.strip()

    def _contents(self, syntax: RdfFormat) -> tuple[set[str], list[Quad]]:
        """The IRIs of a file's reviews, providers and columns, and its migration. Only what those need is held."""
        kinds = {NamedNode(v.ONSI + "Review"), NamedNode(v.ONSI + "Provider"), NamedNode(v.OWL + "DatatypeProperty")}
        iris, excerpt, wanted = set(), Store(), {FINGERPRINT, v.FORMAT_VERSION, SENTIMENT}
        with readable(self.path):
            for quad in parse(path=self.path, format=syntax):
                if (predicate := quad.predicate) == v.TYPE and quad.object in kinds:
                    iris.add(str(quad.subject)[1:-1])
                elif predicate in wanted:
                    excerpt.add(quad)
                    if predicate == v.FORMAT_VERSION:
                        wanted.discard(SENTIMENT)
        check_version(self.path, excerpt, self.ontology)
        return iris, migration(excerpt)

    def _check_replaceable_store(self) -> None:
        check_writable(self.path)
        if not self.path.exists():
            return
        with locked(self.path, shared=True), readable(self.path):
            names = [entry.name for entry in self.path.iterdir()] if self.path.is_dir() else [""]
            names = [name for name in names if name not in DESKTOP_FILES]
            is_ours = is_store(self.path) and all(re.fullmatch(_STORE_FILES, name) for name in names)
            if names and not (
                is_ours and any(Store.read_only(str(self.path)).quads_for_pattern(None, FINGERPRINT, None))
            ):
                raise OnsiError(f"{self.path} holds something other than an index; choose another name.")


def _load(store: Store, writer: TripleWriter, piece: Piece) -> None:
    """Bulk loading is quick but can be interrupted halfway; `load` is all or nothing."""
    store.bulk_load(writer.prologue + piece.body, RdfFormat.TURTLE)
    store.load(writer.prologue + piece.closing, RdfFormat.TURTLE)
