"""The SPARQL 1.1 Protocol for queries, and a page that runs them."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from flask import Blueprint, Response, abort, current_app, request

from onsi.core.errors import OnsiError
from onsi.ontology.owl.parsing import read_origin
from onsi.ontology.owl.vocabulary import query_text
from onsi.ontology.sparql.results import Answer
from onsi.ontology.sparql.running import shipped_queries
from onsi.web.pages.state import desk, page
from onsi.web.work.queries import Query, as_accepted, as_table

T = TypeVar("T")
routes = Blueprint("sparql", __name__)
_DIRECT, _FORM = "application/sparql-query", "application/x-www-form-urlencoded"


@routes.route("/sparql", methods=["GET", "POST"], defaults={"with_reviews": True})
@routes.route("/sparql/ontology", methods=["GET", "POST"], defaults={"with_reviews": False})
def endpoint(with_reviews: bool) -> Response:
    kind, body = _run(Query(_asked()), with_reviews, partial(as_accepted, list(request.accept_mimetypes)))
    return Response(body, content_type=f"{kind}; charset=utf-8", headers={"Vary": "Accept"})


def _asked() -> str:
    if "update" in request.values or request.mimetype == "application/sparql-update":
        raise OnsiError("This endpoint only reads; make changes in the workbench or with `onsi edit`.")
    if request.method == "POST" and request.mimetype not in (_DIRECT, _FORM):
        abort(415, f"A query is posted as {_DIRECT} or {_FORM}; set the Content-Type to one of those.")
    if any(request.values.getlist("default-graph-uri") + request.values.getlist("named-graph-uri")):
        raise OnsiError("A query reads only the ontology and its reviews; name no graph.")
    is_direct = request.method == "POST" and request.mimetype == _DIRECT
    texts = request.values.getlist("query") + ([request.get_data(as_text=True)] if is_direct else [])
    if len(texts) != 1:
        raise OnsiError("A request needs exactly one query; give it as the parameter query.")
    return texts[0]


def _run(query: Query, with_reviews: bool, finish: Callable[[Answer], T]) -> T:
    own = desk()
    own.flush()
    with own.settled() as bench:
        if own.ontology is None:
            raise OnsiError("There is no ontology yet; build one first.")
        origin, reviews = bench.file if bench else read_origin(own.ontology), bench.reviews if bench else None
    result: T = current_app.extensions["queries"].run(query, origin, reviews if with_reviews else None, finish)
    return result


@routes.route("/queries", methods=["GET", "POST"])
def queries() -> str:
    shipped, form = shipped_queries(), request.form
    name = request.args.get("name", "") if request.args.get("name") in shipped else ""
    text = query_text(shipped[name]) if name else form.get("query", "SELECT * { ?s ?p ?o } LIMIT 20")
    parameters = {key: form.get(key, "") for key in sorted(set(re.findall(r"\$(\w+)", text)))} if name else {}
    with_reviews = shipped[name].startswith("index/") if name else "reviews" in form
    view: dict[str, Any] = {"name": name, "text": text, "parameters": parameters, "with_reviews": with_reviews}
    query = Query(shipped=name, parameters=parameters) if name else Query(text)
    view["result"] = _run(query, with_reviews, as_table) if request.method == "POST" else None
    with desk().settled() as bench:
        return page("queries.html", bench, shipped=shipped, endpoint=request.url_root + "sparql", **view)
