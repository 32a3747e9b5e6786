"""Put a model into the one form in which it is saved and read back: clean labels, round numbers, order and IRIs."""

import pickle
import re
import unicodedata
from functools import lru_cache
from itertools import count, repeat

from pyoxigraph import NamedNode

from onsi.core.errors import OnsiError
from onsi.ontology.model import (
    LARGEST_NUMBER,
    MAKES_POINT,
    NOT_IN_XML,
    Entry,
    Feature,
    Ontology,
    Opinion,
    Origin,
    Term,
    sort,
    term_key,
)
from onsi.ontology.owl.parsing import to_quads


def clean_label(label: str) -> str:
    cleaned = (label if label.isprintable() else re.sub(NOT_IN_XML, "\ufffd", label)).strip()
    if not cleaned:
        raise OnsiError("A feature or term cannot have an empty name; give it one.")
    return cleaned


def name_key(label: str) -> str:
    """The `term_key` that a label will have once it is saved."""
    return term_key(clean_label(label))


@lru_cache(maxsize=20_000)
def rounded(number: float) -> float:
    if not abs(number) <= LARGEST_NUMBER:
        raise OnsiError(f"{number} is not a usable weight; give a number such as 1.5, of at most a million.")
    # Adding 0 turns -0.0 into 0.0.
    return round(float(f"{number:.6g}"), 12) + 0


def checked_base_iri(iri: str) -> str:
    base = iri.rstrip("#/")
    try:
        NamedNode(base + "#name")
    except ValueError:
        base = ""
    if not re.match(r"https?://", base):
        raise OnsiError(f"{iri!r} cannot be the base IRI; give one such as https://example.org/reviews.")
    return base


def normalise(ontology: Ontology) -> None:
    ontology.threshold = rounded(ontology.threshold)
    for feature in ontology.concepts:
        feature.label = clean_label(feature.label)
        feature.parent = clean_label(feature.parent) if feature.parent else None
        feature.top_term = clean_label(feature.top_term) if feature.top_term else None
        for term in feature.terms:
            term.label, term.weight = clean_label(term.label), rounded(term.weight)
            term.lda_score = None if term.lda_score is None else rounded(term.lda_score)
            term.correlation = None if term.correlation is None else rounded(term.correlation)
    for opinion in ontology.opinions:
        opinion.label, opinion.polarity = clean_label(opinion.label), rounded(opinion.polarity)
    sort(ontology)
    ontology.opinions = _distinct(ontology.opinions)
    for feature in ontology.concepts:
        feature.terms = _distinct(feature.terms)
    _check_tree(ontology)
    _assign_iris(ontology)


def copied(ontology: Ontology) -> Ontology:
    """Ten times as fast as `deepcopy`."""
    copy: Ontology = pickle.loads(pickle.dumps(ontology))
    return copy


def normalised(ontology: Ontology) -> Ontology:
    copy = copied(ontology)
    normalise(copy)
    return copy


def _distinct(entries: list[Entry]) -> list[Entry]:
    first: dict[str, Entry] = {}
    return [entry for entry in entries if first.setdefault(term_key(entry.label), entry) is entry]


def _check_tree(ontology: Ontology) -> None:
    parents: dict[str, str | None] = {}
    features, statements = ontology.concepts, {point.label for point in ontology.points}
    for point in ontology.points:
        if not point.parent or point.opinion not in MAKES_POINT:
            raise OnsiError(
                f"The point {point.label!r} needs a feature and one of {', '.join(MAKES_POINT)}; give both."
            )
    for feature in features:
        if feature.label in parents:
            raise OnsiError(f"Two features are named {feature.label!r}; rename one, or merge them.")
        parents[feature.label] = feature.parent
    for feature in features:
        seen, parent = {feature.label}, feature.parent
        while parent is not None:
            if parent in seen or parent not in parents or parent in statements:
                raise OnsiError(f"{feature.label!r} cannot be under {feature.parent!r}; choose another parent.")
            seen.add(parent)
            parent = parents[parent]


def _assign_iris(ontology: Ontology) -> None:
    """Give an IRI to whatever has none of its own. One that exists never changes."""
    members: list[tuple[Feature | Term | Opinion, str]] = [(feature, "") for feature in ontology.concepts]
    for feature in ontology.concepts:
        members += zip(feature.terms, repeat(_slug(feature.label) + "-"))
    members += [(opinion, "opinion-") for opinion in ontology.opinions]
    taken, unnamed = set(), []
    for member, prefix in members:
        if member.iri is None or member.iri in taken:
            unnamed.append((member, prefix))
        taken.add(member.iri)
    taken.update(ontology.baseline.names)
    if unnamed and ontology.origin:
        taken.update(_subjects(ontology.origin))
    for member, prefix in unnamed:
        stem = f"{ontology.base_iri}#{prefix}{_slug(member.label)}"
        candidates = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        member.iri = next(iri for iri in candidates if iri not in taken)
        taken.add(member.iri)


@lru_cache(maxsize=1)
def _subjects(origin: Origin) -> set[str]:
    """Kept, as the workbench makes many edits to one file."""
    return {quad.subject.value for quad in to_quads(origin) if isinstance(quad.subject, NamedNode)}


def _slug(label: str) -> str:
    """ASCII only, so that every tool can abbreviate the IRI."""
    plain = unicodedata.normalize("NFKD", label).encode("ascii", "ignore").decode()
    return re.sub(r"\W+", "_", plain).strip("_")[:40] or "u" + label.encode().hex()[:24]
