"""Check a count, one question at a time."""

from typing import Any

import numpy as np
from flask import Blueprint, request

from onsi.analysis.estimates import Estimate
from onsi.ontology.model import Feature, Point
from onsi.web.pages.actions import after_action
from onsi.web.pages.state import address, page
from onsi.web.work.cards import Focus, cards
from onsi.web.work.checking import estimate, is_held_back, next_question
from onsi.web.work.tags import MENTIONED
from onsi.web.work.workbench import Workbench

routes = Blueprint("check", __name__)


@routes.route("/check", methods=["GET", "POST"])
def check() -> str:
    with after_action() as bench:
        tags = bench.tags
        counts = dict(zip(tags.rows, map(np.count_nonzero, tags.marks & MENTIONED), strict=True))
        if (concept := tags.concept(request.args.get("concept"))) is None:
            return page("check.html", bench, concept=None, counts=counts)
        skipped = 0 if request.method == "POST" else max(request.args.get("skipped", 0, int), 0)
        view: dict[str, Any] = {
            "here": address(skipped=skipped),
            "is_point": isinstance(concept, Point),
            "skipped": skipped,
            "cards": cards(tags, next_question(tags, concept, skipped), Focus(concept, nearly=True)),
            "estimates": _estimates(bench, concept),
            "can_learn": any(key in bench.reviews.places_of_key and not is_held_back(key) for key in concept.answers),
        }
        return page("check.html", bench, concept=concept, counts=counts, **view)


def _estimates(bench: Workbench, concept: Feature) -> list[Estimate]:
    """Those that were shown after fewer answers, and then the present one."""
    now, shown = estimate(bench.tags, concept), bench.estimates[concept.iri]
    shown[:] = [*(each for each in shown if each.answers < now.answers), now] if now else []
    return shown
