"""Keep a query from reaching the network or another file, without minding a feature that is named "Service"."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from pyoxigraph import Store

from onsi.core.errors import OnsiError
from onsi.ontology.owl.vocabulary import query_prefixes

# pyoxigraph overflows its stack on a much deeper or longer expression. Strings and IRIs do not count.
MAX_OPERATORS = 500
_OPERATOR = r'"[^"\n]*"|<[^<>\s]*>|([-+*/!|&^({[])'
_ESCAPE = r"\\u([0-9A-Fa-f]{4})|\\U([0-9A-Fa-f]{8})"
_UPDATE = (
    r"(?i)(?:\s|#.*+|BASE\s*<[^>]*>|PREFIX[^<]*<[^>]*>)*+(INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY|WITH)\b"
)
_CLAUSES = {"ServiceGraphPattern": "SERVICE", "DatasetClause": "FROM"}


def checked(query: str) -> str:
    """The text to run in place of `query`, if it is safe."""
    text = _unescaped(query)
    if update := re.match(_UPDATE, text):
        raise OnsiError(f"{update[1].upper()} is an update, and a query only reads; use `onsi edit` to make changes.")
    if sum(map(bool, re.findall(_OPERATOR, text))) > MAX_OPERATORS:
        raise OnsiError(f"The query has over {MAX_OPERATORS:,} brackets and operators, the limit; simplify it.")
    # Misspelt, the two words still parse in a string, a name or a comment, but not as keywords. pyoxigraph cannot
    # parse without running, and this way it judges the text by its own grammar with nothing to fetch.
    misspelt = re.sub(r"(?i)(servic)e|(fro)m", r"\1\2q", text)
    if misspelt != text:
        try:
            # Any other fault shows again when the real query runs.
            with suppress(RuntimeError):
                Store().query(misspelt, prefixes=query_prefixes("https://onsi.example"))
        except SyntaxError as error:
            if clause := _outside_clause(text):
                message = f"{clause} is refused, as a query reads only the ontology and its --index; remove it."
                raise OnsiError(message) from None
            raise bad_sparql(error) from error
    return text


def bad_sparql(error: Exception) -> OnsiError:
    place = re.match(r"error at (\d+):(\d+)", str(error))
    where = f"at line {place[1]}, column {place[2]}" if place else f"({ascii(str(error)[:120])[1:-1]})"
    return OnsiError(f"The query is not valid SPARQL {where}; check its syntax, its prefixes and its GROUP BY.")


def _unescaped(query: str) -> str:
    """SPARQL 1.1 expands code points before it parses, so that they can spell a keyword."""
    try:
        text = re.sub(_ESCAPE, lambda escape: chr(int(escape[1] or escape[2], 16)), query)
        text.encode()
    except (ValueError, OverflowError):
        raise OnsiError("The query holds a code that is no Unicode character; correct or remove it.") from None
    if re.search(_ESCAPE, text):
        raise OnsiError("The query has an escape inside an escape; write the character itself.")
    return text


def _outside_clause(text: str) -> str | None:
    from pyparsing import ParseBaseException
    from rdflib.plugins.sparql.parser import parseQuery

    # rdflib does not end a comment at a carriage return.
    lines = text.replace("\r", "\n")
    try:
        return next((_CLAUSES[name] for name in _node_names(parseQuery(lines)) if name in _CLAUSES), None)
    except (ParseBaseException, RecursionError):
        return None


def _node_names(node: object) -> Iterator[str]:
    if isinstance(node, dict):
        yield getattr(node, "name", "")
        node = list(node.values())
    if isinstance(node, Iterable) and not isinstance(node, str):
        for child in node:
            yield from _node_names(child)
