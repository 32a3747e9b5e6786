"""RDF/XML that is compact, readable, and the same for the same triples. No library's writer is all three."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from onsi.core.errors import OnsiError
from onsi.ontology.model import NOT_IN_XML
from onsi.ontology.owl import vocabulary as v

_DOCTYPE = f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE rdf:RDF [<!ENTITY decimal "{v.DECIMAL.value}">]>'
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;", "\n": "&#10;"})
_ELEMENT_TYPES = (v.ONTOLOGY, v.CLASS, NamedNode(v.OWL + "AnnotationProperty"))
_FIRST = {predicate: place for place, predicate in enumerate((v.TYPE, v.LABEL, v.SUBCLASS_OF, v.WEIGHT))}


def to_rdfxml(quads: Iterable[Quad], base_iri: str) -> bytes:
    described: dict[Any, dict[tuple[NamedNode, Any], None]] = defaultdict(dict)
    for quad in quads:
        described[quad.subject][quad.predicate, quad.object] = None
    writer = _Writer(base_iri)
    # The ontology's header comes first, and blank nodes stay in the order in which they were read.
    order = sorted(described, key=lambda node: ((v.TYPE, v.ONTOLOGY) not in described[node], _sort_key(node)))
    body = [writer.element(subject, list(described[subject])) for subject in order]
    namespaces = "".join(f'\n xmlns:{prefix}="{_escaped(iri)}"' for iri, prefix in writer.prefixes.items())
    root = f'<rdf:RDF xml:base="{_escaped(writer.base)}"{namespaces}>'
    return "\n".join([_DOCTYPE, root, *body, "</rdf:RDF>\n"]).encode()


def _sort_key(node: Any) -> tuple[bool, str]:
    return (True, "") if isinstance(node, BlankNode) else (False, str(node)[:-1])


def _escaped(text: str) -> str:
    return (text if text.isprintable() else re.sub(NOT_IN_XML, "\ufffd", text)).translate(_ESCAPES)


class _Writer:
    def __init__(self, base_iri: str) -> None:
        self.base = base_iri.partition("#")[0]
        self.prefixes = {iri: prefix for prefix, iri in v.PREFIXES.items()}
        self.names: dict[NamedNode, str] = {}
        self.blanks: dict[BlankNode, int] = {}

    def element(self, subject: Any, pairs: list[tuple[NamedNode, Any]]) -> str:
        kind = next((kind for kind in _ELEMENT_TYPES if (v.TYPE, kind) in pairs), None)
        tag = self._name(kind) if kind else "rdf:Description"
        pairs.sort(key=lambda pair: (_FIRST.get(pair[0], len(_FIRST)), pair[0].value, _sort_key(pair[1])))
        lines = [self._property(*pair) for pair in pairs if pair != (v.TYPE, kind)]
        return "\n".join([f"<{tag} {self._reference('about', subject)}>", *lines, f"</{tag}>"])

    def _property(self, predicate: NamedNode, value: Any) -> str:
        tag = self._name(predicate)
        if not isinstance(value, Literal):
            return f" <{tag} {self._reference('resource', value)}/>"
        if value.language:
            attribute = f' xml:lang="{value.language}"'
        elif (datatype := value.datatype.value) == v.XSD + "string":
            attribute = ""
        else:
            attribute = f' rdf:datatype="{"&decimal;" if datatype == v.DECIMAL.value else _escaped(datatype)}"'
        return f" <{tag}{attribute}>{_escaped(value.value)}</{tag}>"

    def _reference(self, attribute: str, node: Any) -> str:
        if isinstance(node, BlankNode):
            return f'rdf:nodeID="b{self.blanks.setdefault(node, len(self.blanks))}"'
        if not isinstance(node, NamedNode):
            raise _needs_turtle("A quoted triple")
        is_local = self.base.startswith("http") and node.value.startswith(self.base + "#")
        return f'rdf:{attribute}="{_escaped(node.value[len(self.base) if is_local else 0 :])}"'

    def _name(self, node: NamedNode) -> str:
        if node not in self.names:
            local = re.search(r"[^\W\d][\w.-]*$", node.value)
            if not local:
                raise _needs_turtle(f"The property {node}")
            prefix = self.prefixes.setdefault(node.value[: local.start()], f"ns{len(self.prefixes)}")
            self.names[node] = f"{prefix}:{local[0]}"
        return self.names[node]


def _needs_turtle(what: str) -> OnsiError:
    return OnsiError(f"{what} cannot be written as RDF/XML; save the ontology as Turtle, in a .ttl file.")
