"""Tagged reviews as Turtle or N-Triples. Joining columns of text is many times quicker than making triples."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias
from urllib.parse import quote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyoxigraph import RdfFormat

from onsi.core.arrays import Ints, arrow, numbers, string, strings, whole
from onsi.ontology.model import LOOKUP, Ontology, term_key
from onsi.ontology.owl import vocabulary as v
from onsi.reviews.reading import KEPT
from onsi.tagging.batches import TaggedBatch

# One term, or one for each subject. Where that is null, nothing is said.
Terms: TypeAlias = str | pa.Array
# What a review is known by, besides its text. The names of the reviews in every existing index depend on this order.
_DETAILS = ("id", "provider", "date", "written_date", "rating", "question")
_AGEING = re.compile(r"(?i)\b(ago|yesterday|today)\b")
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}


@dataclass
class Piece:
    """A review counts as indexed once its `closing` is, so that a store takes that part last."""

    body: bytes
    closing: bytes
    reviews: int
    mentions: int
    known: int


class TripleWriter:
    """`has` tells whether the index already holds an IRI."""

    def __init__(self, ontology: Ontology, file: str, syntax: RdfFormat, has: Callable[[str], bool]) -> None:
        self._namespace = f"{ontology.base_iri}/index#"
        self._prefixes = {"i": self._namespace, "column": v.COLUMN, **v.PREFIXES}
        self._is_turtle = syntax == RdfFormat.TURTLE
        self.prologue = "".join(
            f"@prefix {p}: <{iri}> .\n" for p, iri in self._prefixes.items() if self._is_turtle
        ).encode()
        self._classes = {concept.label: f"<{concept.iri}>" for concept in ontology.concepts}
        self._file, self._has = _quoted(strings([file]))[0].as_py(), has
        self._copies: Counter[str] = Counter()
        self._described: set[str] = set()

    def piece(self, tagged: TaggedBatch) -> Piece:
        names = list(map(self._name, _identities(tagged.batch)))
        is_new = np.array([bool(name) and not self._has(self._namespace + name) for name in names], bool)
        is_kept = is_new[tagged.owner]
        reviews, every_name = tagged.batch.filter(arrow(is_new)), strings(names)
        subjects = self._own(every_name.filter(arrow(is_new)))
        body = self._reviews(subjects, reviews, tagged.kept)
        body += self._mentions(tagged.found.filter(arrow(is_kept)), tagged.owner[is_kept], every_name)
        place = [("onsi:file", self._file), ("onsi:row", self._typed(reviews["row"], "integer"))]
        closing = self._said(subjects, [("rdf:type", self._iri("onsi:Review")), *place])
        if "provider" in reviews.column_names:
            labels = reviews["provider"].drop_null().unique().to_pylist()
            closing += self._labelled("onsi:Provider", [("i:" + _provider(label), label) for label in labels])
        if len(reviews):
            closing += self._labelled("owl:DatatypeProperty", [(_column(header), header) for header in tagged.kept])
        return Piece(body, closing, len(reviews), int(is_kept.sum()), sum(map(bool, names)) - len(reviews))

    def _name(self, identity: str) -> str:
        if not identity:
            return ""
        name = "r" + _digest(identity)
        self._copies[name] += 1
        return name if self._copies[name] == 1 else f"{name}x{self._copies[name]}"

    def _reviews(self, subjects: pa.Array, reviews: pa.Table, kept: list[str]) -> bytes:
        spellings: dict[str, Callable[[pa.ChunkedArray], pa.Array]] = {
            "text": _quoted,
            "id": _quoted,
            "provider": lambda labels: self._own(_each(labels, _provider)),
            "date": lambda dates: self._typed(dates, "date"),
            "rating": self._decimals,
        }
        facts = [
            (f"onsi:{name}", spell(reviews[name])) for name, spell in spellings.items() if name in reviews.column_names
        ]
        for header in kept:
            cells = whole(reviews[KEPT + header]).cast(pa.large_string())
            blank = pa.nulls(len(cells), cells.type)
            facts.append((_column(header), _quoted(pc.if_else(pc.equal(cells, string("")), blank, cells))))
        return self._said(subjects, facts)

    def _mentions(self, found: pa.Table, owner: Ints, names: pa.Array) -> bytes:
        review = names.take(arrow(owner))
        place = np.arange(len(owner)) - np.searchsorted(owner, owner) + 1
        subjects = self._own(_joined(review, "m", arrow(place).cast(pa.large_string())))
        facts: list[tuple[str, Terms]] = [
            ("rdf:type", self._iri("onsi:Mention")),
            ("rdf:type", _each(found["feature"], self._classes.__getitem__)),
            ("onsi:review", self._own(review)),
            *((f"onsi:{name}", self._decimals(found[name])) for name in ("score", "sentiment")),
            *((f"onsi:{name}", self._typed(found[name], "integer")) for name in ("start", "end")),
            *((f"onsi:{name}", _quoted(found[name])) for name in ("quote", "terms", "opinion")),
            ("onsi:source", _quoted(found["source"]) if "source" in found.column_names else f'"{LOOKUP}"'),
        ]
        has_points = whole(pc.not_equal(found["point"], string("")))
        lists = pc.split_pattern(whole(found["point"]).filter(has_points), "|")
        makers, points = subjects.filter(has_points).take(pc.list_parent_indices(lists)), lists.flatten()
        made = [("onsi:point", _quoted(points)), ("rdf:type", _each(points, self._classes.get))]
        return self._said(subjects, facts) + self._said(makers, made)

    def _labelled(self, kind: str, things: list[tuple[str, str]]) -> bytes:
        """Those that the index does not describe yet, each with its first label."""
        new = {}
        for name, label in things:
            if name not in self._described and not self._has(self._expanded(name)):
                new[self._iri(name)] = label
            self._described.add(name)
        facts = [("rdf:type", self._iri(kind)), ("rdfs:label", _quoted(strings(list(new.values()))))]
        return self._said(strings(list(new)), facts)

    def _said(self, subjects: pa.Array, facts: Sequence[tuple[str, Terms]]) -> bytes:
        """The first fact is known of every subject."""
        again: list[Terms] = [" ;\n "] if self._is_turtle else [" .\n", subjects]
        parts: list[Terms] = []
        for predicate, terms in facts:
            fact = [*(again if parts else [subjects]), f" {self._iri(predicate)} ", terms]
            parts += fact if isinstance(terms, str) or not terms.null_count else [_joined(*fact).fill_null(string(""))]
        lines = _joined(*parts, " .\n")
        return bytes(lines.buffers()[2][: numbers(pc.binary_length(lines)).sum()]) if len(lines) else b""

    def _expanded(self, name: str) -> str:
        prefix, _, local = name.partition(":")
        return self._prefixes[prefix] + local

    def _iri(self, name: str) -> str:
        # A header may end in a dot, which a prefixed name may not.
        return name if self._is_turtle and not name.startswith("column:") else f"<{self._expanded(name)}>"

    def _own(self, names: pa.Array) -> pa.Array:
        return _joined("i:", names) if self._is_turtle else _joined(f"<{self._namespace}", names, ">")

    def _typed(self, values: pa.Array | pa.ChunkedArray, datatype: str) -> pa.Array:
        text = whole(values).cast(pa.large_string())
        return (
            text if self._is_turtle and datatype != "date" else _joined('"', text, f'"^^{self._iri("xsd:" + datatype)}')
        )

    def _decimals(self, values: pa.ChunkedArray) -> pa.Array:
        return self._typed(_each(values, _decimal), "decimal")


def _identities(batch: pa.Table) -> list[str]:
    """Each review's content, and not its row, so that it is known again in a later, longer export. Empty if no text."""
    columns = {"text": [" ".join(text.split()) for text in batch["text"].to_pylist()]}
    spellings = {"provider": lambda label: term_key(label) or None, "written_date": _unless_ageing}
    for name in _DETAILS:
        if name in batch.column_names:
            columns[name] = _each(batch[name], spellings.get(name, str)).to_pylist()
    rows = zip(*columns.values(), strict=True)
    return [row[0] and repr([pair for pair in zip(columns, row, strict=True) if pair[1] is not None]) for row in rows]


