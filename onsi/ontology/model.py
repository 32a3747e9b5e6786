"""The model's types: features, their terms, and opinion terms."""

from dataclasses import dataclass, field

Setting = str | int | float | bool


@dataclass
class Term:
    """A word or phrase that speaks for a feature, or against it if its weight is negative."""

    label: str
    weight: float = 1.0
    lda_score: float | None = None
    correlation: float | None = None


@dataclass
class Feature:
    """A subject that people talk about. `parent` is the label of the feature that its mentions also count for."""

    label: str
    terms: list[Term] = field(default_factory=list)
    top_term: str | None = None
    parent: str | None = None


@dataclass
class Opinion:
    """A word or phrase that carries sentiment: positive praises, negative complains, and 1 is a plain "good"."""

    label: str
    polarity: float


@dataclass
class Ontology:
    """A clause mentions each feature whose weights reach `threshold`, or with `best_only` just the highest of them."""

    features: list[Feature] = field(default_factory=list)
    opinions: list[Opinion] = field(default_factory=list)
    threshold: float = 1.0
    best_only: bool = False
    settings: dict[str, Setting] = field(default_factory=dict)
