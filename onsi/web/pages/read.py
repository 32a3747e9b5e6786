"""The tree of features and points, beside their reviews."""

from collections.abc import Mapping

import numpy as np
from flask import Blueprint, request

from onsi.core.arrays import Flags
from onsi.core.errors import OnsiError
from onsi.ontology.model import OPINIONS, Feature, Point
from onsi.text.tokens import tokenize
from onsi.web.pages.actions import NEW, after_action
from onsi.web.pages.state import address, page
from onsi.web.work.cards import Focus, cards
from onsi.web.work.checking import estimate
from onsi.web.work.collection import Collection
from onsi.web.work.tags import MARKS, MENTIONED, POINTLESS, Tags
from onsi.web.work.workbench import Workbench

routes = Blueprint("read", __name__)
PAGE = 20
UNCOVERED = "uncovered"


@routes.route("/read", methods=["GET", "POST"])
def read() -> str:
    with after_action() as bench:
        tags, asked = bench.tags, request.args.to_dict() | _moved_on(bench)
        concept, opinion = tags.concept(asked.get("concept")), asked.get("opinion", "")
        is_uncovered = bool(asked.get(UNCOVERED)) and not isinstance(concept, Point)
        passing, refusal = _passing(tags.reviews, asked)
        marks = (tags.marks & MARKS.get(opinion, MENTIONED) != 0) & passing
        uncovered = _uncovered(tags, concept) & passing
        everything = marks.any(axis=0) if opinion in MARKS else passing
        shown = uncovered if is_uncovered else marks[tags.rows[concept.iri]] if concept else everything
        places = np.flatnonzero(shown)
        start = max(0, min(request.args.get("start", 0, int), (len(places) - 1) // PAGE * PAGE))
        opinions = ["complaint", "request"] if is_uncovered else [opinion] if opinion in MARKS else []
        focus = Focus(concept, opinions, tokenize([asked.get("search", "")]).words, is_uncovered and not concept)
        return page(
            "read.html",
            bench,
            here=address(**asked | {"concept": concept and concept.iri}),
            asked=asked,
            refusal=refusal,
            concept=concept,
            is_point=isinstance(concept, Point),
            is_uncovered=is_uncovered,
            estimate=concept and estimate(tags, concept),
            counts=dict(zip(tags.rows, map(np.count_nonzero, marks), strict=True)),
            everything=np.count_nonzero(everything),
            uncovered=np.count_nonzero(uncovered),
            featureless=np.count_nonzero(_uncovered(tags, None) & passing),
            total=len(places),
            start=start,
            size=PAGE,
            cards=cards(tags, places[start : start + PAGE], focus),
            opinions=OPINIONS,
        )


def _moved_on(bench: Workbench) -> dict[str, str]:
    """After a merge, the page shows what was merged into, and after an addition what was added."""
    action = request.form.get("action")
    if action in ("add_feature", "add_point") or request.form.get("to") == NEW:
        _, before = bench.history[-1]
        added = bench.tags.rows.keys() - {concept.iri for concept in before.concepts}
        newest = [concept.iri or "" for concept in bench.ontology.concepts if concept.iri in added][-1:]
        return {"concept": newest[0], UNCOVERED: "", "start": ""} if newest else {}
    return {"concept": request.form["to"]} if action == "merge" else {}


def _passing(reviews: Collection, asked: Mapping[str, str]) -> tuple[Flags, str]:
    """The reviews that pass the filters, and why none does if a filter makes no sense."""
    passing = reviews.readable.copy()
    if asked.get("search", "").strip():
        passing &= reviews.holding([asked["search"]])
    if asked.get("provider") and reviews.has("provider"):
        passing &= reviews.having(None, asked["provider"])
    if asked.get("value") and asked.get("column") in reviews.columns:
        passing &= reviews.having(asked["column"], asked["value"])
    if (asked.get("since") or asked.get("until")) and reviews.has("date"):
        try:
            passing &= reviews.in_period(asked.get("since", ""), asked.get("until", ""))
        except OnsiError:
            return np.zeros_like(passing), "These dates are no period; give the earlier one first."
    return passing, ""


def _uncovered(tags: Tags, concept: Feature | None) -> Flags:
    """The reviews with a complaint about this feature that makes no point, or with one about no feature at all."""
    if concept:
        return np.asarray(tags.marks_of(concept) & POINTLESS != 0)
    return np.bincount(tags.uncovered[:, 0], minlength=len(tags.reviews)) > 0
