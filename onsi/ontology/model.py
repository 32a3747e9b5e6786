"""The model's types: features, points, their terms and answers, and opinion terms."""

import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import onsi
from onsi.core.errors import OnsiError

if TYPE_CHECKING:
    import rdflib

Setting = str | int | float | bool
DEFAULT_BASE_IRI = "https://onsi.example/ontology"
LARGEST_NUMBER = 1e6
NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
OPINIONS = PRAISE, COMPLAINT, REQUEST, NEUTRAL = "praise", "complaint", "request", "neutral"
# The opinions with which a mention can make a point. "We need more staff" also says that there are too few.
MAKES_POINT = {PRAISE: (PRAISE,), COMPLAINT: (COMPLAINT, REQUEST), REQUEST: (REQUEST,)}
LOOKUP, MODEL, PERSON = "lookup", "model", "person"


@dataclass
class Term:
    """A word or phrase that speaks for a feature, or against it if its weight is negative."""

    label: str
    weight: float = 1.0
    lda_score: float | None = None
    correlation: float | None = None
    iri: str | None = field(default=None, compare=False, repr=False)


class Answer(NamedTuple):
    """Whether a review mentions a feature or makes a point. If it does, `clause` numbers the clause that says so.

    `band` is how strongly the lookup spoke for it when the question was drawn, and None if nothing drew it by chance.
    `opinion` is that of the mention, and empty where the reader's stands.
    """

    yes: bool
    source: str = PERSON
    band: int | None = None
    clause: int = 0
    opinion: str = ""


@dataclass
class Feature:
    """A subject that people talk about. `parent` is the label of the feature that its mentions also count for."""

    label: str
    terms: list[Term] = field(default_factory=list)
    top_term: str | None = None
    parent: str | None = None
    iri: str | None = field(default=None, compare=False, repr=False)
    answers: dict[str, Answer] = field(default_factory=dict, repr=False)


@dataclass
class Point(Feature):
    """A statement about the feature `parent`, which only a mention with this `opinion` can make."""

    opinion: str = COMPLAINT


@dataclass
class Opinion:
    """A word or phrase that carries sentiment: positive praises, negative complains, and 1 is a plain "good"."""

    label: str
    polarity: float
    iri: str | None = field(default=None, compare=False, repr=False)


Entry = TypeVar("Entry", Term, Opinion)
Weights = dict[str, float | None]


@dataclass
class Baseline:
    """Every feature and term that the file has held, with the weight that was learned, or None if a user added it.

    Features go by IRI and terms by `term_key`. Whatever differs from this, or is missing, is a user's correction.
    `imported` is the version that the last imported spreadsheet came from, and the version that it led to.
    `points` are those of the IRIs that are points.
    """

    names: dict[str, str] = field(default_factory=dict)
    terms: dict[str, Weights] = field(default_factory=dict)
    opinions: Weights = field(default_factory=dict)
    imported: list[str] = field(default_factory=list)
    points: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Origin:
    """The file that an ontology came from, as it was when read."""

    path: Path
    data: bytes


@dataclass
class Ontology:
    """A clause mentions each feature whose weights reach `threshold`, or with `best_only` just the highest of them."""

    features: list[Feature] = field(default_factory=list)
    opinions: list[Opinion] = field(default_factory=list)
    threshold: float = 1.0
    best_only: bool = False
    settings: dict[str, Setting] = field(default_factory=dict)
    base_iri: str = DEFAULT_BASE_IRI
    baseline: Baseline = field(default_factory=Baseline, compare=False, repr=False)
    origin: Origin | None = field(default=None, compare=False, repr=False)
    points: list[Point] = field(default_factory=list)

    @property
    def concepts(self) -> list[Feature]:
        """The features, then the points."""
        return [*self.features, *self.points]

    @concepts.setter
    def concepts(self, concepts: list[Feature]) -> None:
        self.features = [concept for concept in concepts if not isinstance(concept, Point)]
        self.points = [concept for concept in concepts if isinstance(concept, Point)]

    def ancestors(self, concept: Feature) -> list[str]:
        """The labels of the features above it, nearest first."""
        return [concept.parent, *self.ancestors(self.feature(concept.parent))] if concept.parent else []

    @property
    def paths(self) -> list[Path]:
        """The file that this was read from, if any, which no output may replace."""
        return [self.origin.path] if self.origin else []

    def find(self, name: str) -> Feature | None:
        """The feature or point of exactly this name, or else of this name in any case."""
        exact = (concept for concept in self.concepts if concept.label == name)
        loose = (concept for concept in self.concepts if term_key(concept.label) == term_key(name))
        return next(exact, None) or next(loose, None)

    def feature(self, name: str) -> Feature:
        if found := self.find(name):
            return found
        known = ", ".join(repr(feature.label) for feature in self.features)
        raise OnsiError(f"There is no feature {name!r}; " + (f"choose from {known}." if known else "add one first."))

    # These two are shorthands for public functions, so that the model imports nothing that is built on it.
    def to_rdflib(self) -> "rdflib.Graph":
        return onsi.to_rdflib(self)

    def _repr_html_(self) -> str:
        return onsi.show(self).to_html(index=False, na_rep="", justify="left")


def sort(ontology: Ontology) -> None:
    ontology.features.sort(key=lambda feature: (feature.label.lower(), feature.label))
    ontology.points.sort(key=lambda point: ((point.parent or "").lower(), point.label.lower(), point.label))
    ontology.opinions.sort(key=lambda opinion: (-opinion.polarity, opinion.label))
    for feature in ontology.concepts:
        feature.terms.sort(key=lambda term: (-term.weight, term.label))


# An edit asks for every label's key many times.
@lru_cache(maxsize=20_000)
def term_key(label: str) -> str:
    """Labels that differ only in case, spacing or Unicode composition are one term."""
    return " ".join(unicodedata.normalize("NFKC", label).lower().split())


def strength(entry: Term | Opinion) -> float:
    return entry.weight if isinstance(entry, Term) else entry.polarity
