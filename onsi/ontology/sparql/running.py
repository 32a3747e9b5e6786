"""SPARQL over an ontology, or over an ontology and an index together."""

import logging
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import Literal, RdfFormat, Store

from onsi.core.errors import OnsiError
from onsi.core.files import PathLike, check_output, shipped
from onsi.core.wording import listed, quoted
from onsi.ontology.model import Ontology, term_key
from onsi.ontology.normal import normalised
from onsi.ontology.owl import vocabulary as v
from onsi.ontology.owl.parsing import read_origin, to_store
from onsi.ontology.owl.reading import Reading, header_iri
from onsi.ontology.owl.statements import as_read, respelled
from onsi.ontology.sparql.guard import bad_sparql, checked
from onsi.ontology.sparql.parameters import bindings, with_calls
from onsi.ontology.sparql.results import Answer
from onsi.ontology.storage import is_untouched

if TYPE_CHECKING:
    import pandas as pd
    import rdflib

log = logging.getLogger(__name__)
Parameter = str | int | float | bool | list[str]
MAX_CHARACTERS = 100_000
_NAMES_OF = {
    "feature": "?class onsi:topTerm []",
    "point": "?class onsi:requiresOpinion []",
    "provider": "?class a onsi:Provider",
}


def query(
    ontology: Ontology | PathLike,
    sparql: PathLike,
    /,
    *,
    index: PathLike | None = None,
    output: PathLike | None = None,
    **parameters: Parameter,
) -> "pd.DataFrame | bool":
    """Run SPARQL text, a file of it, or a shipped query. `parameters` give values to its variables."""
    result = answer(ontology, sparql, parameters, index, output)
    return bool(result.rows[0][0]) if result.kind == "boolean" else result.frame()


def answer(
    ontology: Ontology | PathLike,
    sparql: PathLike,
    parameters: Mapping[str, Parameter],
    index: PathLike | None = None,
    output: PathLike | None = None,
    form: str | None = None,
) -> Answer:
    """`query` without pandas."""
    name = shipped_queries().get(sparql) if isinstance(sparql, str) else None
    if name:
        _check_shipped(name, parameters, index)
    text = v.query_text(name) if name else checked(_text(sparql))
    if parameters and not name:
        text = checked(with_calls(text, parameters))
    if output:
        paths = [sparql, index, *(ontology.paths if isinstance(ontology, Ontology) else [ontology])]
        check_output(output, [path for path in paths if path and os.path.exists(path)])  # noqa: PTH110
    with _dataset(ontology, index) as (store, base_iri):
        if name:
            parameters = {key: _spelled(store, key, str(_joined(value))) for key, value in parameters.items()}
        result = _run(store, text, parameters, v.query_prefixes(base_iri))
    if output:
        result.write(output, form)
    return result


def to_rdflib(ontology: Ontology | PathLike) -> "rdflib.Graph":
    """The graph that `query` sees."""
    import rdflib

    with _dataset(ontology, None) as (store, base_iri):
        graph = rdflib.Graph().parse(data=store.dump(format=RdfFormat.N_QUADS), format="nt")
    for prefix, namespace in v.prefixes(base_iri).items():
        graph.bind(prefix, namespace)
    return graph


def shipped_queries() -> dict[str, str]:
    """Each name that a user can type, and its path under queries/."""
    folder = shipped("queries")
    paths = [*sorted(folder.glob("*.rq")), *sorted(folder.glob("index/*.rq"))]
    return {path.stem: path.relative_to(folder).with_suffix("").as_posix() for path in paths}


def _check_shipped(name: str, parameters: Mapping[str, Parameter], index: PathLike | None) -> None:
    needed, short = sorted(set(re.findall(r"\$(\w+)", v.query_text(name)))), name.rpartition("/")[2]
    if name.startswith("index/") and index is None:
        raise OnsiError(f"The query {short} reads an index; make one with `onsi index`, and name it with --index.")
    if sorted(parameters) != needed:
        wanted = " ".join(f"--param {parameter}=..." for parameter in needed)
        raise OnsiError(f"The query {short} takes {wanted or 'no parameter'}; pass exactly that.")


