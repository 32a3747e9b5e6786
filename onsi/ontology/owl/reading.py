"""From triples to the model: which classes are features, points, terms and opinion terms."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from pyoxigraph import NamedNode, Store

from onsi.core.errors import OnsiError
from onsi.ontology.model import (
    DEFAULT_BASE_IRI,
    MAKES_POINT,
    OPINIONS,
    Answer,
    Baseline,
    Entry,
    Feature,
    Ontology,
    Opinion,
    Origin,
    Point,
    Setting,
    Term,
    Weights,
    sort,
    strength,
    term_key,
)
from onsi.ontology.owl import vocabulary as v
from onsi.ontology.owl.annotations import (
    DOUBTFUL,
    UNUSABLE,
    Annotations,
    Problem,
    local_name,
    select,
    to_number,
    values_of,
)
from onsi.ontology.owl.parsing import to_store

Parsed = TypeVar("Parsed")


class Reading:
    """A file's `ontology`, the `problems` met on the way, and the classes that only repeat another: `repeats`."""

    def __init__(self, origin: Origin) -> None:
        self.store = to_store(origin)
        self.children: dict[str, list[str]] = defaultdict(list)
        for row in select(self.store, "model/tree"):
            self.children[row[1].value].append(row[0].value)
        self.header = header_iri(self.store, origin.path.name)
        self.values = Annotations(self.store)
        self.problems = self.values.problems
        self.repeats: set[str] = set()
        self.baseline = self._json(v.BASELINE, _baseline) or Baseline()
        concepts = self._concepts()
        self.ontology = Ontology(
            opinions=self._opinions(),
            threshold=self._threshold(),
            best_only=any(text.lower() in ("true", "1") for text in self._texts(v.BEST_ONLY)),
            settings=self._json(v.SETTINGS, _settings) or {},
            base_iri=self.header.rstrip("#/"),
            baseline=self.baseline,
            origin=origin,
        )
        self.ontology.concepts = concepts
        sort(self.ontology)

    def _texts(self, annotation: NamedNode) -> list[str]:
        return sorted(value.value.strip() for values in values_of(self.store, annotation).values() for value in values)

    def _json(
        self, annotation: NamedNode, convert: Callable[[str], Parsed], texts: list[str] | None = None
    ) -> Parsed | None:
        try:
            return next(map(convert, self._texts(annotation) if texts is None else texts), None)
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            name = f"onsi:{local_name(annotation.value)}"
            self.problems.append(Problem(UNUSABLE, name, "Its value is damaged; restore it from an earlier copy."))
            return None

    def _threshold(self) -> float:
        threshold = self.values.number(self.header, "threshold", "onsi:threshold")
        return 1.0 if threshold is None else threshold

    def _is_feature(self, iri: str) -> bool:
        is_weighted = iri in self.values.numbers["weight"]
        is_marked = iri in self.values.top_terms or iri in self.values.requires
        return is_marked or (bool(self.children.get(iri)) and not is_weighted)

    def below(self, top: str, stop: Callable[[str], bool] = lambda _: False) -> Iterator[str]:
        """Each class below `top` once, without looking below those where `stop` holds."""
        seen, waiting = {top, v.FEATURE.value, v.OPINION.value}, [top]
        while waiting:
            for child in sorted(self.children.get(waiting.pop(), ())):
                if child not in seen:
                    seen.add(child)
                    yield child
                    if not stop(child):
                        waiting.append(child)

    def _concepts(self) -> list[Feature]:
        direct = set(self.children.get(v.FEATURE.value, ()))
        iris = {iri for iri in self.below(v.FEATURE.value) if iri in direct or self._is_feature(iri)}
        names = {iri: self.values.label(iri, self.baseline.names.get(iri, "").__eq__) for iri in sorted(iris)}
        self._follow_changed_iris(names)
        features: dict[str, Feature] = {}
        links = []
        # Of two classes with one name, the one that always had it goes first and takes in the other.
        for iri in sorted(iris, key=lambda iri: (self.baseline.names.get(iri) != names[iri], iri)):
            feature = features.setdefault(names[iri], self._concept(iri, names[iri], iri in direct))
            for literal in self.values.answers.get(iri, ()):
                feature.answers |= self._json(v.ANSWERS, _answers, [literal.value]) or {}
            if feature.iri != iri:
                self.repeats.add(iri)
                self.problems.append(Problem(DOUBTFUL, feature.label, "Two features have this name and count as one."))
            learned = self.baseline.terms.get(iri, {})
            for child in self.below(iri, stop=iris.__contains__):
                if child in iris:
                    links.append((names[child], feature.label))
                else:
                    feature.terms.append(self._term(child, local_name(iri) + "-", learned))
        for child, parent in links:
            self._link(features, child, parent)
        for feature in features.values():
            while isinstance(above := features.get(feature.parent or ""), Point):
                feature.parent = above.parent
                message = f"Only terms go under a point, so it counts as under {above.parent!r}; move it there."
                self.problems.append(Problem(DOUBTFUL, feature.label, message))
            feature.terms = self._distinct(feature.terms, self.baseline.terms.get(feature.iri or "", {}))
        self.repeats -= {term.iri for feature in features.values() for term in feature.terms}
        return list(features.values())

    def _concept(self, iri: str, name: str, is_at_top: bool) -> Feature:
        required = {term_key(literal.value) for literal in self.values.requires.get(iri, ())}
        if len(required) == 1 and required <= MAKES_POINT.keys() and not is_at_top:
            return Point(name, iri=iri, opinion=required.pop())
        if required:
            message = f"A point stands under a feature and requires one of {', '.join(MAKES_POINT)}; correct that."
            self.problems.append(Problem(UNUSABLE, name, message))
        top_term = min((literal.value for literal in self.values.top_terms.get(iri, ())), default="")
        return Feature(name, [], top_term or None, None, iri)

    def _follow_changed_iris(self, names: dict[str, str]) -> None:
        """A feature with a new IRI and its old name is still the same feature."""
        gone = {name: iri for iri, name in self.baseline.names.items() if iri not in names}
        for iri, name in names.items():
            if iri not in self.baseline.names and (old := gone.pop(name, None)):
                self.baseline.names[iri] = self.baseline.names.pop(old)
                self.baseline.terms[iri] = self.baseline.terms.pop(old)
                self.baseline.points = [iri if point == old else point for point in self.baseline.points]
                if local_name(iri) != local_name(old):
                    message = "Its IRI has changed but not its label; to rename it, change the label."
                    self.problems.append(Problem(DOUBTFUL, name, message))

    def _link(self, features: dict[str, Feature], child: str, parent: str) -> None:
        ancestor: str | None = parent
        while ancestor not in (None, child):
            ancestor = features[ancestor or ""].parent
        if ancestor is None and features[child].parent in (None, parent):
            features[child].parent = parent
        elif child != parent:
            message = f"A feature has one parent and no loops, so its place under {parent!r} is ignored; remove it."
            self.problems.append(Problem(DOUBTFUL, child, message))

    def _term(self, iri: str, prefix: str, learned: Weights) -> Term:
        label = self.values.label(iri, learned.__contains__, prefix)
        number = partial(self.values.number, iri)
        weight = number("weight", label, learned.get(label))
        return Term(
            label, 1.0 if weight is None else weight, number("ldaScore", label), number("correlation", label), iri
        )

    def _opinions(self) -> list[Opinion]:
        opinions, learned = [], self.baseline.opinions
        for iri in self.below(v.OPINION.value):
            label = self.values.label(iri, learned.__contains__, "opinion-")
            if (polarity := self.values.number(iri, "polarity", label, learned.get(label))) is not None:
                opinions.append(Opinion(label, polarity, iri))
            elif not self.children.get(iri):
                message = "This opinion term has no polarity; give it one, such as 1 for praise or -1 for a complaint."
                self.problems.append(Problem(UNUSABLE, label, message))
        return self._distinct(opinions, learned)

    def _distinct(self, entries: list[Entry], learned: Weights) -> list[Entry]:
        """Of two classes for one term, the one that a person put there counts."""
        kept: dict[str, Entry] = {}
        for entry in entries:
            key = term_key(entry.label)
            first = kept.setdefault(key, entry)
            if first.iri != entry.iri:
                kept[key], other = (entry, first) if strength(first) == learned.get(key) else (first, entry)
                self.repeats.add(other.iri or "")
                message = f"It is there twice, and the one with {strength(kept[key]):g} counts; delete the other."
                self.problems.append(Problem(DOUBTFUL, entry.label, message))
        return list(kept.values())


