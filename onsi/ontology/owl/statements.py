"""From the model to triples, keeping whatever else its file said."""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from onsi.core.files import shipped
from onsi.ontology.model import Ontology, Point
from onsi.ontology.owl import vocabulary as v
from onsi.ontology.owl.annotations import is_english
from onsi.ontology.owl.parsing import to_quads
from onsi.ontology.owl.reading import Reading

# What OnSI says about each subject and property. An empty list says that there is no value.
Slots = dict[tuple[NamedNode, NamedNode], list[Any]]

_ROOTS = (v.FEATURE, v.OPINION)
_ANNOTATIONS = (v.TOP_TERM, v.WEIGHT, v.LDA_SCORE, v.CORRELATION, v.POLARITY, v.REQUIRES, v.ANSWERS)
_HEADER = (v.FORMAT_VERSION, v.THRESHOLD, v.BEST_ONLY, v.SETTINGS, v.BASELINE)
_SOURCE, _PROPERTY, _TARGET = (NamedNode(f"{v.OWL}annotated{part}") for part in ("Source", "Property", "Target"))


def decimal(number: float) -> Literal:
    """Never with an exponent, which xsd:decimal lacks."""
    text = repr(number)
    return Literal(f"{number:.12f}".rstrip("0") + "0" if "e" in text else text, datatype=v.DECIMAL)


@cache
def vocabulary() -> list[Quad]:
    return list(parse(path=shipped("ontologies") / "onsi.owl", format=RdfFormat.RDF_XML))


def as_saved(ontology: Ontology) -> list[Quad]:
    """A normalised model's triples. What has not changed since it was read stays as its author wrote it."""
    return _statements(ontology, Reading(ontology.origin) if ontology.origin else None, respell=False)


def respelled(reading: Reading) -> list[Quad]:
    """The triples that queries see: each term directly under its feature, with one plain label and one weight."""
    return _statements(reading.ontology, reading, respell=True)


def as_read(ontology: Ontology) -> list[Quad]:
    """`respelled`, for a normalised model that may have changed since it was read."""
    return _statements(ontology, Reading(ontology.origin) if ontology.origin else None, respell=True)


def _statements(ontology: Ontology, reading: Reading | None, *, respell: bool) -> list[Quad]:
    new = _slots(ontology, reading.header if reading else ontology.base_iri)
    kept = _kept(reading, new, new if reading.ontology is ontology else None, respell) if reading else []
    filled = {(quad.subject, quad.predicate) for quad in kept if _is_ours(quad, new)}
    ours = [Quad(*slot, value) for slot, values in new.items() if slot not in filled for value in values]
    described = {(quad.subject, quad.predicate) for quad in kept}
    used = {*_ROOTS, *_ANNOTATIONS, *_HEADER}
    declared = [q for q in vocabulary() if q.subject in used and (q.subject, q.predicate) not in described]
    return [*declared, *ours, *kept]


def _slots(ontology: Ontology, header_iri: str) -> Slots:
    header = NamedNode(header_iri)
    slots: Slots = {
        (header, v.TYPE): [v.ONTOLOGY],
        (header, v.FORMAT_VERSION): [Literal(v.FORMAT)],
        (header, v.THRESHOLD): [decimal(ontology.threshold)],
        (header, v.BEST_ONLY): [Literal(bool(ontology.best_only))],
        (header, v.SETTINGS): [Literal(json.dumps(ontology.settings, sort_keys=True))],
        # On the ontology itself, this long value would fill Protégé's first screen.
        (v.BASELINE, v.BASELINE): [Literal(json.dumps(vars(ontology.baseline), sort_keys=True))],
    }

    def describe(iri: str | None, parent: NamedNode, label: str, values: dict[NamedNode, str | float | None]) -> None:
        node = NamedNode(iri or "")
        slots[node, v.TYPE] = [v.CLASS]
        slots.setdefault((node, v.SUBCLASS_OF), []).append(parent)
        slots[node, v.LABEL] = [Literal(label)]
        for annotation in _ANNOTATIONS:
            found, value = slots.setdefault((node, annotation), []), values.get(annotation)
            if value is not None and not found:
                found.append(Literal(value) if isinstance(value, str) else decimal(value))

    nodes = {concept.label: NamedNode(concept.iri or "") for concept in ontology.concepts}
    for concept in ontology.concepts:
        parent = nodes[concept.parent] if concept.parent else v.FEATURE
        mark = {v.REQUIRES: concept.opinion} if isinstance(concept, Point) else {v.TOP_TERM: concept.top_term or ""}
        answers = json.dumps(concept.answers, sort_keys=True, separators=(",", ":")) if concept.answers else None
        describe(concept.iri, parent, concept.label, {**mark, v.ANSWERS: answers})
        for term in concept.terms:
            scores = {v.LDA_SCORE: term.lda_score, v.CORRELATION: term.correlation}
            describe(term.iri, nodes[concept.label], term.label, {v.WEIGHT: term.weight, **scores})
    for opinion in ontology.opinions:
        describe(opinion.iri, v.OPINION, opinion.label, {v.POLARITY: opinion.polarity})
    return slots