def _unless_ageing(date: str) -> str | None:
    return None if _AGEING.search(date) else date


def _each(values: pa.Array | pa.ChunkedArray, spell: Callable[[Any], str | None]) -> pa.Array:
    """Computed once for each distinct value. Null stays null."""
    encoded = whole(values).dictionary_encode()
    texts = list(map(spell, encoded.dictionary.to_pylist()))
    places = arrow(np.arange(len(texts)), np.array([text is not None for text in texts], bool))
    return strings([text or "" for text in texts]).take(places).take(encoded.indices)


def _joined(*parts: Terms) -> pa.Array:
    return pc.binary_join_element_wise(*(string(part) if isinstance(part, str) else part for part in parts), string(""))


def _quoted(texts: pa.Array | pa.ChunkedArray) -> pa.Array:
    escaped = whole(texts).cast(pa.large_string())
    for character, escape in _ESCAPES.items():
        escaped = pc.replace_substring(escaped, character, escape)
    return _joined('"', escaped, '"')


def _provider(label: str) -> str:
    return "p" + _digest(term_key(label))


def _column(header: str) -> str:
    return "column:" + quote(header, safe="", errors="replace")


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=10).hexdigest()


def _decimal(number: float) -> str:
    digits = f"{number:.6f}".rstrip("0")
    return digits + "0" if digits.endswith(".") else digits