def _text(sparql: PathLike) -> str:
    # Unlike Path.exists, this is not upset by text that is too long to be a path.
    if isinstance(sparql, str) and not os.path.exists(sparql):  # noqa: PTH110
        if sparql.endswith((".rq", ".sparql")) or not re.search(r"[\s{]", sparql):
            raise OnsiError(
                f"{quoted(sparql)} is no file or SPARQL; shipped queries are {', '.join(shipped_queries())}."
            )
        text = sparql
    else:
        try:
            with Path(sparql).open(encoding="utf-8-sig") as file:
                text = file.read(MAX_CHARACTERS + 1)
        except (OSError, UnicodeError) as error:
            raise OnsiError(f"Cannot read the query {sparql}; check its name, and save it as UTF-8.") from error
    if len(text) > MAX_CHARACTERS:
        raise OnsiError(f"The query is over {MAX_CHARACTERS:,} characters, which is the limit; shorten it.")
    return text


@contextmanager
def _dataset(ontology: Ontology | PathLike, index: PathLike | None) -> Iterator[tuple[Store, str]]:
    if isinstance(ontology, Ontology):
        model = normalised(ontology)
        quads = as_read(model)
    elif is_untouched((origin := read_origin(ontology)).data) and index is None:
        # A build's own file is already in the form that queries see.
        store = to_store(origin)
        yield store, header_iri(store, origin.path.name)
        return
    else:
        reading = Reading(origin)
        model, quads = reading.ontology, respelled(reading)
    if index is None:
        store = Store()
        store.extend(quads)
        yield store, model.base_iri
    else:
        from onsi.ontology.sparql.indexes import opened_with

        with opened_with(Path(index), model, quads) as store:
            yield store, model.base_iri


def _joined(value: Parameter) -> str | int | float | bool:
    return ", ".join(value) if isinstance(value, list | tuple) else value


def _names(store: Store, pattern: str) -> list[str]:
    text = f'SELECT DISTINCT ?name {{ {pattern} ; rdfs:label ?name FILTER (LANG(?name) = "") }}'
    return sorted(row[0] for row in _run(store, text, {}, v.PREFIXES).rows)


def _report_unknown(store: Store, terms: list[str]) -> None:
    known = {name.lower() for name in _names(store, "?class onsi:weight []")}
    for term in filter(None, (term.strip().lower() for term in terms)):
        if term not in known:
            hint = "".join(f"; try {quoted(close)}" for close in get_close_matches(term, known, 1, 0.75))
            log.warning("The ontology has no term %s%s.", quoted(term), hint)


def _spelled(store: Store, parameter: str, value: str) -> str:
    """A name as the data spells it, so that a slip gets a message and not an empty table."""
    if parameter not in _NAMES_OF:
        _report_unknown(store, re.split("[,;|]", value) if parameter == "terms" else [value])
        return value.strip()
    names = _names(store, _NAMES_OF[parameter])
    if found := [name for name in names if term_key(name) == term_key(value)]:
        return value if value in found else found[0]
    choice = f"choose from {listed([quoted(name) for name in names], 20)}" if names else "there are none at all"
    raise OnsiError(f"There is no {parameter} {quoted(value)}; {choice}.")


def _run(store: Store, text: str, parameters: Mapping[str, Parameter], prefixes: dict[str, str]) -> Answer:
    try:
        bound = bindings({name: Literal(_joined(value)) for name, value in parameters.items()})
        result = store.query(text, prefixes=prefixes, use_default_graph_as_union=True, **bound)
        return Answer.of(result, prefixes)
    except SyntaxError as error:
        raise bad_sparql(error) from error
    except (RuntimeError, ValueError, OSError) as error:
        if "does not contains variable" in str(error) or "does not contain variable" in str(error):
            raise OnsiError("A parameter must be a variable in the query's SELECT list; add it there.") from error
        raise OnsiError(f"The query cannot be run ({quoted(str(error), 150)}); correct it.") from error
