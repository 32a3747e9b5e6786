"""What was learned, what a user has corrected since, and how to learn more without undoing that."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from onsi.ontology.model import Baseline, Entry, Feature, Ontology, Opinion, Term, Weights, strength, term_key
from onsi.ontology.normal import clean_label, name_key, normalise, rounded


def weights(entries: Iterable[Term | Opinion]) -> Weights:
    return {term_key(entry.label): strength(entry) for entry in entries}


def record_learned(ontology: Ontology) -> None:
    """Start a normalised ontology's baseline: all that it holds was learned."""
    ontology.baseline = Baseline(
        names={feature.iri or "": feature.label for feature in ontology.concepts},
        terms={feature.iri or "": weights(feature.terms) for feature in ontology.concepts},
        opinions=weights(ontology.opinions),
        points=sorted(point.iri or "" for point in ontology.points),
    )


def record_additions(ontology: Ontology) -> None:
    """Note what a user has added to a normalised ontology, so that it stays out if they delete it again."""
    baseline = ontology.baseline
    baseline.opinions = dict.fromkeys(weights(ontology.opinions)) | baseline.opinions
    baseline.points = sorted({*baseline.points, *(point.iri or "" for point in ontology.points)})
    for feature in ontology.concepts:
        iri = feature.iri or ""
        baseline.names.setdefault(iri, feature.label)
        baseline.terms[iri] = dict.fromkeys(weights(feature.terms)) | baseline.terms.get(iri, {})


def corrected_terms(ontology: Ontology) -> set[str]:
    """The `term_key` of each term that a user has added, moved, reweighted or deleted, alone or with its feature."""
    learned = {iri: terms for iri, terms in ontology.baseline.terms.items() if iri not in ontology.baseline.points}
    pairs = [(learned.pop(feature.iri or "", {}), weights(feature.terms)) for feature in ontology.features]
    return {key for before, now in pairs for key in _differing(before, now)}.union(*learned.values())


def corrected_in(ontology: Ontology, concept: Feature) -> set[str]:
    """The terms that learning must leave alone in this feature or point. A point's corrections are its own affair."""
    own = _differing(ontology.baseline.terms.get(concept.iri or "", {}), weights(concept.terms))
    return own | corrected_terms(ontology)


def corrected_opinions(ontology: Ontology) -> set[str]:
    return _differing(ontology.baseline.opinions, weights(ontology.opinions))


def _differing(learned: Weights, now: Weights) -> set[str]:
    return {key for key in learned | now if key not in now or learned.get(key) != now[key]}


def successor(ontology: Ontology, name: str) -> Feature | None:
    """The feature that has this name, that had it before a rename, or that it was merged into."""
    if found := ontology.find(name):
        return found
    current = {feature.iri: feature for feature in ontology.concepts}
    heirs = (current.get(iri) or _heir(ontology, iri) for iri in _once_named(ontology, name))
    return next(filter(None, heirs), None)


def is_dropped(ontology: Ontology, name: str) -> bool:
    """Whether a user has deleted the feature of this name."""
    return bool(_once_named(ontology, name)) and successor(ontology, name) is None


def _once_named(ontology: Ontology, name: str) -> list[str]:
    return [iri for iri, label in ontology.baseline.names.items() if term_key(label) == term_key(name)]


def _heir(ontology: Ontology, iri: str) -> Feature | None:
    """A merge leaves no mark of its own in Protégé. It shows in a feature that a user gave most of another's terms."""
    lost = {key for key, weight in ontology.baseline.terms[iri].items() if weight is None or weight > 0}
    held: Counter[str] = Counter()
    for feature in ontology.points if iri in ontology.baseline.points else ontology.features:
        now = weights(feature.terms)
        if lost & now.keys() & _differing(ontology.baseline.terms.get(feature.iri or "", {}), now):
            held[feature.label] = len(lost & now.keys())
    return next((ontology.feature(label) for label, count in held.most_common(1) if 2 * count > len(lost)), None)


def add_learned(ontology: Ontology, features: Iterable[Feature] = (), opinions: Iterable[Opinion] = ()) -> None:
    """Take in newly learned terms and weights, in place, leaving every corrected term as the user left it.

    Each of `features` adds to its `successor`. One that has none is added as a new feature, unless it `is_dropped`.
    """
    corrected = corrected_terms(ontology)
    wanted = [feature for feature in features if not is_dropped(ontology, feature.label)]
    for feature in wanted:
        if successor(ontology, feature.label) is None:
            parent = successor(ontology, feature.parent) if feature.parent else None
            ontology.concepts += [replace(feature, terms=[], parent=parent.label if parent else None)]
    normalise(ontology)
    record_additions(ontology)
    for feature in wanted:
        target = successor(ontology, clean_label(feature.label))
        assert target
        target.terms = _joined(target.terms, feature.terms, corrected, ontology.baseline.terms[target.iri or ""])
    ontology.opinions = _joined(ontology.opinions, opinions, corrected_opinions(ontology), ontology.baseline.opinions)
    normalise(ontology)


def replace_learned(ontology: Ontology, concept: Feature, terms: list[Term]) -> None:
    """Put these in the place of a concept's learned terms. The ontology's additions must have been recorded."""
    corrected, learned = corrected_in(ontology, concept), ontology.baseline.terms[concept.iri or ""]
    kept = corrected | {name_key(term.label) for term in terms}
    for key in weights(concept.terms).keys() - kept:
        del learned[key]
    concept.terms = _joined([term for term in concept.terms if term_key(term.label) in kept], terms, corrected, learned)


def _joined(present: list[Entry], offered: Iterable[Entry], corrected: set[str], learned: Weights) -> list[Entry]:
    entries = {term_key(entry.label): entry for entry in present}
    for entry in _uncorrected(list(offered), corrected, deleted=learned.keys() - entries.keys()):
        key = name_key(entry.label)
        entries[key] = replace(entry, iri=entries[key].iri if key in entries else None)
        learned[key] = rounded(strength(entry))
    return list(entries.values())


def _uncorrected(offered: list[Entry], corrected: set[str], deleted: set[str]) -> list[Entry]:
    """A user's "nurses" also settles "nurse", and a word that they took out does not come back inside a phrase."""
    from onsi.text.english.lemmas import lemma
    from onsi.text.phrasebook import keys_of

    settled, unwanted = set(keys_of(list(corrected))), {lemma(key) for key in deleted if " " not in key}
    pairs = zip(offered, keys_of([entry.label for entry in offered]), strict=True)
    return [entry for entry, key in pairs if key not in settled and unwanted.isdisjoint(key)]
