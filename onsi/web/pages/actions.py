"""The changes that a page can post. Each is a call of the API."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from flask import abort, redirect, request

import onsi
from onsi.core.errors import OnsiError
from onsi.core.wording import quoted
from onsi.learning import answers
from onsi.learning.refitting import refit
from onsi.ontology.model import OPINIONS, Feature, Ontology, Point
from onsi.web.pages.state import desk, version
from onsi.web.work.checking import texts_to_learn_from
from onsi.web.work.workbench import Workbench

Form = Mapping[str, str]
Action = Callable[[Ontology, Workbench, Form], str]
# Chosen in place of a concept's IRI.
NEW = "new"
_ACTIONS: dict[str, Action] = {}


@contextmanager
def after_action() -> Iterator[Workbench]:
    """The workbench, once the posted change, if any, has been made."""
    with desk().settled() as bench:
        if bench is None:
            abort(redirect("./"))
        if request.method == "POST":
            if request.form["version"] != version(bench):
                abort(409, "The ontology was changed elsewhere meanwhile, so this was not done; look, and try again.")
            _act(bench, request.form)
        yield bench


def _act(bench: Workbench, form: Form) -> None:
    about = form.get("to") or form.get("concept") or request.args.get("concept")
    if form["action"] == "undo":
        bench.undo(about)
    else:
        chosen = _ACTIONS.get(form["action"]) or abort(400, "There is no such action; reload the page.")
        bench.change(lambda ontology: chosen(ontology, bench, form), about)


def action(function: Action) -> Action:
    _ACTIONS[function.__name__] = function
    return function


def _concept(bench: Workbench, iri: str) -> Feature:
    if found := bench.tags.concept(iri):
        return found
    raise OnsiError("No feature or point was chosen; choose one.")


def _typed(form: Form, name: str) -> str:
    if text := " ".join(form[name].split()):
        return text
    raise OnsiError(f"The {name} is empty; type one.")


@action
def add_term(ontology: Ontology, bench: Workbench, form: Form) -> str:
    term = _typed(form, "term")
    if form["to"] == NEW:
        return add_feature(ontology, bench, {"name": term[0].upper() + term[1:]})
    label = _concept(bench, form["to"]).label
    with onsi.edit(ontology) as editor:
        editor.add_term(label, term)
    return f"Added {quoted(term)} to {quoted(label)}"


@action
def drop_term(ontology: Ontology, bench: Workbench, form: Form) -> str:
    term, label = _typed(form, "term"), _concept(bench, form["concept"]).label
    with onsi.edit(ontology) as editor:
        editor.drop_term(term, feature=label)
    return f"Dropped {quoted(term)} from {quoted(label)}"


@action
def move_term(ontology: Ontology, bench: Workbench, form: Form) -> str:
    term, source, target = _typed(form, "term"), _concept(bench, form["concept"]), _concept(bench, form["to"])
    with onsi.edit(ontology) as editor:
        editor.move_term(term, to=target.label, feature=source.label)
    return f"Moved {quoted(term)} to {quoted(target.label)}"


@action
def add_feature(ontology: Ontology, bench: Workbench, form: Form) -> str:
    name, parent = _typed(form, "name"), bench.tags.concept(form.get("parent"))
    with onsi.edit(ontology) as editor:
        editor.add_feature(name, *filter(str.strip, [form.get("terms", "")]), parent=parent.label if parent else None)
    return f"Added the feature {quoted(name)}"


@action
def rename(ontology: Ontology, bench: Workbench, form: Form) -> str:
    label, name = _concept(bench, form["concept"]).label, _typed(form, "name")
    with onsi.edit(ontology) as editor:
        editor.rename(label, name)
    return f"Renamed {quoted(label)} to {quoted(name)}"


@action
def merge(ontology: Ontology, bench: Workbench, form: Form) -> str:
    source, target = _concept(bench, form["concept"]).label, _concept(bench, form["to"]).label
    with onsi.edit(ontology) as editor:
        editor.merge(source, into=target)
    return f"Merged {quoted(source)} into {quoted(target)}"


@action
def move(ontology: Ontology, bench: Workbench, form: Form) -> str:
    label, parent = _concept(bench, form["concept"]).label, bench.tags.concept(form["parent"])
    with onsi.edit(ontology) as editor:
        editor.move_feature(label, parent=parent.label if parent else None)
    return f"Moved {quoted(label)} " + (f"under {quoted(parent.label)}" if parent else "to the top")


@action
def delete(ontology: Ontology, bench: Workbench, form: Form) -> str:
    label = _concept(bench, form["concept"]).label
    with onsi.edit(ontology) as editor:
        editor.drop_feature(label)
    return f"Deleted {quoted(label)}"


@action
def add_point(ontology: Ontology, bench: Workbench, form: Form) -> str:
    statement = _typed(form, "statement")
    learned = onsi.update(ontology, bench.reviews.source, points=[statement], **bench.reviews.options).ontology
    vars(ontology).update(vars(learned))
    return f"Learned the point {quoted(statement)}"


@action
def confirm(ontology: Ontology, bench: Workbench, form: Form) -> str:
    return _record(ontology, bench, form, yes=True)


@action
def deny(ontology: Ontology, bench: Workbench, form: Form) -> str:
    return _record(ontology, bench, form, yes=False)


def _record(ontology: Ontology, bench: Workbench, form: Form, *, yes: bool) -> str:
    concept, place, clause = _concept(bench, form["concept"]), _number(form, "place"), _number(form, "clause")
    if place is None or place >= len(bench.reviews) or not bench.reviews.readable[place]:
        raise OnsiError("There is no such review; reload the page.")
    opinion = form["opinion"] if form.get("opinion") in OPINIONS and not isinstance(concept, Point) else ""
    reply = answers.Reply(bench.reviews.text(place), concept.label, yes, "drawn" in form, opinion, clause=clause)
    # Only these answers change, so the copy of everything that `onsi.edit` makes is spared.
    ontology.concepts = [replace(each, answers=dict(each.answers)) for each in ontology.concepts]
    answers.record(ontology, [reply])
    verbs = ("does not say", "says") if isinstance(concept, Point) else ("is not about", "is about")
    said = f"Row {bench.reviews.table['row'][place].as_py():,} {verbs[yes]} {quoted(concept.label)}"
    return f"{said}, as {opinion}" if opinion else said


def _number(form: Form, name: str) -> int | None:
    return int(form[name]) if re.fullmatch(r"\d{1,9}", form.get(name, "")) else None


@action
def learn(ontology: Ontology, bench: Workbench, form: Form) -> str:
    label, reviews = _concept(bench, form["concept"]).label, bench.reviews
    providers = reviews.values(None) if reviews.has("provider") else []
    with onsi.edit(ontology) as editor:
        refit(editor.ontology, texts_to_learn_from(reviews), [label], providers)
    return f"Learned from the answers on {quoted(label)}: {len(editor.changes):,} of its terms changed"
