"""Corrections to an ontology, without Protégé."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from itertools import compress

from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.core.wording import listed
from onsi.ontology.changes import Change, changes
from onsi.ontology.labels import listed_terms, subjects_of, unmatchable
from onsi.ontology.model import Answer, Entry, Feature, Ontology, Opinion, Point, Term, term_key
from onsi.ontology.normal import clean_label, copied, normalise, normalised, rounded
from onsi.ontology.spreadsheet import export_terms, import_terms, note_import
from onsi.ontology.storage import as_ontology, save

log = logging.getLogger(__name__)
Held = tuple[Feature, Term]


@contextmanager
def edit(ontology: Ontology | PathLike) -> Iterator["Editor"]:
    """Make corrections, all of them or none. A path is saved when the block ends; an `Ontology` is changed in place."""
    original = normalised(as_ontology(ontology))
    editor = Editor(copied(original))
    yield editor
    normalise(editor.ontology)
    editor.changes = changes(original, editor.ontology)
    _refuse_unusable(editor.changes)
    if isinstance(ontology, Ontology):
        vars(ontology).update(vars(editor.ontology))
    elif editor.changes:
        save(editor.ontology)


def _refuse_unusable(made: list[Change]) -> None:
    """A correction that could have no effect is a slip, whichever action made it."""
    for change in made:
        if change.change.endswith((" added", " renamed")) and not change.term and "|" in change.feature:
            raise OnsiError(f'"|" joins labels, so it cannot be in the name {change.feature!r}; write "/" instead.')
        if change.change == "term added" and len(listed_terms(change.term)) > 1:
            raise OnsiError(f"{change.term!r} would be matched as one phrase; give each term a row of its own.")
    added = [change.term for change in made if change.change in ("term added", "opinion added")]
    if added and (useless := unmatchable(added)):
        raise OnsiError(f"{useless[0]!r} could never match, as a term is words within one clause; shorten or split it.")


class Editor:
    """After its block, `changes` lists what it did."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.changes: list[Change] = []

    def rename(self, feature: str, name: str) -> None:
        found = self.ontology.feature(feature)
        name = self._unused(name, but=found)
        self._hand_over_children(found, name)
        found.label = name

    def merge(self, *features: str, into: str) -> None:
        """Where both have a term, the higher weight stays."""
        target = self.ontology.feature(into)
        for source in {name: self.ontology.feature(name) for name in features}.values():
            if isinstance(source, Point) != isinstance(target, Point):
                raise OnsiError(f"Only one of {source.label!r} and {target.label!r} is a point; merge two of a kind.")
            if source is not target:
                target.answers = _merged_answers(target, source)
                for term in source.terms:
                    _put(target, term)
                if source.label in self.ontology.ancestors(target):
                    target.parent = source.parent
                self._remove(source, heir=target.label)

    def add_feature(self, name: str, *terms: str, parent: str | None = None) -> None:
        """With no terms, it gets those that its name lists."""
        name, above = self._unused(name), parent and self.ontology.feature(parent).label
        labels = [label for text in terms for label in listed_terms(text)] or subjects_of(name) or [name.lower()]
        self.ontology.features.append(Feature(name, top_term=clean_label(labels[0]), parent=above or None))
        self.add_term(name, *labels)

    def add_point(self, statement: str, *terms: str, feature: str, opinion: str) -> None:
        """With terms of a person's own. `onsi.update(points=...)` learns them from reviews."""
        statement, above = self._unused(statement), self.ontology.feature(feature).label
        self.ontology.points.append(Point(statement, parent=above, opinion=opinion))
        self.add_term(statement, *terms)

    def require(self, point: str, opinion: str) -> None:
        """Change the opinion that a point requires."""
        if not isinstance(found := self.ontology.feature(point), Point):
            raise OnsiError(f"{found.label!r} is a feature, which takes any opinion; name a point.")
        found.opinion = opinion

    def move_feature(self, feature: str, *, parent: str | None = None) -> None:
        """Make it a sub-feature of `parent`, or with None put it at the top."""
        found, above = self.ontology.feature(feature), self.ontology.feature(parent) if parent else None
        if above and found.label in (above.label, *self.ontology.ancestors(above)):
            raise OnsiError(f"{found.label!r} would end up under itself; choose another parent.")
        found.parent = above.label if above else None

    def drop_feature(self, *features: str) -> None:
        """Its sub-features move up, and its points go with it."""
        for found in [self.ontology.feature(name) for name in features]:
            self.ontology.points = [point for point in self.ontology.points if point.parent != found.label]
            self._remove(found, heir=found.parent)

    def add_term(self, feature: str, *terms: str, weight: float | None = None) -> None:
        """By default, a term gets a weight that is enough alone, or keeps one that already is."""
        target = self.ontology.feature(feature)
        for label in [clean_label(label) for text in terms for label in listed_terms(text)]:
            present = _named(target.terms, label)
            term = present[0] if present else Term(label, 0.0)
            term.weight = max(term.weight, self.ontology.threshold, 1.0) if weight is None else rounded(weight)
            target.terms += [] if present else [term]
            self._say_if_weak(target, term)

    def move_term(self, *terms: str, to: str, feature: str | None = None) -> None:
        """Out of `feature`, or else out of every feature that it speaks for."""
        target = self.ontology.feature(to)
        for label in terms:
            holders = _speaking(self._holders(label, feature))
            for source, term in holders:
                source.terms.remove(term)
            moved = [_put(target, term) for _, term in holders][-1]
            self._follow_up([pair for pair in holders if pair[0] is not target], terms, target)
            self._say_if_weak(target, moved)

    def drop_term(self, *terms: str, feature: str | None = None) -> None:
        """Out of `feature`, or else out of all."""
        for label in terms:
            holders = self._holders(label, feature, points=True)
            for source, term in holders:
                source.terms.remove(term)
            self._follow_up(holders, terms)

    def reweight(self, term: str, weight: float, *, feature: str | None = None) -> None:
        holders = _speaking(self._holders(term, feature))
        if len(names := dict.fromkeys(repr(holder.label) for holder, _ in holders)) > 1:
            raise OnsiError(f"{term!r} is in {' and '.join(names)}; say which with --feature.")
        spoke = [(holder, replace(entry)) for holder, entry in holders]
        for _, entry in holders:
            entry.weight = rounded(weight)
        self._follow_up(spoke if weight <= 0 else [], [term])

    def add_opinion(self, term: str, polarity: float) -> None:
        """One that is there already gets the new polarity."""
        if _named(self.ontology.opinions, term):
            self.reweight_opinion(term, polarity)
        else:
            self.ontology.opinions.append(Opinion(clean_label(term), rounded(polarity)))

    def reweight_opinion(self, term: str, polarity: float) -> None:
        self._opinion(term).polarity = rounded(polarity)

    def drop_opinion(self, *terms: str) -> None:
        for label in terms:
            self.ontology.opinions.remove(self._opinion(label))

    def export_terms(self, path: PathLike, *, force: bool = False) -> None:
        export_terms(self.ontology, path, force=force)

    def import_terms(self, path: PathLike, *, force: bool = False) -> None:
        """The sheet still lists the points' terms that a correction takes with it, also when it is imported again."""
        version = import_terms(self.ontology, path, force=force)
        known = self.ontology.baseline.terms
        for feature in self.ontology.features:
            had = {key for key, weight in known.get(feature.iri or "", {}).items() if weight is None or weight > 0}
            for key in sorted(had - {term_key(term.label) for term in feature.terms if term.weight > 0}):
                for point, term in self._leftovers(feature, key):
                    if known.get(point.iri or "", {}).get(term_key(term.label)) == term.weight:
                        point.terms.remove(term)
        note_import(self.ontology, version)

    def _opinion(self, label: str) -> Opinion:
        if found := _named(self.ontology.opinions, label):
            return found[0]
        raise _unknown(self.ontology.opinions, label, "opinion term")

    def _unused(self, name: str, but: Feature | None = None) -> str:
        name = clean_label(name)
        if (other := self.ontology.find(name)) and other is not but:
            raise OnsiError(f"There is already a feature {other.label!r}; choose another name, or merge the two.")
        return name

    def _hand_over_children(self, feature: Feature, heir: str | None) -> None:
        for child in self.ontology.concepts:
            if child.parent == feature.label:
                child.parent = heir

    def _remove(self, feature: Feature, heir: str | None) -> None:
        self._hand_over_children(feature, heir)
        self.ontology.concepts = [other for other in self.ontology.concepts if other is not feature]

    def _branch(self, top: Feature) -> list[Feature]:
        """It and all whose mentions count for it."""
        return [each for each in self.ontology.concepts if each is top or top.label in self.ontology.ancestors(each)]

    def _holders(self, label: str, feature: str | None, points: bool = False) -> list[Held]:
        """Those that have the term in any inflection, or if no feature does, the points that could tag one by it."""
        top = self.ontology.feature(feature) if feature else None
        first = [top] if top else self.ontology.concepts if points else self.ontology.features
        below = [each for each in (self._branch(top) if top else self.ontology.points) if isinstance(each, Point)]
        if found := _having(first, label) or _having(below, label):
            return found
        raise _unknown(
            [term for each in first for term in each.terms], label, f"term of {top.label!r} like" if top else "term"
        )

    def _leftovers(self, source: Feature, label: str, target: Feature | None = None) -> list[Held]:
        """The points that would go on tagging a feature, or one above it, by a term that has left its whole branch."""
        above = [] if isinstance(source, Point) else self.ontology.ancestors(source)
        for top in reversed([source, *map(self.ontology.feature, above)]):
            held = [pair for pair in _having(self._branch(top), label) if pair[1].weight > 0]
            if all(isinstance(each, Point) and each is not target for each, _ in held):
                return held
        return []

    def _follow_up(self, gone: list[Held], going: Sequence[str], target: Feature | None = None) -> None:
        """A term leaves its feature's points too. A phrase is matched before its words, so it can hide a correction."""
        for source, term in gone:
            for point, own in self._leftovers(source, term.label, target) if term.weight > 0 else []:
                point.terms.remove(own)
            words = f" {term_key(term.label)} "
            for each in [source, *(point for point in self.ontology.points if point.parent == source.label)]:
                others = [other.label for other in each.terms if other.weight > 0 and other.label not in going]
                if phrases := [repr(other) for other in others if words in f" {term_key(other)} " != words]:
                    log.info("%r still has these phrases with %r: %s.", each.label, term.label, listed(phrases, 10))

    def _say_if_weak(self, target: Feature, term: Term) -> None:
        if 0 < term.weight < self.ontology.threshold:
            log.info("At weight %g, %r counts only in the company of other terms.", term.weight, term.label)
        for rival in [] if isinstance(target, Point) else self.ontology.features:
            same = [t for t in rival.terms if term_key(t.label) == term_key(term.label)]
            if rival is not target and same and same[0].weight >= term.weight > 0:
                log.warning("%r counts as much or more for %r; `move-term` takes it away.", term.label, rival.label)


