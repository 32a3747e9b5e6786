"""Load and save an ontology. A save is whole or not at all, and never overwrites somebody's work."""

import logging
import zlib
from pathlib import Path
from typing import Any

from pyoxigraph import RdfFormat, serialize

from onsi.core.errors import OnsiError
from onsi.core.files import PathLike, atomic_write, check_output
from onsi.core.locking import locked
from onsi.ontology.baseline import record_additions, record_learned
from onsi.ontology.model import Baseline, Ontology, Origin, strength
from onsi.ontology.normal import checked_base_iri, normalise
from onsi.ontology.owl.annotations import UNUSABLE
from onsi.ontology.owl.parsing import MAX_BYTES, is_turtle, read_origin
from onsi.ontology.owl.rdfxml import to_rdfxml
from onsi.ontology.owl.reading import Reading
from onsi.ontology.owl.statements import as_saved
from onsi.ontology.owl.vocabulary import prefixes

MAX_BUILT_BYTES = 2_000_000
log = logging.getLogger(__name__)


def load(path: PathLike) -> Ontology:
    """Read RDF/XML, Turtle or OWL/XML, told apart by content."""
    reading = Reading(read_origin(path))
    if unusable := [problem.label for problem in reading.problems if problem.severity == UNUSABLE]:
        log.warning("%s has something unusable at %r; `onsi check` says what to correct.", path, unusable[0])
    return reading.ontology


def as_ontology(ontology: Ontology | PathLike) -> Ontology:
    return ontology if isinstance(ontology, Ontology) else load(ontology)


def save(ontology: Ontology, path: PathLike | None = None, *, force: bool = False) -> None:
    """Write back to the file that was read, unless it has changed since, or else to `path`."""
    if path is None:
        if ontology.origin is None:
            raise OnsiError("This ontology was not read from a file; give a path to save it to.")
        path = ontology.origin.path
    ontology.origin = write(to_bytes(ontology, path), path, _read_as(ontology, path), force=force)


def _read_as(ontology: Ontology, path: PathLike) -> Origin | None:
    origin = ontology.origin
    return origin if origin and Path(path).resolve() == origin.path.resolve() else None


def to_bytes(ontology: Ontology, path: PathLike) -> bytes:
    """The slow half of `save`, which touches no file."""
    read_as = _read_as(ontology, path)
    normalise(ontology)
    record_additions(ontology)
    data = _serialised(ontology, turtle=_names_turtle(path) or bool(read_as and is_turtle(read_as)))
    if len(data) > MAX_BYTES:
        raise OnsiError(f"The ontology would be over {MAX_BYTES // 10**6} MB, which is the limit; drop some terms.")
    return data


def save_built(ontology: Ontology, path: PathLike, *, force: bool = False) -> None:
    """Write a fresh build with its baseline. To stay within 2 MB, it loses its weakest terms if it must."""
    ontology.base_iri = checked_base_iri(ontology.base_iri)
    ontology.origin, ontology.baseline = None, Baseline()
    normalise(ontology)
    while True:
        record_learned(ontology)
        data = _serialised(ontology, turtle=_names_turtle(path))
        data += _seal(data)
        if len(data) <= MAX_BUILT_BYTES:
            ontology.origin = write(data, path, None, force=force)
            return
        _drop_weakest(ontology, share=1.01 - MAX_BUILT_BYTES / len(data))


def check_replaceable(path: PathLike, force: bool = False) -> None:
    """Refuse a path that holds anything but the untouched output of a build."""
    check_output(path)
    target = Path(path)
    size = target.stat().st_size if target.exists() else 0
    if size and not force and (size > MAX_BYTES or not is_untouched(read_origin(path).data)):
        raise OnsiError(
            f"{path} has been edited or updated, or is not from `onsi build`; "
            "choose another name, or pass --force to overwrite it."
        )


def is_untouched(data: bytes) -> bool:
    """Whether these are a build's own bytes. Git on Windows may have changed the line ends."""
    lines = data.replace(b"\r\n", b"\n")
    last_line = lines.rfind(b"\n", 0, -1) + 1
    return lines[last_line:] == _seal(lines[:last_line])


def _seal(data: bytes) -> bytes:
    """A build's last line. Any later save, by whatever program, drops it or no longer matches it."""
    note = b"Untouched output of onsi build, checksum %08x" % zlib.crc32(data)
    return b"<!-- %s -->\n" % note if data.startswith(b"<?xml") else b"# %s\n" % note


def _names_turtle(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".ttl"


def _serialised(ontology: Ontology, *, turtle: bool) -> bytes:
    quads = as_saved(ontology)
    if not turtle:
        return to_rdfxml(quads, ontology.base_iri)
    return serialize(sorted(set(quads), key=str), format=RdfFormat.TURTLE, prefixes=prefixes(ontology.base_iri)) or b""


def _drop_weakest(ontology: Ontology, share: float) -> None:
    """Each list loses the same share, because weights and polarities need not be on one scale."""
    lists: list[list[Any]] = [ontology.opinions, *(feature.terms for feature in ontology.concepts)]
    if all(len(entries) <= 1 for entries in lists):
        raise OnsiError("The features alone take more than 2 MB; ask for fewer, or give them shorter names.")
    for entries in lists:
        entries.sort(key=lambda entry: -abs(strength(entry)))
        del entries[max(1, int(len(entries) * (1 - share))) :]
    normalise(ontology)


def write(data: bytes, path: PathLike, read_as: Origin | None, *, force: bool = False) -> Origin:
    """Only over the file as it was read, or with None only where `check_replaceable` allows."""
    with locked(Path(path).resolve().parent), atomic_write(path) as scratch:
        scratch.write_bytes(data)
        if read_as is None:
            check_replaceable(path, force)
        elif not force and not (Path(path).exists() and Path(path).read_bytes() == read_as.data):
            raise OnsiError(f"{path} has changed on disk since it was read, so nothing was saved; start again from it.")
    return Origin(Path(path).absolute(), data)
