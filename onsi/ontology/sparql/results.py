"""A query's result, and the forms that it can be written in."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyoxigraph import (
    Literal,
    NamedNode,
    Quad,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    QueryTriples,
    RdfFormat,
    Store,
    parse_query_results,
    serialize,
)
from pyoxigraph import Triple as RdfTriple

from onsi.core.errors import OnsiError
from onsi.core.files import PathLike, atomic_write
from onsi.ontology.owl.vocabulary import XSD
from onsi.output.formulas import FORMULA, NEGATIVE_NUMBER

if TYPE_CHECKING:
    import pandas as pd

_TEXT_FORMATS = {".json": "json", ".srj": "json", ".srx": "xml", ".ttl": "turtle", ".nt": "ntriples"}
_RESULT_FORMATS = {"json": QueryResultsFormat.JSON, "xml": QueryResultsFormat.XML}
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".parquet")
_NUMBERS = {XSD + "integer": int, XSD + "decimal": float, XSD + "double": float, XSD + "float": float}


@dataclass
class Answer:
    """`kind` is "rows" for SELECT, "boolean" for ASK, and "graph" for CONSTRUCT and DESCRIBE."""

    kind: str
    columns: list[str]
    terms: list[tuple[Any, ...]]
    prefixes: dict[str, str]
    # The library's results can be read only once, so they are kept in its JSON format. A graph has none.
    _results: bytes | None = None

    @classmethod
    def of(cls, result: QuerySolutions | QueryBoolean | QueryTriples, prefixes: dict[str, str]) -> "Answer":
        if isinstance(result, QueryTriples):
            triples = sorted(set(result), key=str)
            return cls("graph", ["subject", "predicate", "object"], list(map(tuple, triples)), prefixes)
        data = result.serialize(format=QueryResultsFormat.JSON) or b""
        result = parse_query_results(data, QueryResultsFormat.JSON)
        if isinstance(result, QueryBoolean):
            return cls("boolean", ["boolean"], [(Literal(bool(result)),)], prefixes, data)
        return cls("rows", [variable.value for variable in result.variables], list(map(tuple, result)), prefixes, data)

    @property
    def rows(self) -> list[tuple[Any, ...]]:
        return [tuple(map(_plain, row)) for row in self.terms]

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows, columns=self.columns)

    def text(self, form: str) -> str:
        """As "csv", SPARQL's "json" or "xml", "turtle" or "ntriples"."""
        if form == "csv":
            buffer = io.StringIO()
            csv.writer(buffer).writerows([self.columns, *(map(_cell, row) for row in self.rows)])
            return buffer.getvalue()
        if form in _RESULT_FORMATS:
            return (self._solutions().serialize(format=_RESULT_FORMATS[form]) or b"").decode().removesuffix("\n") + "\n"
        if self.kind != "graph":
            raise OnsiError("Only CONSTRUCT and DESCRIBE give RDF; ask for a table, CSV or JSON instead.")
        syntax = RdfFormat.TURTLE if form == "turtle" else RdfFormat.N_TRIPLES
        triples = [RdfTriple(*row) for row in self.terms]
        return (serialize(triples, format=syntax, prefixes=self.prefixes) or b"").decode()

    def write(self, path: PathLike, form: str | None = None) -> None:
        """The suffix picks the format. `form` serves where it is none that OnSI knows."""
        suffix = Path(path).suffix.lower()
        named = _TEXT_FORMATS.get(suffix) or (suffix[1:] if suffix in _TABLE_SUFFIXES else None)
        if form and named not in (None, form):
            raise OnsiError(
                f"--format {form} does not fit a {suffix} file; leave it out, as the suffix picks the format."
            )
        if form := form or _TEXT_FORMATS.get(suffix):
            with atomic_write(path) as scratch:
                scratch.write_bytes(self.text(form).encode())
        else:
            from onsi.output.writing import write_table

            # A variable may hold a number in one row and text in the next, and a file's column may not.
            frame = self.frame()
            write_table(frame.astype(dict.fromkeys(frame.columns[frame.dtypes == "object"], "str")), path)

    def _solutions(self) -> Any:
        if self._results:
            return parse_query_results(self._results, QueryResultsFormat.JSON)
        graph = Store()
        graph.extend(Quad(*triple) for triple in self.terms)
        return graph.query("SELECT ?subject ?predicate ?object { ?subject ?predicate ?object } ORDER BY ?subject")


def _plain(term: Any) -> Any:
    if not isinstance(term, Literal):
        return term.value if isinstance(term, NamedNode) else term and str(term)
    datatype = term.datatype.value
    if datatype == XSD + "boolean":
        return term.value == "true"
    try:
        return _NUMBERS.get(datatype, str)(term.value)
    except ValueError:
        return term.value


def _cell(value: object) -> object:
    """Escaped as `write_table` does it, whose libraries take longer to load than a query to run."""
    if isinstance(value, str):
        return "'" + value if re.match(rf"(?!{NEGATIVE_NUMBER}\Z){FORMULA}", value) else value
    return str(value).lower() if isinstance(value, bool) else value
