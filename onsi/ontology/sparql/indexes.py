"""Open an index of reviews: a Turtle or N-Triples file, or an Oxigraph store in a folder."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, Quad, RdfFormat, Store, Triple

from onsi.core.errors import OnsiError
from onsi.core.files import is_read_only
from onsi.core.locking import locked
from onsi.core.wording import quoted
from onsi.ontology.changes import fingerprint
from onsi.ontology.model import COMPLAINT, LOOKUP, NEUTRAL, PRAISE, Ontology
from onsi.ontology.owl import vocabulary as v
from onsi.ontology.owl.statements import vocabulary

SYNTAXES = {".ttl": RdfFormat.TURTLE, ".nt": RdfFormat.N_TRIPLES}
FINGERPRINT = NamedNode(v.ONSI + "fingerprint")
UNFINISHED = NamedNode(v.ONSI + "unfinished")
_ONTOLOGY_GRAPH = NamedNode(v.ONSI + "ontology")
SENTIMENT, _OPINION, _SOURCE = (NamedNode(v.ONSI + name) for name in ("sentiment", "opinion", "source"))
# In format 1, a mention with no opinion took a faint sentiment from its surroundings, seldom more than this.
FAINT = 0.15


def is_store(path: Path) -> bool:
    return (path / "CURRENT").is_file() and (path / "IDENTITY").is_file()


@contextmanager
def readable(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, SyntaxError, RuntimeError) as error:
        cause = quoted(str(error), 150)
        raise OnsiError(f"Cannot use the index {path} ({cause}); fix that, or make it again.") from error


def header(index: NamedNode | BlankNode | Triple) -> list[Quad]:
    """The format, and the index's own classes and properties: without labels, so that none is taken for a feature."""
    own = {NamedNode(v.ONSI + name) for name in ("Index", "Review", "Provider", "Mention")}
    properties = {NamedNode(v.OWL + name) for name in ("ObjectProperty", "DatatypeProperty")}
    declared = [q for q in vocabulary() if q.predicate == v.TYPE and (q.object in properties or q.subject in own)]
    return [*declared, Quad(index, v.FORMAT_VERSION, Literal(v.FORMAT))]


def migration(store: Store) -> list[Quad]:
    """What an index of format 1 lacks. Adding it changes nothing that is there, and makes it one of this format."""
    index = next(store.quads_for_pattern(None, FINGERPRINT, None)).subject
    if any(store.quads_for_pattern(index, v.FORMAT_VERSION, None)):
        return []
    quads = header(index)
    for mention, _, sentiment, _ in store.quads_for_pattern(None, SENTIMENT, None, DefaultGraph()):
        value = float(sentiment.value)
        opinion = NEUTRAL if abs(value) <= FAINT else PRAISE if value > 0 else COMPLAINT
        quads += [Quad(mention, _OPINION, Literal(opinion)), Quad(mention, _SOURCE, Literal(LOOKUP))]
    return quads


def check_version(path: Path, store: Store, ontology: Ontology) -> None:
    stamps = list(store.quads_for_pattern(None, FINGERPRINT, None))
    for stamp in stamps:
        if any(q.object != Literal(v.FORMAT) for q in store.quads_for_pattern(stamp.subject, v.FORMAT_VERSION, None)):
            raise OnsiError(f"{path} is an index of a later format than {v.FORMAT}; upgrade OnSI, or make it again.")
    found = {quad.object for quad in stamps}
    if not found:
        raise OnsiError(f"{path} is not an index, or is cut short; make one with `onsi index`.")
    if found != {Literal(fingerprint(ontology))}:
        raise OnsiError(
            f"{path} was made with another version of the ontology, so its tags are out of date; "
            "make it again with `onsi index`, without --append."
        )


@contextmanager
def opened_with(path: Path, ontology: Ontology, quads: list[Quad]) -> Iterator[Store]:
    """The index and the ontology's `quads` in one store, whose graphs are to be queried as a union."""
    if not is_store(path):
        if not path.is_file() or path.suffix.lower() not in SYNTAXES:
            raise OnsiError(f"There is no index at {path}; make one with `onsi index`.")
        store = Store()
        with readable(path):
            store.bulk_load(path=path, format=SYNTAXES[path.suffix.lower()])
        _check(path, store, ontology)
        store.extend([*migration(store), *quads])
        yield store
        return
    # Oxigraph leaves it undefined what a reader sees while another process writes.
    with locked(path, shared=True), readable(path):
        store = Store.read_only(str(path))
        _check(path, store, ontology)
        if _stamp(quads) in store and not migration(store):
            yield store
            return
        if is_read_only(path):
            copy = Store()
            copy.bulk_extend(chain(store.quads_for_pattern(None, None, None, DefaultGraph()), migration(store), quads))
            yield copy
            return
        del store
    with locked(path), readable(path):
        store = Store(path)
        store.extend(migration(store))
        put_ontology(store, quads)
        yield store


def put_ontology(store: Store, quads: list[Quad]) -> None:
    """A query cannot span two stores, so one on disk holds a copy of the ontology, in a graph of its own."""
    store.remove_graph(_ONTOLOGY_GRAPH)
    store.extend([*(Quad(q.subject, q.predicate, q.object, _ONTOLOGY_GRAPH) for q in quads), _stamp(quads)])
    store.flush()


def _stamp(quads: list[Quad]) -> Quad:
    """Blank nodes get new names at every reading, so these are left out."""
    lines = sorted(" ".join(word for word in str(quad).split(" ") if not word.startswith("_:")) for quad in quads)
    digest = hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]
    return Quad(_ONTOLOGY_GRAPH, NamedNode(v.OWL + "versionInfo"), Literal(digest), _ONTOLOGY_GRAPH)


def _check(path: Path, store: Store, ontology: Ontology) -> None:
    check_version(path, store, ontology)
    if any(store.quads_for_pattern(None, UNFINISHED, None)):
        raise OnsiError(f"Adding reviews to {path} was interrupted; run that `onsi index --append` again.")
