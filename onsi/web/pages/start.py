"""From an export to an open workbench."""

from typing import Any, cast

from flask import Blueprint, redirect, request
from werkzeug.wrappers import Response

from onsi.core.errors import OnsiError
from onsi.core.wording import quoted
from onsi.reviews.detection.columns import ROLES
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.reading import Reviews, open_reviews
from onsi.reviews.sources import inputs_of
from onsi.web.pages.state import desk, page, version

routes = Blueprint("start", __name__)
_FORMAT_OPTIONS = ("sheet", "encoding", "date_format")
_VALUES_SHOWN = 3


@routes.get("/")
def home() -> Response | str:
    own = desk()
    with own.settled() as bench:
        # The job may end at any moment. Taken while it runs, the version is sure to differ from the next.
        shown = version(bench)
        if own.job and own.job.is_running:
            return page("progress.html", bench, job=own.job, version=shown)
    return redirect("read" if own.bench and not (own.job and own.job.failure) else "start")


@routes.get("/start")
def choose() -> str:
    own = desk()
    found = {} if own.source is None else _found(own.source, own.options)
    with own.settled() as bench:
        view = {"ontologies": own.ontologies(), "failure": own.job and own.job.failure}
        return page("start.html", bench, found=found, **view)


def _found(source: Source, options: ReadOptions) -> dict[str, Any]:
    """As much as can be told of the file: its name, some values of each column, and the columns' roles."""
    found: dict[str, Any] = {"name": "", "values": {}, "roles": {}, "refusal": "", "notes": [], "is_guess": False}
    try:
        inputs = inputs_of(source, options)
        table = inputs[0].open()
        values = {name: list(dict.fromkeys(filter(str.strip, cells))) for name, cells in table.sample.items()}
        wordiest = sorted(values, key=lambda name: -sum(cell.count(" ") for cell in values[name]))
        found |= {"name": table.name, "notes": table.notes}
        found["values"] = {name: values[name][:_VALUES_SHOWN] for name in wordiest}
        try:
            columns = Reviews(inputs, options).columns
        except OnsiError:
            # A command must refuse to guess the text, but here the user sees the guess and can change it.
            columns, found["is_guess"] = Reviews(inputs, {**options, "text": wordiest[:1]}).columns, True
        found["roles"] = {name: role for role, name in columns.roles.items()} | dict.fromkeys(columns.text, "text")
    except OnsiError as error:
        found["refusal"] = str(error)
    return found


@routes.post("/upload")
def upload() -> Response:
    file = request.files["file"]
    desk().receive(file.filename or "", file.stream)
    return redirect("start", 303)


@routes.post("/start")
def begin() -> Response:
    own, form = desk(), request.form
    if own.source is None:
        raise OnsiError("There are no reviews yet; choose a file.")
    options: dict[str, Any] = {name: value for name, value in own.options.items() if name not in _FORMAT_OPTIONS}
    options |= {name: value for name in _FORMAT_OPTIONS if (value := form.get(name, "").strip())}
    if "again" in form:
        own.options = cast(ReadOptions, {name: options[name] for name in options if name not in ("text", *ROLES)})
        own.job = None
        return redirect("start", 303)
    chosen = cast(ReadOptions, options | _roles(form.getlist("column"), form.getlist("role")))
    # Dates that cannot be settled are refused now, while the page can still ask for their format.
    open_reviews(own.source, dates=bool(chosen["date"]), **chosen)
    ontologies = {str(path): path for path in own.ontologies()}
    if form.get("ontology") and form["ontology"] not in ontologies:
        raise OnsiError("That ontology is not in this folder; choose one from the list.")
    own.options = chosen
    own.start(ontologies.get(form.get("ontology", "")), form.get("features", ""), form.get("points", ""))
    return redirect("./", 303)


def _roles(columns: list[str], roles: list[str]) -> dict[str, Any]:
    """An empty option says that no column has that role."""
    given = {
        role: [name for name, own in zip(columns, roles, strict=False) if own == role] for role in ("text", *ROLES)
    }
    if not given["text"]:
        raise OnsiError("No column is marked as the review's text; choose at least one.")
    for role in ROLES:
        if len(given[role]) > 1:
            raise OnsiError(f"Both {' and '.join(map(quoted, given[role][:2]))} are marked as the {role}; keep one.")
    return {"text": given["text"]} | {role: "".join(given[role]) for role in ROLES}
