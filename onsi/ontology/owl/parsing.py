"""From a file's bytes to triples, fetching nothing and trusting nothing."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.parsers import expat

from pyoxigraph import Quad, RdfFormat, Store, parse

from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.ontology.model import DEFAULT_BASE_IRI, Origin
from onsi.ontology.owl.vocabulary import OWL

MAX_BYTES = 20_000_000
_MAX_ENTITIES = 50
_HOW_TO_SAVE = "in Protégé, choose File > Save as, then RDF/XML, Turtle or OWL/XML"
_XML = re.compile(rb"\s*<(\?xml|!|[\w:.-]+\s)")
_TURTLE = re.compile(rb"(?:\s|#[^\n]*+)*+(@prefix|@base|(?i:prefix|base)\s|<[^\s<>]*>|_:)")
_OTHER_SYNTAXES = {
    "OWL functional syntax": rb"(Prefix|Ontology)\(",
    "Manchester syntax": rb"(Prefix|Ontology):",
    "OBO format": rb"format-version:",
    "JSON": rb"[\[{]",
}


def read_origin(path: PathLike) -> Origin:
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise OnsiError(f"Cannot read {path} ({error.strerror}); give a file that `onsi build` wrote.") from error
    if len(data) > MAX_BYTES:
        raise OnsiError(f"{path} is over {MAX_BYTES // 10**6} MB, the limit for an ontology; check the file's name.")
    return Origin(Path(path).absolute(), data)


def is_turtle(origin: Origin) -> bool:
    return not _XML.match(_content(origin))


def to_store(origin: Origin) -> Store:
    store = Store()
    with _readable(origin) as (data, syntax):
        store.load(data, syntax, base_iri=DEFAULT_BASE_IRI)
    return store


def to_quads(origin: Origin) -> list[Quad]:
    """Unlike a store, this keeps each literal as it was spelled."""
    with _readable(origin) as (data, syntax):
        return list(parse(data, syntax, base_iri=DEFAULT_BASE_IRI))


def _content(origin: Origin) -> bytes:
    return origin.data.removeprefix(b"\xef\xbb\xbf")


@contextmanager
def _readable(origin: Origin) -> Iterator[tuple[bytes, RdfFormat]]:
    data, name = _content(origin), origin.path.name
    try:
        if is_turtle(origin):
            _check_turtle(data, name)
            yield data, RdfFormat.TURTLE
        elif _checked_xml_root(data, name) == OWL + "Ontology":
            from onsi.ontology.owl.owlxml import to_ntriples

            yield to_ntriples(data), RdfFormat.N_TRIPLES
        else:
            yield data, RdfFormat.RDF_XML
    except (SyntaxError, ValueError, LookupError, expat.ExpatError) as error:
        cause = ascii(str(error)[:150])[1:-1]
        raise OnsiError(f"{name} is cut short, damaged or no ontology ({cause}); restore or rebuild it.") from error


def _check_turtle(data: bytes, name: str) -> None:
    for syntax, opening in _OTHER_SYNTAXES.items():
        if re.match(rb"\s*" + opening, data):
            raise OnsiError(f"{name} is in {syntax}, which OnSI does not read; {_HOW_TO_SAVE}.")
    if not _TURTLE.match(data):
        raise OnsiError(
            f"{name} is not an ontology in a syntax that OnSI reads; give a file from `onsi build` or, {_HOW_TO_SAVE}."
        )


def _checked_xml_root(data: bytes, name: str) -> str:
    """pyoxigraph accepts XML that is cut short, and expands entities without bound, so expat goes first."""
    parser = expat.ParserCreate(namespace_separator="")
    refusal = OnsiError(f"{name} has external, nested or oversized XML entities; remove them from its DOCTYPE.")
    growth: list[int] = []
    roots: list[str] = []

    def declare(entity: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if is_parameter or value is None or "&" in value or len(growth) >= _MAX_ENTITIES:
            raise refusal
        growth.append(len(value) * data.count(f"&{entity};".encode()))
        if sum(growth) > MAX_BYTES:
            raise refusal

    def start(element: str, _: object) -> None:
        # expat passes over a declaration that is repeated or in a comment, and pyoxigraph does not.
        if data.count(b"!ENTITY", 0, parser.CurrentByteIndex) != len(growth):
            raise refusal
        roots.append(element)
        parser.StartElementHandler = None

    parser.EntityDeclHandler = declare
    parser.StartElementHandler = start
    parser.Parse(data, True)
    return roots[0]
