"""Which reviews can get other tags from one ontology than from another."""

from collections.abc import Iterator

import numpy as np

from onsi.core.arrays import Flags
from onsi.ontology.baseline import corrected_opinions
from onsi.ontology.model import Feature, Ontology, Point
from onsi.text.phrasebook import keys_of
from onsi.web.work.collection import Collection


def affected(before: Ontology, after: Ontology, reviews: Collection) -> Flags:
    """A review's tags depend only on the terms in it and on the answers about it. Concepts go by their IRIs."""
    if (before.threshold, before.best_only) != (after.threshold, after.best_only):
        return np.ones(len(reviews), bool)
    old, new = ({concept.iri: concept for concept in ontology.concepts} for ontology in (before, after))
    terms, keys = changed_opinions(before, after), set[str]()
    # That a feature above it was deleted changes nothing for a sub-feature.
    gone = old.keys() - new.keys()
    for iri in old | new:
        was, now = old.get(iri, Feature("")), new.get(iri, Feature(""))
        if iri in gone or [each for each in standing(before, was) if each not in gone] != standing(after, now):
            terms |= {term.label for term in was.terms + now.terms}
            keys |= was.answers.keys() | now.answers.keys()
            continue
        terms |= {label for label, _ in _weights(was) ^ _weights(now)}
        keys |= {key for key, _ in was.answers.items() ^ now.answers.items()}
        if was.label != now.label:
            terms.update(_tied_terms(was, now, old, after))
            keys |= now.answers.keys()
    return reviews.holding(terms) | reviews.keyed(keys)


def changed_opinions(before: Ontology, after: Ontology) -> set[str]:
    terms = {label for label, _ in _opinions(before) ^ _opinions(after)}
    return terms | corrected_opinions(before) ^ corrected_opinions(after)


def standing(ontology: Ontology, concept: Feature) -> list[str | None]:
    """What decides a concept's tags besides its terms: the opinion that it requires, and the features above it."""
    above = [ontology.feature(label).iri for label in ontology.ancestors(concept)]
    return [concept.iri, concept.opinion if isinstance(concept, Point) else None, *above]


def _weights(concept: Feature) -> set[tuple[str, float]]:
    return {(term.label, term.weight) for term in concept.terms}


def _opinions(ontology: Ontology) -> set[tuple[str, float]]:
    return {(opinion.label, opinion.polarity) for opinion in ontology.opinions}


def _tied_terms(was: Feature, now: Feature, old: dict[str | None, Feature], after: Ontology) -> Iterator[str]:
    """A tie goes to the name that sorts first, so a new name can win or lose one."""
    labels = [term.label for term in now.terms]
    if isinstance(now, Point) or after.best_only:
        yield from labels
        return
    passed = [f for f in after.features if _is_before(was, old.get(f.iri, f)) != _is_before(now, f)]
    contested = set(keys_of([term.label for feature in passed for term in feature.terms if term.weight > 0]))
    yield from (label for label, key in zip(labels, keys_of(labels), strict=True) if key in contested)


def _is_before(one: Feature, other: Feature) -> bool:
    return (one.label.casefold(), one.label) < (other.label.casefold(), other.label)
