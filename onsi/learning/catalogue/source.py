"""The catalogue's types, read from its TOML source or from a team's own ontology."""

import os
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from pyoxigraph import Literal, NamedNode

from onsi.core.files import PathLike, shipped
from onsi.ontology.model import COMPLAINT, PRAISE, REQUEST, Feature, Ontology, Term
from onsi.ontology.owl.annotations import values_of
from onsi.ontology.owl.parsing import to_store
from onsi.ontology.storage import as_ontology

Words = tuple[str, ...]
SHIPPED, NO_CATALOGUE = "shipped", "none"
OTHER_NAME = NamedNode("http://www.w3.org/2004/02/skos/core#altLabel")
# In a cue, this stands for any sure term of the subject.
ANY_TERM = "@"
_KINDS = {"complaints": COMPLAINT, "requests": REQUEST, "praise": PRAISE}


@dataclass(frozen=True)
class UsualPoint:
    """A clause with this opinion makes it if, for one of the `cues`, it holds a term from each of the cue's sides."""

    statement: str
    opinion: str
    cues: tuple[tuple[Words, ...], ...]


@dataclass(frozen=True)
class Subject:
    """A `sure` term shows by itself that a clause is about the subject, and a `weak` one only beside another.

    A named feature that is this subject also gets those that it `covers`, unless they have a feature of their own.
    A subject with no parent is filed `under` another where it is much the smaller.
    """

    name: str
    parent: str | None = None
    other_names: Words = ()
    sure: Words = ()
    weak: Words = ()
    points: tuple[UsualPoint, ...] = ()
    covers: Words = ()
    under: str | None = None

    def joined(self, other: "Subject") -> "Subject":
        names, points = self.other_names + other.other_names, self.points + other.points
        return replace(self, other_names=names, sure=self.sure + other.sure, weak=self.weak + other.weak, points=points)


@dataclass(frozen=True)
class Sector:
    """`signs` are words that its reviews use. Of its `subjects`, one with a shared subject's name adds to that."""

    name: str
    signs: Words
    shared: Words
    subjects: tuple[Subject, ...]


@dataclass(frozen=True)
class Catalogue:
    shared: tuple[Subject, ...] = ()
    sectors: tuple[Sector, ...] = ()
    paths: tuple[Path, ...] = ()

    def subjects_in(self, sectors: Iterable[Sector]) -> dict[str, Subject]:
        """The shared subjects and those of these sectors, by name."""
        subjects: dict[str, Subject] = {}
        for subject in [*self.shared, *(own for sector in sectors for own in sector.subjects)]:
            subjects[subject.name] = subjects[subject.name].joined(subject) if subject.name in subjects else subject
        return subjects


def load_catalogue(source: "Ontology | PathLike | None" = None) -> Catalogue:
    """The shipped catalogue, or the features and points of an ontology, or with "none" an empty one."""
    if source is None or catalogue_kind(source) == NO_CATALOGUE:
        return _shipped() if source is None else Catalogue()
    ontology = as_ontology(source)
    names = values_of(to_store(ontology.origin), OTHER_NAME) if ontology.origin else {}
    return Catalogue(
        tuple(_subject_of(feature, ontology, names.get(feature.iri or "", [])) for feature in ontology.features),
        (),
        (*ontology.paths,),
    )


def catalogue_kind(source: Ontology | PathLike | None) -> str:
    """What an ontology's settings record of its catalogue."""
    if source is None:
        return SHIPPED
    return NO_CATALOGUE if not isinstance(source, Ontology) and os.fspath(source).lower() == NO_CATALOGUE else "own"


@cache
def _shipped() -> Catalogue:
    def files(folder: str) -> Iterator[dict[str, Any]]:
        paths = sorted((shipped("ontologies") / "catalogue" / folder).glob("*.toml"))
        return (tomllib.loads(path.read_text(encoding="utf-8")) for path in paths)

    sectors = tuple(
        Sector(file["sector"], _split(file["signs"], ","), _split(file["shared"], ";"), _subjects(file))
        for file in files("sectors")
    )
    return Catalogue(tuple(subject for file in files("shared") for subject in _subjects(file)), sectors)


def _subjects(file: dict[str, Any]) -> tuple[Subject, ...]:
    return tuple(
        Subject(
            name,
            table.get("parent"),
            _split(table.get("names", ""), ";"),
            _split(table.get("sure", ""), ","),
            _split(table.get("weak", ""), ","),
            tuple(
                UsualPoint(statement, opinion, tuple(map(_cue, _split(cues, ","))))
                for kind, opinion in _KINDS.items()
                for statement, cues in table.get(kind, {}).items()
            ),
            _split(table.get("covers", ""), ";"),
            table.get("under"),
        )
        for name, table in file.items()
        if isinstance(table, dict)
    )


def _cue(text: str) -> tuple[Words, ...]:
    return tuple(_split(side, "/") for side in text.split("+"))


def _split(text: str, separator: str) -> Words:
    return tuple(filter(None, map(str.strip, text.split(separator))))


def _subject_of(feature: Feature, ontology: Ontology, other_names: list[Literal]) -> Subject:
    def between(terms: Sequence[Term], least: float, below: float = float("inf")) -> Words:
        return tuple(term.label for term in terms if least <= term.weight / (ontology.threshold or 1) < below)

    points = []
    for point in ontology.points:
        if point.parent == feature.label:
            pair = between(point.terms, 0.5, 1), between(point.terms, 0.2, 0.5) or between(point.terms, 0.5, 1)
            cues = [cue for cue in ((between(point.terms, 1),), pair) if all(cue)]
            points.append(UsualPoint(point.label, point.opinion, tuple(cues)))
    above = ontology.ancestors(feature)
    sure, weak = between(feature.terms, 1), between(feature.terms, 0.3, 1)
    return Subject(
        feature.label,
        above[-1] if above else None,
        tuple(sorted(name.value for name in other_names)),
        sure,
        weak,
        tuple(points),
    )