def _is_ours(quad: Quad, slots: Slots) -> bool:
    """False for another type, a translated label, or a parent that is neither feature nor term."""
    predicate, value = quad.predicate, quad.object
    values = slots.get((quad.subject, predicate))  # type: ignore[arg-type]
    if values is None or predicate == v.TYPE:
        return value in (values or ())
    if predicate == v.SUBCLASS_OF:
        return value in _ROOTS or (value, v.SUBCLASS_OF) in slots
    return isinstance(value, Literal) and (predicate != v.LABEL or is_english(value))


def _kept(reading: Reading, new: Slots, old: Slots | None, respell: bool) -> list[Quad]:
    """The file's triples, less those that the model replaces and those about classes that it has lost."""
    assert reading.ontology.origin
    old = old or _slots(reading.ontology, reading.header)
    deleted = {node for node, _ in old.keys() - new.keys()} | {NamedNode(iri) for iri in reading.repeats}

    def is_replaced(quad: Quad) -> bool:
        slot: Any = quad.subject, quad.predicate
        if respell or old.get(slot) != new[slot]:
            return True
        # A term that is nested under another stays behind when that one moves.
        above: Any = quad.object
        is_nested = quad.predicate == v.SUBCLASS_OF and above not in (*new[slot], *_ROOTS)
        return is_nested and old.get((above, v.SUBCLASS_OF)) != new[above, v.SUBCLASS_OF]

    kept, replaced = [], set()
    for quad in to_quads(reading.ontology.origin):
        if _is_ours(quad, new) and is_replaced(quad):
            replaced.add((quad.subject, quad.predicate, quad.object))
        else:
            kept.append(quad)
    kept, stale = _retargeted(kept, replaced, new)
    return _without(kept, deleted | stale)


def _retargeted(quads: list[Quad], replaced: set[Any], new: Slots) -> tuple[list[Quad], set[Any]]:
    """A note on a statement moves to its new value. Left as it is, it would make the OWL API restore the old one."""
    notes: dict[Any, dict[NamedNode, Any]] = defaultdict(dict)
    for quad in quads:
        if quad.predicate in (_SOURCE, _PROPERTY, _TARGET):
            notes[quad.subject][quad.predicate] = quad.object
    targets = {
        node: new[parts[_SOURCE], parts[_PROPERTY]]
        for node, parts in notes.items()
        if (parts.get(_SOURCE), parts.get(_PROPERTY), parts.get(_TARGET)) in replaced
    }
    others = [quad for quad in quads if quad.predicate != _TARGET or quad.subject not in targets]
    moved = [Quad(node, _TARGET, values[0]) for node, values in targets.items() if values]
    return others + moved, {node for node, values in targets.items() if not values}


def _without(quads: list[Quad], nodes: Iterable[Any]) -> list[Quad]:
    """Drop every axiom that mentions one of the nodes. An axiom may spread over several blank nodes."""
    blanks = defaultdict(list)
    for quad in quads:
        for one, other in (quad.subject, quad.object), (quad.object, quad.subject):
            if isinstance(other, BlankNode):
                blanks[one].append(other)
    gone, waiting = set(), list(nodes)
    while waiting:
        if (node := waiting.pop()) not in gone:
            gone.add(node)
            waiting += blanks.get(node, ())
    return [quad for quad in quads if quad.subject not in gone and quad.object not in gone]
