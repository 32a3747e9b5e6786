"""OWL/XML input, by the W3C's "Mapping to RDF Graphs" and the RDF form of SWRL.

owlready2's parser is not used because it drops or alters many kinds of axiom without a word.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import count, pairwise
from typing import Any
from xml.etree.ElementTree import Element, fromstring

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, serialize

from onsi.ontology.owl import vocabulary as v

_NAMESPACES = {**v.PREFIXES, "swrl": "http://www.w3.org/2003/11/swrl#"}
_XML = "{http://www.w3.org/XML/1998/namespace}"

# A term with no prefix is in the OWL namespace. Axioms and expressions go by `_kind`.
_ENTITIES = {
    "Class": "Class",
    "Datatype": "rdfs:Datatype",
    "ObjectProperty": "ObjectProperty",
    "DataProperty": "DatatypeProperty",
    "AnnotationProperty": "AnnotationProperty",
    "NamedIndividual": "NamedIndividual",
}
_RELATIONS = {
    "SubClassOf": "rdfs:subClassOf",
    "SubPropertyOf": "rdfs:subPropertyOf",
    "SubAnnotationPropertyOf": "rdfs:subPropertyOf",
    "PropertyDomain": "rdfs:domain",
    "AnnotationPropertyDomain": "rdfs:domain",
    "PropertyRange": "rdfs:range",
    "AnnotationPropertyRange": "rdfs:range",
    "EquivalentClasses": "equivalentClass",
    "DatatypeDefinition": "equivalentClass",
    "EquivalentProperties": "equivalentProperty",
    "InverseProperties": "inverseOf",
    "SameIndividual": "sameAs",
}
# How it is said of two, and of more.
_DISTINCTIONS = {
    "DisjointClasses": ("disjointWith", "AllDisjointClasses"),
    "DisjointProperties": ("propertyDisjointWith", "AllDisjointProperties"),
    "DifferentIndividuals": ("differentFrom", "AllDifferent"),
}
_WITH_A_LIST = {"DisjointUnion": "disjointUnionOf", "HasKey": "hasKey"}
_CHARACTERISTIC = r"(Functional|InverseFunctional|Reflexive|Irreflexive|Symmetric|Asymmetric|Transitive)Property"
_CARDINALITIES = {"MinCardinality": "min", "MaxCardinality": "max", "ExactCardinality": ""}
_ATOMS = {
    "ClassAtom": ("ClassAtom", "classPredicate", "argument1"),
    "DataRangeAtom": ("DataRangeAtom", "dataRange", "argument1"),
    "ObjectPropertyAtom": ("IndividualPropertyAtom", "propertyPredicate", "argument1", "argument2"),
    "DataPropertyAtom": ("DatavaluedPropertyAtom", "propertyPredicate", "argument1", "argument2"),
    "SameIndividualAtom": ("SameIndividualAtom", "argument1", "argument2"),
    "DifferentIndividualsAtom": ("DifferentIndividualsAtom", "argument1", "argument2"),
}


def to_ntriples(data: bytes) -> bytes:
    """Raises `SyntaxError`, `ValueError` or `LookupError` for anything that is not OWL 2, so that nothing is lost."""
    try:
        return serialize(_Mapping(fromstring(data)).triples, format=RdfFormat.N_TRIPLES) or b""
    except (TypeError, RecursionError) as error:
        raise SyntaxError("an axiom is malformed") from error


class _Mapping:
    def __init__(self, root: Element) -> None:
        self.triples: list[Triple] = []
        self._base = root.get(_XML + "base") or root.get("ontologyIRI", "")
        self._prefixes = v.PREFIXES | {e.attrib["name"]: e.attrib["IRI"] for e in root if _name(e) == "Prefix"}
        self._numbers = count()
        iri = root.get("ontologyIRI")
        header = self._add(NamedNode(iri) if iri else self._blank(), "rdf:type", "Ontology").subject
        if version := root.get("versionIRI"):
            self._add(header, "versionIRI", NamedNode(version))
        self._annotate(header, root)
        for element in _parts(root):
            if _name(element) == "Import":
                self._add(header, "imports", self._iri(element.text or ""))
            elif _name(element) != "Prefix":
                self._axiom(element)

    def _axiom(self, axiom: Element) -> None:
        kind, parts, node = _kind(axiom), _parts(axiom), self._node

        def state(subject: Any, predicate: Any, value: Any) -> None:
            self._reify(self._add(subject, predicate, value), "Axiom", axiom)

        if kind == "Declaration":
            state(node(parts[0]), "rdf:type", _ENTITIES[_name(parts[0])])
        elif kind == "SubPropertyOf" and _kind(parts[0]) == "PropertyChain":
            state(node(parts[1]), "propertyChainAxiom", self._list(parts[0]))
        elif kind in _RELATIONS and len(parts) > 1:
            for one, other in pairwise(parts):
                state(node(one), _RELATIONS[kind], node(other))
        elif kind in _DISTINCTIONS and len(parts) == 2:
            state(node(parts[0]), _DISTINCTIONS[kind][0], node(parts[1]))
        elif kind in _DISTINCTIONS:
            self._annotate(self._blank(_DISTINCTIONS[kind][1], {"members": self._list(parts)}), axiom)
        elif kind in _WITH_A_LIST:
            state(node(parts[0]), _WITH_A_LIST[kind], self._list(parts[1:]))
        elif re.fullmatch(_CHARACTERISTIC, kind):
            state(node(parts[0]), "rdf:type", kind)
        elif kind == "ClassAssertion":
            state(node(parts[1]), "rdf:type", node(parts[0]))
        elif kind == "PropertyAssertion" and _kind(parts[0]) == "InverseOf":
            state(node(parts[2]), node(parts[0][0]), node(parts[1]))
        elif kind in ("PropertyAssertion", "AnnotationAssertion"):
            state(node(parts[1]), node(parts[0]), node(parts[2]))
        elif kind == "NegativePropertyAssertion":
            target = "targetValue" if _name(parts[2]) == "Literal" else "targetIndividual"
            values = zip(("assertionProperty", "sourceIndividual", target), map(node, parts), strict=True)
            self._annotate(self._blank(kind, dict(values)), axiom)
        elif kind == "DLSafeRule":
            halves = {f"swrl:{_name(half).lower()}": self._list(half, "swrl:AtomList") for half in parts}
            self._annotate(self._blank("swrl:Imp", halves), axiom)
        else:
            raise SyntaxError(f"{_name(axiom)} is no whole axiom of OWL 2")

    def _node(self, element: Element) -> Any:
        name, text = _name(element), element.text or ""
        if name in _ENTITIES:
            return self._named(element)
        if name == "IRI":
            return self._iri(text)
        if name == "AbbreviatedIRI":
            return self._expanded(text)
        if name == "AnonymousIndividual":
            return BlankNode("i" + element.attrib["nodeID"].encode().hex())
        if name == "Literal":
            if language := element.get(_XML + "lang"):
                return Literal(text, language=language)
            datatype = element.get("datatypeIRI", v.RDF + "PlainLiteral")
            return Literal(text, datatype=None if datatype == v.RDF + "PlainLiteral" else self._iri(datatype))
        if name == "Variable":
            return self._add(self._named(element), "rdf:type", "swrl:Variable").subject
        if name == "BuiltInAtom":
            values = {"swrl:builtin": self._named(element), "swrl:arguments": self._list(element)}
            return self._blank("swrl:BuiltinAtom", values)
        if name in _ATOMS:
            kind, *properties = (f"swrl:{term}" for term in _ATOMS[name])
            return self._blank(kind, dict(zip(properties, map(self._node, element), strict=True)))
        return self._expression(element)

    def _expression(self, element: Element) -> BlankNode:
        kind, parts, node = _kind(element), list(element), self._node
        is_data = _name(element).startswith("Data")
        class_, predicate = "rdfs:Datatype" if is_data else "Class", _lowered(kind)
        if kind in ("IntersectionOf", "UnionOf", "OneOf"):
            return self._blank(class_, {predicate: self._list(parts)})
        if kind == "ComplementOf":
            return self._blank(class_, {"datatypeComplementOf" if is_data else predicate: node(parts[0])})
        if kind == "InverseOf":
            return self._blank(None, {predicate: node(parts[0])})
        if kind == "DatatypeRestriction":
            return self._blank(class_, {"onDatatype": node(parts[0]), "withRestrictions": self._list(parts[1:])})
        if kind == "FacetRestriction":
            return self._blank(None, {self._iri(element.attrib["facet"]): node(parts[0])})
        if kind in ("SomeValuesFrom", "AllValuesFrom", "HasValue"):
            on = {"onProperty": node(parts[0])} if len(parts) == 2 else {"onProperties": self._list(parts[:-1])}
            return self._blank("Restriction", on | {predicate: node(parts[-1])})
        if kind == "HasSelf":
            return self._blank("Restriction", {"onProperty": node(parts[0]), predicate: Literal(True)})
        if kind in _CARDINALITIES:
            number = Literal(element.attrib["cardinality"], datatype=_term("xsd:nonNegativeInteger"))
            bound = _lowered(_CARDINALITIES[kind] + "Qualified" * (len(parts) > 1) + "Cardinality")
            on = dict(zip(("onProperty", "onDataRange" if is_data else "onClass"), map(node, parts), strict=False))
            return self._blank("Restriction", on | {bound: number})
        raise SyntaxError(f"{_name(element)} is no expression of OWL 2")

    def _annotate(self, subject: Any, element: Element) -> None:
        for annotation in element.iterfind("{*}Annotation"):
            predicate, value = map(self._node, _parts(annotation))
            self._reify(self._add(subject, predicate, value), "Annotation", annotation)

    def _reify(self, triple: Triple, kind: str, element: Element) -> None:
        """A triple's annotations hang on a node that names its three parts."""
        if element.find("{*}Annotation") is not None:
            parts = zip(("annotatedSource", "annotatedProperty", "annotatedTarget"), triple, strict=True)
            self._annotate(self._blank(kind, dict(parts)), element)

    def _list(self, elements: Sequence[Element] | Element, kind: str | None = None) -> Any:
        rest: Any = _term("rdf:nil")
        for element in reversed(elements):
            rest = self._blank(kind, {"rdf:first": self._node(element), "rdf:rest": rest})
        return rest

    def _blank(self, kind: str | None = None, values: dict[Any, Any] | None = None) -> BlankNode:
        node = BlankNode(f"b{next(self._numbers)}")
        if kind:
            self._add(node, "rdf:type", kind)
        for predicate, value in (values or {}).items():
            self._add(node, predicate, value)
        return node

    def _add(self, subject: Any, predicate: Any, value: Any) -> Triple:
        self.triples.append(Triple(subject, _term(predicate), _term(value)))
        return self.triples[-1]

    def _named(self, element: Element) -> NamedNode:
        iri = element.get("IRI")
        return self._expanded(element.attrib["abbreviatedIRI"]) if iri is None else self._iri(iri)

    def _iri(self, text: str) -> NamedNode:
        """The OWL API makes an IRI relative by cutting the base off its front, so it is put back the same way."""
        iri = text.strip()
        return NamedNode(iri if re.match(r"[A-Za-z][\w+.-]*:", iri) else self._base + iri)

    def _expanded(self, abbreviated: str) -> NamedNode:
        prefix, name = abbreviated.strip().split(":", 1) if ":" in abbreviated else ("", abbreviated.strip())
        return NamedNode(self._prefixes[prefix] + name)


def _term(term: Any) -> Any:
    if not isinstance(term, str):
        return term
    prefix, _, name = term.rpartition(":")
    return NamedNode(_NAMESPACES[prefix or "owl"] + name)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _kind(element: Element) -> str:
    """Its name without "Object" or "Data", which seldom changes the triples."""
    return re.sub(r"Object|Data(?!type)", "", _name(element))


def _parts(element: Iterable[Element]) -> list[Element]:
    return [part for part in element if _name(part) != "Annotation"]


def _lowered(name: str) -> str:
    return name[0].lower() + name[1:]