def _merged_answers(one: Feature, other: Feature) -> dict[str, Answer]:
    """A yes to either holds for the two together, but is no fair draw from them. A no holds if both had it."""
    return {
        review: answer._replace(band=None)
        for concept, rest in ((other, one), (one, other))
        for review, answer in concept.answers.items()
        if answer.yes or (review in rest.answers and not rest.answers[review].yes)
    }


def _alike(labels: Sequence[str], label: str) -> list[bool]:
    """Which labels match the same words as this one: "nurse" for "nurses"."""
    from onsi.text.phrasebook import keys_of

    wanted, *keys = keys_of([label, *labels])
    return [key == wanted for key in keys]


def _having(concepts: Sequence[Feature], label: str) -> list[Held]:
    pairs = [(concept, term) for concept in concepts for term in concept.terms]
    return list(compress(pairs, _alike([term.label for _, term in pairs], label)))


def _named(entries: Sequence[Entry], label: str) -> list[Entry]:
    """The entries of this label, or else those that are alike."""
    exact = [entry for entry in entries if term_key(entry.label) == term_key(label)]
    return exact or list(compress(entries, _alike([entry.label for entry in entries], label)))


def _unknown(entries: Sequence[Entry], label: str, kind: str) -> OnsiError:
    close = get_close_matches(label.lower(), {entry.label for entry in entries}, 1, 0.75)
    return OnsiError(f"There is no {kind} {label!r}; " + (f"try {close[0]!r}." if close else "`onsi show` lists them."))


def _speaking(holders: list[Held]) -> list[Held]:
    """A term's objections to other features are not what a person means, unless it has nothing else."""
    return [(feature, term) for feature, term in holders if term.weight > 0] or holders


def _put(target: Feature, term: Term) -> Term:
    for present in target.terms:
        if term_key(present.label) == term_key(term.label):
            present.weight = max(present.weight, term.weight)
            return present
    target.terms.append(term)
    return term
