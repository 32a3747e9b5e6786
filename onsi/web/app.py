"""The application, and the guards that every request passes."""

from collections.abc import Iterable
from hmac import compare_digest
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, abort, request, send_file
from jinja2 import StrictUndefined
from werkzeug.exceptions import Forbidden, HTTPException
from werkzeug.middleware.dispatcher import DispatcherMiddleware

import onsi.report
from onsi.core.errors import OnsiError
from onsi.web.pages import check, downloads, read, sparql, start, state
from onsi.web.work.desk import Desk
from onsi.web.work.queries import Queries

HOST = "127.0.0.1"
MOST_UPLOADED = 200_000_000
# Room for the longest query with every character escaped.
_MOST_POSTED = 2_000_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self';"
    " style-src-attr 'unsafe-inline'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def make_app(desk: Desk, token: str) -> WSGIApplication:
    """Everything lies below /TOKEN/. A cookie would also be sent to every other server on this machine."""
    app = Flask("onsi.web")
    app.config |= {"MAX_CONTENT_LENGTH": _MOST_POSTED, "MAX_FORM_MEMORY_SIZE": _MOST_POSTED}
    app.extensions |= {"desk": desk, "queries": Queries(desk.scratch)}
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals["most_uploaded"] = MOST_UPLOADED
    app.jinja_env.filters |= {"count": "{:,}".format, "worded": desk.worded}
    for page in (start, read, check, sparql, downloads, state):
        app.register_blueprint(page.routes)
    app.add_url_rule("/base.css", view_func=_base_css)
    app.before_request(_guard)
    app.after_request(_with_headers)
    app.register_error_handler(OnsiError, lambda error: _plain(desk.worded(error), 400))
    app.register_error_handler(HTTPException, _refusal)
    mounted = DispatcherMiddleware(Forbidden(), {f"/{token}": app})
    stranger = _plain("This is not the workbench's address; open the whole one that `onsi serve` printed.", 403)

    def guarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        given = environ["PATH_INFO"].lstrip("/").partition("/")[0]
        return (mounted if compare_digest(given.encode(), token.encode()) else stranger)(environ, start_response)

    return guarded


def _guard() -> None:
    """Keep out a page of another site, also one whose name has been pointed at this machine."""
    port = request.environ["SERVER_PORT"]
    hosts = [name if port == "80" else f"{name}:{port}" for name in (HOST, "localhost")]
    host = request.headers.get("Host")
    if host not in hosts or request.headers.get("Origin") not in (None, f"http://{host}"):
        abort(403, "The workbench answers only its own pages; open the address that `onsi serve` printed.")
    if request.endpoint == "start.upload":
        request.max_content_length = MOST_UPLOADED


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _base_css() -> Response:
    return send_file(Path(onsi.report.__file__).parent / "templates" / "base.css")


def _refusal(error: HTTPException) -> Response:
    if error.code == 500:
        return _plain("OnSI met a fault of its own; the terminal has the details.", 500)
    return _plain(error.description or error.name, error.code or 400)


def _plain(sentence: str, status: int) -> Response:
    return Response(sentence + "\n", status, mimetype="text/plain")