def header_iri(store: Store, name: str) -> str:
    """The ontology's own IRI, if the file is one of OnSI's and in a format that this release knows."""
    versions = values_of(store, v.FORMAT_VERSION)
    if not versions and not any(store.quads_for_pattern(None, v.SUBCLASS_OF, v.FEATURE)):
        raise OnsiError(f"{name} is not an OnSI ontology, as it has no features; make one with `onsi build`.")
    for version in (literal.value for literals in versions.values() for literal in literals):
        # Format 2 only adds to format 1, which therefore reads as it is.
        if to_number(version) not in range(1, v.FORMAT + 1):
            shown = version if version.isdigit() else repr(version)
            raise OnsiError(f"{name} is in format {shown}, and this release reads up to {v.FORMAT}; upgrade OnSI.")
    declared = (quad.subject for quad in store.quads_for_pattern(None, v.TYPE, v.ONTOLOGY))
    return min(versions or [node.value for node in declared if isinstance(node, NamedNode)] or [DEFAULT_BASE_IRI])


def _baseline(text: str) -> Baseline:
    record = json.loads(text)
    names = {iri: str(name) for iri, name in record["names"].items()}
    terms = {iri: dict(record["terms"][iri].items()) for iri in names}
    imported, points = (list(record.get(name, ())) for name in ("imported", "points"))
    return Baseline(names, terms, dict(record["opinions"].items()), imported, points)


def _answers(text: str) -> dict[str, Answer]:
    answers = {}
    for review, (yes, source, band, clause, opinion) in json.loads(text).items():
        if opinion not in ("", *OPINIONS):
            raise ValueError(opinion)
        answers[review] = Answer(bool(yes), str(source), None if band is None else int(band), int(clause), opinion)
    return answers


def _settings(text: str) -> dict[str, Setting]:
    return dict(json.loads(text).items())
