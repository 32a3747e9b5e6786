"""SPARQL over the workbench's ontology and an index of its reviews, which is made when a query needs it."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pyoxigraph import QueryResultsFormat, RdfFormat, parse, parse_query_results, serialize
from werkzeug.datastructures import MIMEAccept

import onsi
from onsi.ontology.changes import fingerprint
from onsi.ontology.model import Origin
from onsi.ontology.sparql.guard import checked
from onsi.ontology.sparql.results import Answer
from onsi.ontology.sparql.running import MAX_CHARACTERS, answer
from onsi.web.work.isolated import in_own_process

if TYPE_CHECKING:
    from onsi.web.work.collection import Collection

T = TypeVar("T")
SECONDS = 60
MOST_ROWS_SHOWN = 500
_JSON, _CSV = "application/sparql-results+json", "text/csv"
_RESULT_TYPES = [_JSON, "application/sparql-results+xml", _CSV, "text/tab-separated-values", "application/json"]
_GRAPH_TYPES = ["text/turtle", "application/rdf+xml", "application/n-triples", "application/ld+json"]


@dataclass
class Query:
    """SPARQL `text`, or else the `shipped` query of that name."""

    text: str = ""
    shipped: str = ""
    parameters: Mapping[str, str] | None = None


class Queries:
    """Runs one query at a time, on copies in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._indexed: tuple[str, Collection] | None = None

    def run(self, query: Query, origin: Origin, reviews: "Collection | None", finish: Callable[[Answer], T]) -> T:
        with self._lock:
            ontology, text = self._folder / "ontology.owl", self._folder / "query.rq"
            ontology.write_bytes(origin.data)
            # As a file, the text cannot be taken for the name of another.
            text.write_text(query.text, encoding="utf-8", errors="replace")
            if reviews is not None and len(query.text) <= MAX_CHARACTERS:
                checked(query.text)  # Spares the wait for an index.
            index = None if reviews is None else self._index(ontology, reviews)
            call = partial(answer, ontology, query.shipped or text, query.parameters or {}, index)
            return in_own_process(partial(_finished, call, finish), "The query", SECONDS)

    def _index(self, path: Path, reviews: "Collection") -> Path:
        ontology, index = onsi.load(path), self._folder / "index"
        if self._indexed != (wanted := (fingerprint(ontology), reviews)):
            onsi.write_index(ontology, reviews.source, index, **reviews.options)
            self._indexed = wanted
        return index


def _finished(call: Callable[[], Answer], finish: Callable[[Answer], T]) -> T:
    return finish(call())


def as_table(result: Answer) -> tuple[list[str], list[tuple[Any, ...]], int]:
    """The columns, the first rows, and how many rows there are."""
    return result.columns, result.rows[:MOST_ROWS_SHOWN], len(result.terms)


def as_accepted(accepted: list[tuple[str, float]], result: Answer) -> tuple[str, bytes]:
    """The media type that the client likes best, or else the usual one, and the result in it."""
    offered = _GRAPH_TYPES if result.kind == "graph" else _RESULT_TYPES
    kind = MIMEAccept(accepted).best_match(offered, offered[0])
    if result.kind == "graph":
        triples = parse(result.text("ntriples"), RdfFormat.N_TRIPLES)
        return kind, serialize(triples, format=RdfFormat.from_media_type(kind), prefixes=result.prefixes) or b""
    if kind == _CSV or kind.endswith("json"):
        return kind, result.text("csv" if kind == _CSV else "json").encode()
    solutions = parse_query_results(result.text("json"), QueryResultsFormat.JSON)
    return kind, solutions.serialize(format=QueryResultsFormat.from_media_type(kind)) or b""
