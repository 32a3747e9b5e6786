"""OWL/XML input. Only owlready2's parser is used, because its loader would fetch imports."""

import io
import re

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, serialize

_SKIPPED = re.compile(
    rb"<(DLSafeRule|HasKey|DatatypeDefinition|Negative(?:Object|Data)PropertyAssertion|AnonymousIndividual)[\s/>]"
)


def skipped_axiom(data: bytes) -> str | None:
    """The first kind of axiom in an OWL/XML file that the parser loses, and that a save would therefore lose too."""
    found = _SKIPPED.search(data)
    return found[1].decode() if found else None


def to_ntriples(data: bytes) -> bytes:
    from owlready2.base import OwlReadyOntologyParsingError
    from owlready2.owlxml_2_ntriples import parse

    triples = []

    def on_link(subject: str, predicate: str, target: str) -> None:
        triples.append(Triple(_node(subject), NamedNode(predicate), _node(target)))

    def on_value(subject: str, predicate: str, value: object, kind: str) -> None:
        triples.append(Triple(_node(subject), NamedNode(predicate), _literal(str(value), kind)))

    try:
        parse(io.BytesIO(data), on_link, on_value)
    except OwlReadyOntologyParsingError as error:
        raise SyntaxError(str(error).replace(" in file ???,", " at").rstrip(".")) from error
    return serialize(triples, format=RdfFormat.N_TRIPLES) or b""


def _node(name: str) -> NamedNode | BlankNode:
    return BlankNode("b" + name[2:]) if name.startswith("_:") else NamedNode(name)


def _literal(value: str, kind: str) -> Literal:
    if kind.startswith("@"):
        return Literal(value, language=kind[1:])
    return Literal(value, datatype=NamedNode(kind) if kind and not kind.endswith("#PlainLiteral") else None)
