"""What all pages share: the desk, their addresses, and the state that an open page asks for now and then."""

from typing import Any, NamedTuple
from urllib.parse import urlencode

import numpy as np
from flask import Blueprint, current_app, render_template, request

from onsi.ontology.model import Feature, Point
from onsi.web.work.checking import agreement
from onsi.web.work.desk import Desk
from onsi.web.work.workbench import Workbench

routes = Blueprint("state", __name__)


class Branch(NamedTuple):
    concept: Feature
    depth: int

    @property
    def is_point(self) -> bool:
        return isinstance(self.concept, Point)


def desk() -> Desk:
    found: Desk = current_app.extensions["desk"]
    return found


@routes.get("/state")
def state() -> dict[str, str | bool]:
    with desk().settled() as bench:
        return {"version": version(bench), "isSaved": not bench or bench.is_saved}


def version(bench: Workbench | None) -> str:
    """Differs whenever a page would."""
    job = desk().job
    progress = (job.done, len(job.messages)) if job and job.is_running else ""
    return f"{bench.version if bench else ''}{progress}"


def address(page: str | None = None, /, **changed: object) -> str:
    """This page's address with some of its parameters changed, or another page's with only those."""
    parameters = (request.args.to_dict() if page is None else {}) | changed
    query = urlencode({name: value for name, value in parameters.items() if value})
    return (page or request.path[1:] or "./") + (f"?{query}" if query else "")


def _tree(concepts: list[Feature], parent: str | None = None, depth: int = 0) -> list[Branch]:
    """Each feature, then its points, then its sub-features."""
    below = sorted((each for each in concepts if each.parent == parent), key=lambda each: not isinstance(each, Point))
    return [branch for each in below for branch in [Branch(each, depth), *_tree(concepts, each.label, depth + 1)]]


def page(template: str, bench: Workbench | None, **view: Any) -> str:
    shared: dict[str, Any] = {"bench": bench, "address": address, "here": address(), "version": version(bench)}
    if bench:
        tags, concepts = bench.tags, bench.ontology.concepts
        by_size = sorted(concepts, key=lambda concept: -np.count_nonzero(tags.marks_of(concept)))
        shared |= {"agreement": agreement(tags), "tree": _tree(concepts), "by_size": _tree(by_size)}
    return render_template(template, desk=desk(), **shared | view)
