"""Tagged reviews as Turtle. Writing the text directly is many times quicker than making an object for each triple."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from json.encoder import encode_basestring as literal
from typing import Any

from pyoxigraph import RdfFormat, serialize

from onsi.ontology.model import Ontology, term_key
from onsi.ontology.owl import vocabulary as v
from onsi.ontology.owl.statements import vocabulary
from onsi.tagging.batches import CARRIED, TaggedBatch

_AGEING = re.compile(r"(?i)\b(ago|yesterday|today)\b")


@dataclass
class Piece:
    """A review counts as indexed once its `closing` is, so that a store takes that part last."""

    body: list[str] = field(default_factory=list)
    closing: list[str] = field(default_factory=list)
    mentions: int = 0
    skipped: int = 0


class TurtleWriter:
    """`has` tells whether the index already holds an IRI."""

    def __init__(self, ontology: Ontology, file: str, has: Callable[[str], bool]) -> None:
        self.namespace = f"{ontology.base_iri}/index#"
        self.prologue = f"@prefix i: <{self.namespace}> .\n"
        self.prologue += "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in v.PREFIXES.items())
        self._classes = {feature.label: f"<{feature.iri}>" for feature in ontology.features}
        self._file, self._has = literal(file.encode(errors="replace").decode()), has
        self._copies: Counter[str] = Counter()
        self._providers: dict[str, str] = {}

    def declarations(self) -> str:
        """The index's own classes and properties. Without their labels, so that no query takes one for a feature."""
        own = {"Index", "Review", "Provider", "Mention"}
        properties = {v.OWL + "ObjectProperty", v.OWL + "DatatypeProperty"}
        quads = [
            quad
            for quad in vocabulary()
            if quad.predicate == v.TYPE
            and (str(quad.object)[1:-1] in properties or str(quad.subject)[1:-1].removeprefix(v.ONSI) in own)
        ]
        return (serialize(quads, format=RdfFormat.N_TRIPLES) or b"").decode()

    def piece(self, tagged: TaggedBatch) -> Piece:
        piece, names = Piece(), {}
        columns = ["row", "text", *(name for name in CARRIED if name in tagged.batch.column_names)]
        for place, review in enumerate(tagged.batch.select(columns).to_pylist()):
            if not review["text"].strip():
                continue
            name = self._name(review)
            if self._has(self.namespace + name):
                piece.skipped += 1
                continue
            names[place] = name
            piece.body.append(f"i:{name} {' ; '.join(self._details(review, piece))} .\n")
            piece.closing.append(f"i:{name} a onsi:Review ; onsi:file {self._file} ; onsi:row {review['row']} .\n")
        mentions = list(self._mentions(tagged, names))
        piece.body += mentions
        piece.mentions = len(mentions)
        return piece

    def _name(self, review: dict[str, Any]) -> str:
        """From the review's content and not its row, so that it is known again in a later, longer export."""
        details = review | {"row": None, "provider": term_key(review.get("provider") or "") or None}
        details["text"] = " ".join(review["text"].split())
        if _AGEING.search(review.get("written_date") or ""):
            del details["written_date"]
        name = "r" + _digest(repr([(key, str(value)) for key, value in details.items() if value is not None]))
        self._copies[name] += 1
        return name if self._copies[name] == 1 else f"{name}x{self._copies[name]}"

    def _details(self, review: dict[str, Any], piece: Piece) -> Iterator[str]:
        yield f"onsi:text {literal(review['text'])}"
        if review.get("id") is not None:
            yield f"onsi:id {literal(review['id'])}"
        if review.get("provider") is not None:
            yield f"onsi:provider i:{self._provider(review['provider'], piece)}"
        if review.get("date") is not None:
            yield f'onsi:date "{review["date"]}"^^xsd:date'
        if review.get("rating") is not None:
            yield f"onsi:rating {_decimal(review['rating'])}"

    def _provider(self, label: str, piece: Piece) -> str:
        if label not in self._providers:
            name = self._providers[label] = "p" + _digest(term_key(label))
            if not self._has(self.namespace + name):
                piece.closing.append(f"i:{name} a onsi:Provider ; rdfs:label {literal(label)} .\n")
        return self._providers[label]

    def _mentions(self, tagged: TaggedBatch, names: dict[int, str]) -> Iterator[str]:
        columns = (tagged.found[name].to_pylist() for name in ("feature", "score", "sentiment", "start", "end"))
        texts = (map(literal, tagged.found[name].to_pylist()) for name in ("quote", "terms"))
        counts: Counter[int] = Counter()
        rows = zip(tagged.owner.tolist(), *columns, *texts, strict=True)
        for place, feature, score, sentiment, start, end, quote, terms in rows:
            if name := names.get(place):
                counts[place] += 1
                yield (
                    f"i:{name}m{counts[place]} a onsi:Mention, {self._classes[feature]} ; onsi:review i:{name} ;\n"
                    f"  onsi:score {_decimal(score)} ; onsi:sentiment {_decimal(sentiment)} ;"
                    f" onsi:start {start} ; onsi:end {end} ;\n  onsi:quote {quote} ; onsi:terms {terms} .\n"
                )


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=10).hexdigest()


def _decimal(number: float) -> str:
    digits = f"{number:.6f}".rstrip("0")
    return digits + "0" if digits.endswith(".") else digits
