"""Corrections to an ontology, without Protégé."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from difflib import get_close_matches

from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.core.wording import listed
from onsi.ontology.changes import Change, changes
from onsi.ontology.labels import listed_terms, subjects_of, unmatchable
from onsi.ontology.model import Answer, Entry, Feature, Ontology, Opinion, Point, Term, term_key
from onsi.ontology.normal import clean_label, normalise, normalised, rounded
from onsi.ontology.spreadsheet import export_terms, import_terms
from onsi.ontology.storage import as_ontology, save

log = logging.getLogger(__name__)


@contextmanager
def edit(ontology: Ontology | PathLike) -> Iterator["Editor"]:
    """Make corrections, all of them or none. A path is saved when the block ends; an `Ontology` is changed in place."""
    original = normalised(as_ontology(ontology))
    editor = Editor(deepcopy(original))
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
            for source, term in _speaking(self._holders(label, feature)):
                source.terms.remove(term)
                moved = _put(target, term)
                if source is not target:
                    _say_what_stays(source, term, terms)
            self._say_if_weak(target, moved)

    def drop_term(self, *terms: str, feature: str | None = None) -> None:
        """Out of `feature`, or else out of all."""
        for label in terms:
            for source, term in self._holders(label, feature, points=True):
                source.terms.remove(term)
                _say_what_stays(source, term, terms)

    def reweight(self, term: str, weight: float, *, feature: str | None = None) -> None:
        holders = _speaking(self._holders(term, feature))
        if len(holders) > 1:
            names = " and ".join(repr(holder.label) for holder, _ in holders)
            raise OnsiError(f"{term!r} is in {names}; say which with --feature.")
        holders[0][1].weight = rounded(weight)

    def add_opinion(self, term: str, polarity: float) -> None:
        """One that is there already gets the new polarity."""
        if _named(self.ontology.opinions, term):
            self.reweight_opinion(term, polarity)
        else:
            self.ontology.opinions.append(Opinion(clean_label(term), rounded(polarity)))

    def reweight_opinion(self, term: str, polarity: float) -> None:
        _required(self.ontology.opinions, term, "opinion term")[0].polarity = rounded(polarity)

    def drop_opinion(self, *terms: str) -> None:
        for label in terms:
            self.ontology.opinions.remove(_required(self.ontology.opinions, label, "opinion term")[0])

    def export_terms(self, path: PathLike, *, force: bool = False) -> None:
        export_terms(self.ontology, path, force=force)

    def import_terms(self, path: PathLike, *, force: bool = False) -> None:
        import_terms(self.ontology, path, force=force)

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

    def _holders(self, label: str, feature: str | None, points: bool = False) -> list[tuple[Feature, Term]]:
        everywhere = self.ontology.concepts if points else self.ontology.features
        features = [self.ontology.feature(feature)] if feature else everywhere
        pairs = [(holder, term) for holder in features for term in holder.terms]
        kind = f"term of {features[0].label!r} like" if feature else "term"
        found = set(map(id, _required([term for _, term in pairs], label, kind)))
        return [(holder, term) for holder, term in pairs if id(term) in found]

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


def _named(entries: Sequence[Entry], label: str) -> list[Entry]:
    """The entries of this label, or else those that match the same words: "nurse" for "nurses"."""
    if exact := [entry for entry in entries if term_key(entry.label) == term_key(label)]:
        return exact
    from onsi.text.phrasebook import keys_of

    wanted, *keys = keys_of([label, *(entry.label for entry in entries)])
    return [entry for entry, key in zip(entries, keys, strict=True) if key == wanted]


def _required(entries: Sequence[Entry], label: str, kind: str) -> list[Entry]:
    if found := _named(entries, label):
        return found
    close = get_close_matches(label.lower(), {entry.label for entry in entries}, 1, 0.75)
    raise OnsiError(f"There is no {kind} {label!r}; " + (f"try {close[0]!r}." if close else "`onsi show` lists them."))


def _speaking(holders: list[tuple[Feature, Term]]) -> list[tuple[Feature, Term]]:
    """A term's objections to other features are not what a person means, unless it has nothing else."""
    return [(feature, term) for feature, term in holders if term.weight > 0] or holders


def _say_what_stays(source: Feature, gone: Term, going: Sequence[str]) -> None:
    """A phrase is matched before the words in it, so it can hide a correction."""
    words, others = f" {term_key(gone.label)} ", [term for term in source.terms if term.label not in going]
    if phrases := [repr(term.label) for term in others if term.weight > 0 and words in f" {term_key(term.label)} "]:
        log.info("%r still has these phrases with %r: %s.", source.label, gone.label, listed(phrases, 10))


def _put(target: Feature, term: Term) -> Term:
    for present in target.terms:
        if term_key(present.label) == term_key(term.label):
            present.weight = max(present.weight, term.weight)
            return present
    target.terms.append(term)
    return term
