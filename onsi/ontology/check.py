"""What is unusable or doubtful in an ontology, by label."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import RdfFormat, serialize

from onsi.core.files import PathLike
from onsi.ontology.baseline import corrected_terms
from onsi.ontology.labels import listed_terms, unmatchable
from onsi.ontology.model import Feature, Ontology, Origin, Term, term_key
from onsi.ontology.normal import normalised
from onsi.ontology.owl import vocabulary as v
from onsi.ontology.owl.annotations import DOUBTFUL, UNUSABLE, Problem, select
from onsi.ontology.owl.parsing import read_origin
from onsi.ontology.owl.reading import Reading
from onsi.ontology.owl.statements import as_saved
from onsi.ontology.tables import Table

if TYPE_CHECKING:
    import pandas as pd


def check(ontology: Ontology | PathLike, *, reason: bool = False) -> "pd.DataFrame":
    """One row a problem. With `reason`, HermiT also looks for contradictions, which needs Java."""
    return Table(list(problems(ontology, reason=reason)), list(Problem._fields)).frame()


def problems(ontology: Ontology | PathLike, *, reason: bool = False) -> list[Problem]:
    reading = _reading(ontology)
    found = [*reading.problems, *_ignored(reading), *_features(reading.ontology), *_terms(reading.ontology)]
    if reason:
        from onsi.ontology.owl.reasoner import contradictions

        found += contradictions(reading)
    return sorted(set(found), key=lambda problem: (problem.severity != UNUSABLE, problem.label.lower(), problem))


def _reading(ontology: Ontology | PathLike) -> Reading:
    if not isinstance(ontology, Ontology):
        return Reading(read_origin(ontology))
    return Reading(
        Origin(Path("The ontology"), serialize(as_saved(normalised(ontology)), format=RdfFormat.TURTLE) or b"")
    )


def _ignored(reading: Reading) -> Iterator[Problem]:
    """What a person might expect to have an effect, and has none."""
    ontology, values = reading.ontology, reading.values
    features = {feature.iri: feature.label for feature in ontology.concepts}
    terms = {term.iri: term.label for feature in ontology.concepts for term in feature.terms}
    opinions = {opinion.iri: opinion.label for opinion in ontology.opinions}
    placed = {*reading.below(v.FEATURE.value), *reading.below(v.OPINION.value)}
    for row in select(reading.store, "model/ignored"):
        iri, kind = row[0].value, row[1].value
        is_model = iri in values.top_terms or iri in values.numbers["weight"] or iri in values.numbers["polarity"]
        if kind == "class":
            holds_placed = not placed.isdisjoint(reading.below(iri))
            if iri not in placed and not iri.startswith((v.ONSI, v.OWL)) and (is_model or not holds_placed):
                yield Problem(DOUBTFUL, values.label(iri), "It is under no feature and is ignored; move or delete it.")
        elif kind == "import":
            yield Problem(DOUBTFUL, iri, "OnSI never loads an import; copy what tagging needs into this file.")
        elif iri in placed:
            yield Problem(DOUBTFUL, values.label(iri), _NO_EFFECT[kind])
    for iri in features.keys() & values.numbers["weight"].keys():
        yield Problem(DOUBTFUL, features[iri], "It has a weight but is a feature; if it is a term, drag it onto one.")
    for iri in (terms.keys() - opinions.keys()) & values.numbers["polarity"].keys():
        yield Problem(DOUBTFUL, terms[iri], "A polarity counts only under Opinion; drag the term there, or remove it.")
    for iri in terms.keys() & reading.children.keys():
        message = "It has a weight, so it and its children are all terms; delete the weight to make it a sub-feature."
        yield Problem(DOUBTFUL, terms[iri], message)


_NO_EFFECT = {
    "equivalent": "An equivalent class is not matched; add the synonym as a term of the same feature.",
    "individual": "Its individuals are not matched; add a term as a subclass.",
    "deprecated": "It is deprecated but still used; delete it to take it out.",
}


def _features(ontology: Ontology) -> Iterator[Problem]:
    if not ontology.features:
        yield Problem(UNUSABLE, "Feature", "There are no features; add one.")
    parents = {feature.parent for feature in ontology.concepts}
    names: dict[str, str] = {}
    for feature in ontology.concepts:
        total = sum(term.weight for term in feature.terms if term.weight > 0)
        if not total and feature.label not in parents:
            yield Problem(UNUSABLE, feature.label, "No term speaks for this feature, so it is never tagged; add one.")
        elif total and total < ontology.threshold:
            yield Problem(DOUBTFUL, feature.label, "All its terms together are below the threshold; raise a weight.")
        if (other := names.setdefault(term_key(feature.label), feature.label)) != feature.label:
            yield Problem(DOUBTFUL, feature.label, f"It differs from {other!r} only in case or spacing; merge them.")
        if "|" in feature.label:
            yield Problem(DOUBTFUL, feature.label, 'In examples "|" joins labels, so this reads as two; write "/".')


def _terms(ontology: Ontology) -> Iterator[Problem]:
    from onsi.text.english.stopwords import STOP_WORDS
    from onsi.text.phrasebook import keys_of

    pairs = [(feature, term) for feature in ontology.features for term in feature.terms]
    labels = [term.label for concept in ontology.concepts for term in concept.terms]
    for label in unmatchable(labels + [opinion.label for opinion in ontology.opinions]):
        yield Problem(UNUSABLE, label, "It can never match, as a term is words within one clause; shorten or split it.")
    holders: dict[tuple[str, ...], list[tuple[Feature, Term]]] = {}
    keys = keys_of([term.label for _, term in pairs])
    for key, pair in zip(keys, pairs, strict=True):
        holders.setdefault(key, []).append(pair)
    corrected = corrected_terms(ontology)
    for key, (feature, term) in zip(keys, pairs, strict=True):
        learned = ontology.baseline.terms.get(feature.iri or "", {}).get(term_key(term.label))
        if term_key(term.label) not in corrected or learned == term.weight:
            continue
        if term_key(term.label) in STOP_WORDS and term.weight > 0:
            yield Problem(
                DOUBTFUL, term.label, f"So common a word will tag many clauses as {feature.label!r}; drop it."
            )
        if not term.weight:
            yield Problem(DOUBTFUL, term.label, f"Its weight in {feature.label!r} is 0; give it another, or drop it.")
        if re.search(r"[a-z]{2}[A-Z][a-z]{2}", term.label):
            yield Problem(DOUBTFUL, term.label, "It is matched as one word; if it is two, label it with a space.")
        if len(listed_terms(term.label)) > 1:
            yield Problem(DOUBTFUL, term.label, "It is matched as one phrase; if it is a list, make a term of each.")
        for rival, other in holders[key]:
            if rival is feature and abs(other.weight) >= abs(term.weight) and other is not term:
                yield Problem(DOUBTFUL, term.label, f"It matches the same words as {other.label!r}; keep one.")
            elif rival is not feature and other.weight > term.weight > 0:
                message = f"Alone it counts for {rival.label!r}, not {feature.label!r}; drop it there, or reweight it."
                yield Problem(DOUBTFUL, term.label, message)
